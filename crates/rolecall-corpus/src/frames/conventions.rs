//! Brings an example's roles into line with the corpora, or finds that it cannot be done.

use super::{Reason, Roleset};
use crate::{Frame, Span, plain_role};

const MODIFIERS: &str =
    "ADJ ADV CAU COM CXN DIR DIS DSP EXT GOL LOC LVB MNR MOD NEG PRD PRP PRR REC TMP";
const RELATIVES: &str = "who whom whose which that where when why";
pub(super) const MODALS: &str = "will would can could may might shall should must 'll wo ca";
pub(super) const NEGATIONS: &str = "not n't never";
pub(super) const AUXILIARIES: &str =
    "be am is are was were been being 's 're 'm have has had 've do does did";

/// Words after which "that" is a demonstrative.
const BEFORE_DEMONSTRATIVE: &str = "and but or so because if when while as though although since \
    that think thought hope guess say said know knew believe , . ; : ! ? - -- ... \" ' (";

pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ')
        .any(|entry| entry.eq_ignore_ascii_case(word))
}

pub(super) fn conform(
    roleset: &Roleset,
    words: &[String],
    tag: Option<&str>,
    frame: &mut Frame,
) -> Result<(), Reason> {
    for span in frame.spans.iter_mut().filter(|span| !span.is_predicate()) {
        // The first PropBank called purpose PNC.
        span.role = span.role.replace("ARGM-PNC", "ARGM-PRP");
        let known = match plain_role(&span.role).strip_prefix("ARGM-") {
            Some(modifier) => is_among(modifier, MODIFIERS),
            None => roleset
                .roles
                .iter()
                .any(|role| role.label == plain_role(&span.role)),
        };
        if !known && span.role != "ARGA" {
            return Err(Reason::UnknownRole);
        }
    }
    order_pieces(words, &mut frame.spans)?;
    if frame
        .spans
        .iter()
        .any(|span| is_bare_relative(words, frame, span))
    {
        return Err(Reason::NoAntecedent);
    }
    if matches!(tag, Some("VB" | "JJ")) {
        add_modal_and_negation(words, frame);
    }
    Ok(())
}

/// In the corpora the first piece has the plain role, and `R-` is on the relative pronoun.
/// Some examples have either the other way round.
fn order_pieces(words: &[String], spans: &mut [Span]) -> Result<(), Reason> {
    let has_relative = |span: &Span| {
        words[span.start..span.end]
            .iter()
            .any(|word| is_among(word, RELATIVES))
    };
    for piece in 0..spans.len() {
        let role = spans[piece].role.clone();
        let base = plain_role(&role);
        if base == role {
            continue;
        }
        let plain = spans
            .iter()
            .position(|span| span.role == base)
            .ok_or(Reason::NoAntecedent)?;
        if plain > piece && (role.starts_with("C-") || has_relative(&spans[plain])) {
            spans[piece].role = base.into();
            spans[plain].role = role;
        }
    }
    Ok(())
}

/// Whether this is "who" in "the man who left", where the corpora mark "the man" as well. Where
/// that phrase starts cannot be told without a tree.
fn is_bare_relative(words: &[String], frame: &Frame, span: &Span) -> bool {
    if span.start == 0 || span.start > frame.predicate || !span.role.starts_with("ARG") {
        return false;
    }
    let follows_argument = frame.spans.iter().any(|other| other.end == span.start);
    match &words[span.start..span.end] {
        [word] if word == "that" => {
            let before = &words[span.start - 1];
            !(follows_argument
                || is_among(before, BEFORE_DEMONSTRATIVE)
                || is_among(before, AUXILIARIES))
        }
        [word] => is_among(word, "who whom which where"),
        [_, word] | [_, _, word] if is_among(word, "whom which") => true,
        [word, ..] => word == "whose",
        [] => false,
    }
}

/// Examples often mark only what they illustrate. The corpora mark every modal and negation in the
/// chain of auxiliaries before a verb or adjective.
fn add_modal_and_negation(words: &[String], frame: &mut Frame) {
    for position in (0..frame.predicate).rev() {
        let word = &words[position];
        let marked = frame
            .spans
            .iter()
            .find(|span| (span.start..span.end).contains(&position));
        let role = match marked {
            Some(span) if span.role.starts_with("ARGM") && span.role != "ARGM-MOD" => continue,
            Some(_) => break,
            None if is_among(word, AUXILIARIES) => continue,
            None if is_among(word, NEGATIONS) && words[position + 1] != "only" => "ARGM-NEG",
            // In capitals it may be a name or a month.
            None if is_among(word, MODALS) && !word.contains(char::is_uppercase) => "ARGM-MOD",
            None => break,
        };
        frame.spans.push(Span::new(role, position, position + 1));
        if role == "ARGM-MOD" {
            break;
        }
    }
    frame.spans.sort_by_key(|span| span.start);
}
