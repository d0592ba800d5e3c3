//! Records as the sentences of the corpus formats.

pub(super) use rolecall_corpus::predicate_spans;
use rolecall_corpus::score::SpanDetail;
use rolecall_corpus::{self as corpus, Span, UNKNOWN_TAG};

use super::{Argument, Frame, Record, Sentence};
use crate::PredicateKind;

/// A record's sentences with their frames, in the order of their predicates; none for an error.
pub fn to_corpus(record: &Record) -> Vec<corpus::Sentence> {
    let (document, sentences) = (record.id_text(), record.sentences().iter().enumerate());
    let convert = |(number, sentence)| corpus_sentence(sentence, &document, number);
    sentences.map(convert).collect()
}

/// `document` and `number` name a sentence that did not come from a corpus.
pub(crate) fn corpus_sentence(
    sentence: &Sentence,
    document: &str,
    number: usize,
) -> corpus::Sentence {
    let mut converted = sentence
        .origin
        .as_deref()
        .cloned()
        .unwrap_or_else(|| corpus::Sentence {
            document: document.into(),
            number,
            ..Default::default()
        });
    converted.words = sentence
        .tokens()
        .iter()
        .map(|token| token.word().into())
        .collect();
    if !sentence.parse.is_empty() {
        (converted.tags, converted.parse_bits) = sentence.parse.iter().cloned().unzip();
    }
    let frames = sentence.frames().iter().map(corpus_frame).collect();
    let given = std::mem::replace(&mut converted.frames, frames);
    converted.frames.sort_by_key(|frame| frame.predicate);
    // A given predicate keeps the name that its corpus gave it: srl-eval.pl pairs them by that.
    for given in given
        .into_iter()
        .filter(|given| !given.frame_file.is_empty())
    {
        if let Ok(index) = converted
            .frames
            .binary_search_by_key(&given.predicate, |frame| frame.predicate)
        {
            converted.frames[index].frame_file = given.frame_file;
        }
    }
    for frame in sentence.frames() {
        note_kind(&mut converted, frame.token(), frame.kind());
    }
    converted
}

/// The confidence and head of each span that [`to_corpus`] gives, by sentence and frame.
pub fn span_details(record: &Record) -> Vec<Vec<Vec<SpanDetail>>> {
    record.sentences().iter().map(sentence_details).collect()
}

pub(crate) fn sentence_details(sentence: &Sentence) -> Vec<Vec<SpanDetail>> {
    let of_frame = |frame: &Frame| {
        let detail = |span: &Span| {
            let same =
                |a: &&Argument| a.role() == span.role && a.tokens() == (span.start..span.end);
            let argument = frame.arguments().iter().find(same);
            SpanDetail {
                confidence: argument.map(|argument| argument.confidence() as f32),
                head: argument.map(Argument::head),
            }
        };
        corpus_frame(frame).spans.iter().map(detail).collect()
    };
    let mut frames: Vec<&Frame> = sentence.frames().iter().collect();
    frames.sort_by_key(|frame| frame.token());
    frames.into_iter().map(of_frame).collect()
}

fn corpus_frame(frame: &Frame) -> corpus::Frame {
    let arguments = frame.arguments().iter();
    corpus::Frame::new(
        frame.token(),
        frame.lemma(),
        frame.roleset(),
        frame.particles().iter().map(|particle| particle.token()),
        arguments.map(|a| Span::new(a.role(), a.tokens().start, a.tokens().end)),
    )
}

/// Corpora hold a predicate's kind in its tag, so an untagged predicate gets a coarse one.
pub(super) fn note_kind(sentence: &mut corpus::Sentence, predicate: usize, kind: PredicateKind) {
    if sentence.tag(predicate).is_none() {
        sentence
            .tags
            .resize(sentence.words.len(), UNKNOWN_TAG.into());
        sentence.tags[predicate] = match kind {
            PredicateKind::Noun => "NN",
            PredicateKind::Adjective => "JJ",
            _ => "VB",
        }
        .into();
    }
}
