//! From results to the types of the JSON record.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::Excerpt;
use super::schema::{Frame, Phrase, Record, Sentence, Warning, Word};

fn text(text: &str) -> Option<Cow<'_, str>> {
    Some(text.into())
}

fn offsets(chars: Range<usize>) -> (Option<usize>, Option<usize>) {
    (Some(chars.start), Some(chars.end))
}

fn record(record: &super::Record) -> Record<'_, &[super::Sentence]> {
    let (header, problem) = (&record.header, record.document().err());
    // A tree or a corpus sentence takes many lines, so its id does not say where it is.
    let is_placed =
        header.source.is_some() || problem.is_some_and(|it| it.code() == "malformed_sentence");
    Record {
        id: Some(header.id.as_deref().unwrap_or(RawValue::NULL)),
        source: header.source.as_deref().and_then(text),
        line: (is_placed && header.line > 0).then_some(header.line),
        error: problem.and_then(|it| text(it.message())),
        code: problem.and_then(|it| text(it.code())),
        meta: header.meta.as_deref(),
        ..record.document().map(document).unwrap_or_default()
    }
}

fn document(document: &super::Document) -> Record<'_, &[super::Sentence]> {
    let mut origins = document
        .sentences
        .iter()
        .filter_map(|it| it.origin.as_ref());
    let warnings = Vec::from_iter(document.warnings().iter().map(warning));
    Record {
        text: text(document.text()),
        sentences: Some(document.sentences()),
        complete: origins.any(|origin| origin.partial).then_some(false),
        warnings: (!warnings.is_empty()).then_some(warnings),
        ..Record::default()
    }
}

fn warning(problem: &super::Problem) -> Warning<'_> {
    Warning {
        code: text(problem.code()),
        message: text(problem.message()),
    }
}

fn sentence(sentence: &super::Sentence) -> Sentence<'_> {
    let (start, end) = offsets(sentence.chars());
    let tokens = || sentence.tokens().iter().map(token).collect();
    Sentence {
        start,
        end,
        tokens: sentence.serialize_tokens.then(tokens),
        frames: Some(sentence.frames().iter().map(frame).collect()),
        complete: None,
    }
}

fn word(excerpt: &Excerpt, token: Option<usize>) -> Word<'_> {
    let (start, end) = offsets(excerpt.chars());
    Word {
        text: text(excerpt.text()),
        start,
        end,
        token,
        tokens: None,
    }
}

fn token(token: &super::Token) -> Word<'_> {
    word(&token.excerpt, None)
}

fn particle(particle: &super::Particle) -> Word<'_> {
    word(&particle.excerpt, Some(particle.token()))
}

fn frame(frame: &super::Frame) -> Frame<'_> {
    let (start, end) = offsets(frame.chars());
    let particles = Vec::from_iter(frame.particles().iter().map(particle));
    let predicate = Phrase {
        text: text(frame.text()),
        token: Some(frame.token()),
        start,
        end,
        lemma: text(frame.lemma()),
        roleset: text(frame.roleset()),
        kind: Some(frame.kind()),
        confidence: Some(frame.confidence()),
        description: frame.description().and_then(text),
        particles: (!particles.is_empty()).then_some(particles),
        ..Phrase::default()
    };
    Frame {
        predicate,
        arguments: frame.arguments().iter().map(argument).collect(),
        explanation: frame.explanation().map(Cow::Borrowed),
    }
}

fn argument(argument: &super::Argument) -> Phrase<'_> {
    let (start, end) = offsets(argument.chars());
    Phrase {
        role: text(argument.role()),
        function: argument.function().and_then(text),
        text: text(argument.text()),
        tokens: Some([argument.tokens().start, argument.tokens().end]),
        start,
        end,
        head: Some(argument.head()),
        confidence: Some(argument.confidence()),
        description: argument.description().and_then(text),
        ..Phrase::default()
    }
}

macro_rules! serialize_by {
    ($($type:ident => $json:ident),*) => {$(
        impl Serialize for super::$type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $json(self).serialize(serializer)
            }
        }
    )*};
}

serialize_by! {
    Record => record, Document => document, Problem => warning, Sentence => sentence,
    Token => token, Frame => frame, Particle => particle, Argument => argument
}
