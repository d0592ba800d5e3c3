//! One frame: its sense, and its words with the predicate and the arguments in colour.

use std::ops::Range;

use rolecall_corpus::tree::Tree;

use super::markup::{Clipped, Escaped, put};
use crate::record::plain_word;
use crate::{Argument, Frame, Sentence};

/// Every frame repeats part of its sentence, which stands whole above it. So a frame shows only
/// this many tokens on each side of its spans, and at each end of a long stretch.
const CONTEXT_TOKENS: usize = 8;
const END_TOKENS: usize = 12;

/// More than so few real words have.
const STRETCH_CHARS: usize = 400;

/// An argument, or a run of the predicate's words.
pub(super) struct Span<'a> {
    pub tokens: Range<usize>,
    /// With its role in plain words.
    argument: Option<(&'a Argument, &'static str)>,
}

impl Span<'_> {
    pub fn role(&self) -> &str {
        self.argument.map_or("V", |(argument, _)| argument.role())
    }

    /// The class that gives its colour, as in the key. The role is always written out as well.
    pub fn colour(&self) -> &'static str {
        match self.argument.map(|(_, word)| word) {
            None => "rc-v",
            Some("agent") => "rc-agent",
            Some("patient") => "rc-patient",
            Some("recipient") => "rc-recipient",
            Some("time") => "rc-time",
            Some("place") => "rc-place",
            Some("negation") => "rc-negation",
            _ if is_modifier(self.role()) => "rc-modifier",
            _ => "rc-participant",
        }
    }
}

/// `ARGM-TMP` or `AM-TMP`.
fn is_modifier(role: &str) -> bool {
    role.contains("M-")
}

/// In order, and without overlaps, which a corpus may have though no engine does.
fn spans(frame: &Frame) -> Vec<Span<'_>> {
    let runs = frame.predicate_spans().into_iter();
    let runs = runs.map(|run| (run.start..run.end, None));
    let arguments = frame.arguments().iter().map(|argument| {
        let role = argument.role();
        let general = if is_modifier(role) {
            "circumstance"
        } else {
            "participant"
        };
        let word = plain_word(frame.roleset(), role).unwrap_or(general);
        (argument.tokens(), Some((argument, word)))
    });
    let spans = runs.chain(arguments);
    let mut spans = Vec::from_iter(spans.map(|(tokens, argument)| Span { tokens, argument }));
    spans.sort_by_key(|span| span.tokens.start);
    spans.dedup_by(|later, earlier| later.tokens.start < earlier.tokens.end);
    spans
}

pub(super) fn markup(sentence: &Sentence, frame: &Frame, penn: Option<&Tree>) -> String {
    let kind = format!("{:?}", frame.kind()).to_lowercase();
    let mut html = format!(
        "<div class=\"rc-frame\"><p class=\"rc-sense\"><b>{}</b> {kind} {:.2}",
        Clipped(frame.roleset(), 100),
        frame.confidence()
    );
    if let Some(description) = frame.description() {
        put!(&mut html, " <i>{}</i>", Escaped(description));
    }
    html.push_str("</p>");
    let spans = spans(frame);
    write_spans(&mut html, sentence, &spans);
    super::tree::write(&mut html, sentence, frame, &spans, penn);
    html + "</div>\n"
}

fn write_spans(html: &mut String, sentence: &Sentence, spans: &[Span]) {
    let count = sentence.tokens().len();
    let mut done = spans[0].tokens.start.saturating_sub(CONTEXT_TOKENS);
    let after = (spans[spans.len() - 1].tokens.end + CONTEXT_TOKENS).min(count);
    html.push_str("<p class=\"rc-spans\">");
    html.push_str(if done > 0 { "…" } else { "" });
    for span in spans {
        write_stretch(html, sentence, done..span.tokens.start);
        put!(html, " <span class=\"rc-span {}\"><bdi>", span.colour());
        write_stretch(html, sentence, span.tokens.clone());
        html.push_str("</bdi>");
        if let Some((argument, word)) = span.argument {
            write_role(html, argument, word);
        }
        html.push_str("</span> ");
        done = span.tokens.end;
    }
    write_stretch(html, sentence, done..after);
    html.push_str(if after < count { "…</p>" } else { "</p>" });
}

fn write_stretch(html: &mut String, sentence: &Sentence, tokens: Range<usize>) {
    let text = |tokens: Range<usize>| {
        let bytes = |token: usize| sentence.tokens()[token].bytes();
        let (start, end) = (bytes(tokens.start).start, bytes(tokens.end - 1).end);
        let offset = sentence.bytes().start;
        Clipped(
            &sentence.text()[start - offset..end - offset],
            STRETCH_CHARS,
        )
    };
    // An ellipsis for only a few words would save nothing.
    if tokens.len() > 3 * END_TOKENS {
        let first = text(tokens.start..tokens.start + END_TOKENS);
        let last = text(tokens.end - END_TOKENS..tokens.end);
        put!(html, "{first} … {last}");
    } else if !tokens.is_empty() {
        put!(html, "{}", text(tokens));
    }
}

fn write_role(html: &mut String, argument: &Argument, word: &str) {
    let role = argument.role();
    let piece = match role.split_once('-') {
        Some(("C", _)) => ", continued",
        Some(("R", _)) => ", again",
        _ => "",
    };
    put!(
        html,
        " <span class=\"rc-role\"><b>{word}{piece}</b> {} {:.2}",
        Escaped(role),
        argument.confidence()
    );
    // A modifier's description only repeats its plain word.
    if let Some(description) = argument.description().filter(|_| !is_modifier(role)) {
        put!(html, " <i>{}</i>", Escaped(description));
    }
    html.push_str("</span>");
}
