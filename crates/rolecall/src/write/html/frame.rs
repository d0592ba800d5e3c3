//! One frame: its sense, and its sentence with the predicate and the arguments in colour.

use std::ops::Range;

use rolecall_corpus::tree::Tree;

use super::markup::{Clipped, Escaped, put};
use crate::record::glossary::{describe_modifier, plain_role};
use crate::{Argument, Frame, Sentence};

/// Every frame repeats its sentence, so only this many tokens stand on each side of its spans.
const CONTEXT_TOKENS: usize = 40;

/// More than any real phrase has. The sentence's heading is always whole.
const STRETCH_CHARS: usize = 2_000;

/// An argument, or a run of the predicate's words.
pub(super) struct Span<'a> {
    pub tokens: Range<usize>,
    pub argument: Option<&'a Argument>,
}

impl Span<'_> {
    pub fn role(&self) -> &str {
        self.argument.map_or("V", Argument::role)
    }

    /// The class that gives its colour. The role is always written out as well.
    pub fn colour(&self) -> &'static str {
        match plain_role(self.role()) {
            "V" => "rc-v",
            "ARG0" | "A0" => "rc-arg0",
            "ARG1" | "A1" => "rc-arg1",
            "ARG2" | "A2" => "rc-arg2",
            "ARGM-TMP" | "AM-TMP" => "rc-time",
            "ARGM-LOC" | "ARGM-DIR" | "AM-LOC" | "AM-DIR" => "rc-place",
            "ARGM-NEG" | "AM-NEG" => "rc-negation",
            role if role.contains('-') => "rc-modifier",
            _ => "rc-arg3",
        }
    }
}

/// In order, and without overlaps, which a corpus may have though no engine does.
fn spans(frame: &Frame) -> Vec<Span<'_>> {
    let runs = frame.predicate_spans().into_iter();
    let runs = runs.map(|run| (run.start..run.end, None));
    let arguments = frame.arguments().iter().map(|a| (a.tokens(), Some(a)));
    let spans = runs.chain(arguments);
    let mut spans = Vec::from_iter(spans.map(|(tokens, argument)| Span { tokens, argument }));
    spans.sort_by_key(|span| span.tokens.start);
    spans.dedup_by(|later, earlier| later.tokens.start < earlier.tokens.end);
    spans
}

pub(super) fn write(html: &mut String, sentence: &Sentence, frame: &Frame, penn: Option<&Tree>) {
    let kind = format!("{:?}", frame.kind()).to_lowercase();
    put!(
        html,
        "<div class=\"rc-frame\">\n<p class=\"rc-sense\"><b>{}</b> \
         <span class=\"rc-faint\">{kind} {:.2}</span>",
        Clipped(frame.roleset(), 100),
        frame.confidence()
    );
    if let Some(description) = frame.description() {
        put!(html, " <i>{}</i>", Escaped(description));
    }
    html.push_str("</p>\n");
    let spans = spans(frame);
    write_spans(html, sentence, &spans);
    super::tree::write(html, sentence, frame, &spans, penn);
    html.push_str("</div>\n");
}

fn write_spans(html: &mut String, sentence: &Sentence, spans: &[Span]) {
    let tokens = sentence.tokens();
    let start = |token: usize| tokens[token].bytes().start - sentence.bytes().start;
    let end = |token: usize| tokens[token].bytes().end - sentence.bytes().start;
    let stretch = |bytes: Range<usize>| Clipped(&sentence.text()[bytes], STRETCH_CHARS);
    let first = spans[0].tokens.start.saturating_sub(CONTEXT_TOKENS);
    let after = (spans[spans.len() - 1].tokens.end + CONTEXT_TOKENS).min(tokens.len());

    html.push_str("<p class=\"rc-spans\">");
    html.push_str(if first > 0 { "… " } else { "" });
    let mut done = start(first);
    for span in spans {
        let bytes = start(span.tokens.start)..end(span.tokens.end - 1);
        put!(
            html,
            "{}<span class=\"rc-span {}\"><bdi>{}</bdi>",
            stretch(done..bytes.start),
            span.colour(),
            stretch(bytes.clone())
        );
        if let Some(argument) = span.argument {
            write_role(html, argument);
        }
        html.push_str("</span>");
        done = bytes.end;
    }
    put!(html, "{}", stretch(done..end(after - 1)));
    html.push_str(if after < tokens.len() { " …" } else { "" });
    html.push_str("</p>\n");
}

fn write_role(html: &mut String, argument: &Argument) {
    let role = argument.role();
    html.push_str(" <span class=\"rc-role\"");
    if let Some(meaning) = describe_modifier(plain_role(role)) {
        put!(html, " title=\"{meaning}\"");
    }
    put!(html, "><b>{}</b>", Escaped(role));
    if let Some(description) = argument.description() {
        put!(html, " <i>{}</i>", Escaped(description));
    }
    put!(html, "&nbsp;{:.2}</span>", argument.confidence());
}
