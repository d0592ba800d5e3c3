//! Guesses whether an example's predicate is a verb, a noun or an adjective.

use super::PartOfSpeech::{self, Adjective, Expression, LightVerb, Noun, Other, Verb};
use super::conventions::{AUXILIARIES, MODALS, NEGATIONS, is_among};
use super::{Reason, Roleset};
use crate::Frame;

const BEFORE_NOUNS: &str = "a an the my your his its our their no any some every";
const PREPOSITIONS: &str = "in on at of by for to with from under over out up off as";
const BEFORE_VERBS: &str = "to i you he she it we they who which do does did";

/// `VB`, `NN` or `JJ`, or nothing where the example leaves it open.
pub(super) fn guess_tag(
    roleset: &Roleset,
    example_name: &str,
    words: &[String],
    frame: &Frame,
) -> Result<Option<&'static str>, Reason> {
    let word = words[frame.predicate].to_lowercase();
    let mut classes = classes_by_form(roleset, &word);
    if let Some(named) = named_class(example_name).filter(|class| *class != Expression) {
        // Names are sometimes copied from a neighbouring example, so the form has to allow it.
        if classes.is_empty() || classes.contains(&named) || matches!(named, LightVerb | Other) {
            classes = vec![named];
        }
    }
    if classes.is_empty() {
        // An irregular form, such as "won", or the first word of an idiom.
        let mut all = roleset.aliases.iter().map(|alias| alias.part_of_speech);
        classes = if all.clone().any(|class| class == Verb) {
            vec![Verb]
        } else if all.any(|class| class == Expression) {
            let is_phrase = is_among(&word, PREPOSITIONS);
            return if is_phrase {
                Err(Reason::OtherWordClass)
            } else {
                Ok(None)
            };
        } else {
            roleset
                .aliases
                .iter()
                .map(|alias| alias.part_of_speech)
                .collect()
        };
    }
    if !classes.is_empty() && classes.iter().all(|class| *class == Other) {
        return Err(Reason::OtherWordClass);
    }
    let has = |class| classes.contains(&class);
    let has_role = |role| frame.spans.iter().any(|span| span.role == role);
    let before = frame
        .predicate
        .checked_sub(1)
        .map_or("", |word| &words[word]);
    let after = words.get(frame.predicate + 1).map_or("", String::as_str);
    let seems_verb = [BEFORE_VERBS, MODALS, NEGATIONS, AUXILIARIES]
        .iter()
        .any(|list| is_among(before, list))
        || is_among(after, BEFORE_NOUNS);
    let seems_noun = is_among(before, BEFORE_NOUNS)
        || has_role("ARGM-ADJ")
        || frame.spans.iter().any(|span| {
            let last = &words[span.end - 1];
            span.end <= frame.predicate && (is_among(last, BEFORE_NOUNS) || is_among(last, "'s '"))
        });
    Ok(
        match (has(Verb), has(Noun) || has(LightVerb), has(Adjective)) {
            (_, true, _) if has_role("ARGM-LVB") => Some("NN"),
            (true, false, false) => Some("VB"),
            (false, true, false) => Some("NN"),
            (false, false, true) => Some("JJ"),
            (_, true, false) if seems_noun => Some("NN"),
            (true, true, false) if seems_verb || has_role("ARGM-MOD") => Some("VB"),
            (_, true, false) if after == "of" => Some("NN"),
            (true, _, true) if seems_verb && !is_among(before, AUXILIARIES) => Some("VB"),
            _ => None,
        },
    )
}

/// The class in a name such as "abandon-v: transitive".
fn named_class(name: &str) -> Option<PartOfSpeech> {
    let (_, code) = name.split([':', ';', ',', ' ']).next()?.rsplit_once('-')?;
    matches!(code, "v" | "n" | "j" | "l" | "m" | "r" | "p" | "x")
        .then(|| PartOfSpeech::from_code(code))
}

/// The classes of the aliases whose first word has this word as a regular form.
fn classes_by_form(roleset: &Roleset, word: &str) -> Vec<PartOfSpeech> {
    let word = word.replace('-', "");
    let aliases = roleset.aliases.iter().filter(|alias| {
        let text = alias.text.to_lowercase().replace('-', "");
        let base = text.split('_').next().unwrap_or_default();
        let endings: &[&str] = match alias.part_of_speech {
            Verb => &["", "s", "es", "ed", "ing"],
            Noun => &["", "s", "es"],
            Adjective => &["", "er", "est"],
            Other => &[""],
            LightVerb | Expression => &[],
        };
        endings
            .iter()
            .filter_map(|ending| word.strip_suffix(ending))
            .any(|stem| {
                let doubled = stem
                    .strip_prefix(base)
                    .is_some_and(|last| last.len() == 1 && base.ends_with(last));
                let changed = base.strip_suffix('e') == Some(stem)
                    || base
                        .strip_suffix('y')
                        .is_some_and(|root| stem.strip_suffix('i') == Some(root));
                stem == base || (stem != word && (doubled || changed))
            })
    });
    aliases.map(|alias| alias.part_of_speech).collect()
}
