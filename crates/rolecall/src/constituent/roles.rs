//! Core and non-core roles (section 2).

use rolecall_corpus::{Frame, Span, plain_role};

/// The role of the predicate's other words.
pub(super) const PARTICLE: &str = "C-V";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Class {
    Core,
    NonCore,
}

impl Class {
    /// ARG0 to ARG5 are core, and so are their references and continuations.
    pub fn of(role: &str) -> Self {
        match plain_role(role).as_bytes() {
            [b'A', b'R', b'G', b'0'..=b'5', ..] => Self::Core,
            _ => Self::NonCore,
        }
    }
}

/// A frame's arguments, and each other word of its predicate as a [`PARTICLE`].
pub(super) fn gold_spans(frame: &Frame) -> Vec<Span> {
    let mut spans = Vec::new();
    for span in &frame.spans {
        if span.is_predicate() {
            let others = (span.start..span.end).filter(|&word| word != frame.predicate);
            spans.extend(others.map(|word| Span::new(PARTICLE, word, word + 1)));
        } else if !(span.start..span.end).contains(&frame.predicate) {
            spans.push(span.clone());
        }
    }
    spans
}
