//! Reads back as much of a JSON record as the markup shows, for callers that keep only the JSON.

use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;

use crate::engine::{FoundArgument, FoundFrame};
use crate::record::{Excerpt, Header};
use crate::{Document, Frame, PredicateKind, Problem, Record, Sentence, Token};

#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredRecord {
    text: String,
    sentences: Vec<StoredSentence>,
    warnings: Vec<Warning>,
    error: Option<String>,
}

#[derive(Deserialize)]
struct Warning {
    message: String,
}

#[derive(Deserialize)]
struct StoredSentence {
    tokens: Vec<Offsets>,
    frames: Vec<StoredFrame>,
}

#[derive(Deserialize)]
struct Offsets {
    start: usize,
    end: usize,
}

#[derive(Deserialize)]
struct StoredFrame {
    predicate: Predicate,
    arguments: Vec<Argument>,
}

#[derive(Deserialize)]
struct Predicate {
    token: usize,
    roleset: String,
    kind: PredicateKind,
    confidence: f32,
    description: Option<String>,
    #[serde(default)]
    particles: Vec<Particle>,
}

#[derive(Deserialize)]
struct Particle {
    token: usize,
}

#[derive(Deserialize)]
struct Argument {
    role: String,
    tokens: [usize; 2],
    confidence: f32,
    description: Option<String>,
}

/// `None` unless it is a record with its tokens, and with offsets that fit its text.
pub(crate) fn record(json: &str) -> Option<Record> {
    let stored: StoredRecord = serde_json::from_str(json).ok()?;
    let text: Arc<str> = stored.text.into();
    let bytes = Vec::from_iter(text.char_indices().map(|(at, _)| at).chain([text.len()]));
    let tokens = stored
        .sentences
        .iter()
        .flat_map(|sentence| &sentence.tokens);
    let ranges = tokens.map(|token| Some(*bytes.get(token.start)?..*bytes.get(token.end)?));
    let ranges: Vec<Range<usize>> = ranges.collect::<Option<_>>()?;
    if !ranges.iter().flat_map(|r| [r.start, r.end]).is_sorted() {
        return None;
    }
    let mut tokens = Excerpt::each(&text, ranges.into_iter()).map(Token::stored);
    let sentence = |stored: StoredSentence| {
        let own = Vec::from_iter(tokens.by_ref().take(stored.tokens.len()));
        let mut sentence = (!own.is_empty()).then(|| Sentence::new(own))?;
        let frames = stored.frames.into_iter();
        let frames = frames.map(|stored| frame(stored, sentence.tokens()));
        sentence.frames = frames.collect::<Option<_>>()?;
        Some(sentence)
    };
    let sentences = stored.sentences.into_iter().map(sentence);
    // The markup shows messages and no codes.
    let problem = |message| Problem::new("", message);
    let document = Document {
        sentences: sentences.collect::<Option<_>>()?,
        warnings: Vec::from_iter(stored.warnings.into_iter().map(|w| problem(w.message))),
        text: text.clone(),
    };
    Some(Record {
        header: Header::default(),
        outcome: stored.error.map(problem).map_or(Ok(document), Err),
    })
}

fn frame(stored: StoredFrame, tokens: &[Token]) -> Option<Frame> {
    let (predicate, arguments) = (stored.predicate, stored.arguments);
    let particles = Vec::from_iter(predicate.particles.iter().map(|particle| particle.token));
    let last = particles.iter().copied().fold(predicate.token, usize::max);
    let fits = |a: &Argument| a.tokens[0] < a.tokens[1] && a.tokens[1] <= tokens.len();
    if last >= tokens.len() || !arguments.iter().all(fits) {
        return None;
    }
    let found = |argument: &Argument| FoundArgument {
        role: argument.role.clone(),
        words: argument.tokens[0]..argument.tokens[1],
        head: argument.tokens[0],
        confidence: argument.confidence,
    };
    let found = FoundFrame {
        explanation: None,
        predicate: predicate.token,
        particles,
        lemma: String::new(),
        roleset: predicate.roleset,
        kind: predicate.kind,
        confidence: predicate.confidence,
        arguments: arguments.iter().map(found).collect(),
    };
    let mut frame = Frame::locate(found, tokens, 0);
    frame.predicate.description = predicate.description.map(Into::into);
    for (argument, stored) in frame.arguments.iter_mut().zip(arguments) {
        argument.description = stored.description.map(Into::into);
    }
    Some(frame)
}
