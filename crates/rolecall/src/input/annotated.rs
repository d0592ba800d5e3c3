//! A corpus's own frames as a record.

use rolecall_corpus::{self as corpus, Span, heads};

use super::{Input, Options, prepare};
use crate::engine::{FoundArgument, FoundFrame};
use crate::{Frame, PredicateKind, Record};

/// The record of an annotated sentence, whose id is `position`. Every confidence is 1, and heads
/// come from the sentence's tree, or are a span's last word when it has none.
pub fn from_corpus(sentence: &corpus::Sentence, position: u64) -> Record {
    let input = Input::from_corpus(sentence.clone(), false).or_position(position);
    let (mut record, _) = prepare::record(input, &Options::default());
    let located = record
        .outcome
        .as_mut()
        .ok()
        .and_then(|document| document.sentences.first_mut());
    if let Some(located) = located {
        let governors = heads::content_heads(sentence).unwrap_or_default();
        let frames = sentence
            .frames
            .iter()
            .map(|frame| found_frame(sentence, frame, &governors));
        located.frames = frames
            .map(|found| Frame::locate(found, &located.tokens, 0))
            .collect();
        if let Some(origin) = &mut located.origin {
            origin.partial = sentence.partial;
        }
    }
    record
}

fn found_frame(
    sentence: &corpus::Sentence,
    frame: &corpus::Frame,
    governors: &[Option<usize>],
) -> FoundFrame {
    let (pieces, arguments): (Vec<_>, Vec<_>) = frame.spans.iter().partition(|s| s.is_predicate());
    let words = pieces.into_iter().flat_map(|span| span.start..span.end);
    let argument = |span: &Span| FoundArgument {
        role: span.role.clone(),
        words: span.start..span.end,
        head: heads::span_head(governors, span.start, span.end),
        confidence: 1.0,
    };
    let (stem, _) = frame.stem_and_sense();
    FoundFrame {
        predicate: frame.predicate,
        particles: words.filter(|&word| word != frame.predicate).collect(),
        lemma: if stem.is_empty() {
            &frame.frame_file
        } else {
            stem
        }
        .into(),
        roleset: frame.roleset.clone(),
        kind: PredicateKind::of(
            &frame.roleset,
            sentence.tag(frame.predicate).unwrap_or_default(),
        ),
        confidence: 1.0,
        arguments: arguments.into_iter().map(argument).collect(),
        explanation: None,
    }
}
