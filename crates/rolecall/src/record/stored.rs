//! JSON records, read back as results.

use serde_json::value::RawValue;

use super::schema::{self, Phrase, Stored};
use super::words::{Place, Text, Words};
use super::{Document, Frame, Header, Problem, Record, Sentence, Token};
use crate::PredicateKind;
use crate::engine::{FoundArgument, FoundFrame};
use crate::table::object::{Object, object};

/// Codes are `'static`, so those of a stored record are not read back.
const STORED_CODE: &str = "stored";

/// Reads what `label` wrote. Keys that a record does not have join its `meta`, as `source` does.
pub fn read_record(json: &str) -> Result<Record, String> {
    Ok(Record {
        outcome: outcome(json)?,
        header: header(&Object::of(Some(json))),
    })
}

/// Whether this is a result, rather than something to label.
pub(crate) fn is_record(object: &Object) -> bool {
    let has = |key| object.get(key).is_some();
    match object.get("sentences").map(RawValue::get) {
        Some(list) => has("text") && (list == "[]" || list.contains("\"frames\"")),
        None => has("error") && has("code") && !has("text"),
    }
}

pub(crate) fn header(record: &Object) -> Header {
    let meta = Object::of(record.get("meta").map(RawValue::get));
    let is_added = |key: &str| key == "source" || !Stored::KEYS.contains(&key);
    let added = record
        .entries()
        .filter(|(key, _)| is_added(key) && meta.get(key).is_none());
    Header {
        id: record.get("id").map(ToOwned::to_owned),
        meta: object(meta.entries().chain(added)),
        ..Header::default()
    }
}

/// The outer error says why this is no record; the inner one is the record's own.
pub(crate) fn outcome(json: &str) -> Result<Result<Document, Problem>, String> {
    let record = Stored::parse(json)?;
    let problem = |message: Option<_>| Problem::new(STORED_CODE, message.unwrap_or_default());
    let Some(sentences) = record.sentences else {
        return Ok(Err(problem(record.error)));
    };
    let text = Text::new(record.text.as_deref().unwrap_or_default());
    let sentences = (1..).zip(sentences).map(|(number, stored)| {
        sentence(stored, &text).map_err(|cause| format!("sentence {number}: {cause}"))
    });
    let warnings = record.warnings.into_iter().flatten();
    Ok(Ok(Document {
        sentences: sentences.collect::<Result<_, _>>()?,
        warnings: warnings.map(|warning| problem(warning.message)).collect(),
        text: text.whole,
    }))
}

fn sentence(stored: schema::Sentence, text: &Text) -> Result<Sentence, String> {
    let words = Words::of(&stored, text)?;
    let offsets = words
        .chars
        .iter()
        .flatten()
        .flat_map(|it| [it.start, it.end]);
    if words.chars.contains(&None) || !offsets.is_sorted() {
        return Err("each token needs its \"start\" and \"end\", in the order of the text".into());
    }
    let tokens = words
        .chars
        .iter()
        .flatten()
        .map(|chars| text.excerpt(chars.clone()));
    let tokens = tokens.map(|excerpt| excerpt.map(Token::stored));
    let mut sentence = Sentence::new(tokens.collect::<Result<_, _>>()?);
    if let (Some(start), Some(end)) = (stored.start, stored.end) {
        let chars = sentence.chars();
        sentence.excerpt = text.excerpt(start.min(chars.start)..end.max(chars.end))?;
    }
    sentence.serialize_tokens = !words.are_made;
    let frames = stored.frames.into_iter().flatten();
    let frames = frames.map(|stored| frame(stored, &words, sentence.tokens()));
    sentence.frames = frames.collect::<Result<_, _>>()?;
    Ok(sentence)
}

fn frame(stored: schema::Frame, words: &Words, tokens: &[Token]) -> Result<Frame, String> {
    // Indices count the tokens that were labelled, which need not be those made today.
    let locate = |mut place: Place, name: &str| {
        place
            .tokens
            .take_if(|_| words.are_made && place.chars.is_some());
        words.locate(place, name)
    };
    let confidence = |phrase: &Phrase| phrase.confidence.unwrap_or(1.0) as f32;
    let argument = |argument: &Phrase| -> Result<_, String> {
        let role = argument.checked_role()?;
        let span = locate(argument.place(), role)?;
        let first = argument.tokens.map_or(span.start, |[start, _]| start);
        let within = argument.head.and_then(|head| head.checked_sub(first));
        Ok(FoundArgument {
            role: role.into(),
            head: span.start + within.unwrap_or(usize::MAX).min(span.len() - 1),
            words: span,
            confidence: confidence(argument),
        })
    };
    let (predicate, mut arguments) = (stored.predicate, Vec::new());
    for stored in stored.arguments {
        arguments.push((argument(&stored)?, stored));
    }
    arguments.sort_by_key(|(found, _)| found.words.start);
    let (arguments, stored_arguments): (_, Vec<_>) = arguments.into_iter().unzip();
    let particles = predicate.particles.iter().flatten();
    let particles = particles.map(|it| locate(it.place(), "a particle").map(|span| span.start));
    let roleset = predicate.roleset.as_deref().unwrap_or_default();
    let stem = roleset.rsplit_once('.').map_or(roleset, |(stem, _)| stem);
    let found = FoundFrame {
        predicate: locate(predicate.place(), "a predicate")?.start,
        particles: particles.collect::<Result<_, _>>()?,
        lemma: predicate.lemma.as_deref().unwrap_or(stem).into(),
        roleset: roleset.into(),
        kind: predicate.kind.unwrap_or(PredicateKind::of(roleset, "")),
        confidence: confidence(&predicate),
        arguments,
        explanation: stored.explanation.map(|it| it.into_owned()),
    };
    let mut frame = Frame::locate(found, tokens, 0);
    frame.predicate.description = predicate.description.map(Into::into);
    for (argument, stored) in frame.arguments.iter_mut().zip(stored_arguments) {
        argument.description = stored.description.map(Into::into);
    }
    Ok(frame)
}
