//! JSON records, as `label` wrote them or as a person corrected them, as a corpus.

use rolecall_corpus::score::SpanDetail;
use rolecall_corpus::{self as corpus, Span};

use super::corpus::{note_kind, predicate_spans};
use super::schema::{Frame, Sentence, Stored};
use super::words::{Text, Words};
use crate::Token;
use crate::table::Cell;

/// A sentence, and the details of each span of each of its frames.
type Detailed = (corpus::Sentence, Vec<Vec<SpanDetail>>);

/// The sentences of one record; none for an error record.
pub(crate) fn parse(json: &str, line: usize) -> Result<Vec<Detailed>, String> {
    let record = Stored::parse(json)?;
    let text = Text::new(record.text.as_deref().unwrap_or_default());
    let id = record.id.map_or(Cell::Null, |id| Cell::id(id.get()));
    let convert = |(number, sentence): (usize, &Sentence)| {
        let converted = corpus::Sentence {
            document: id.text().into(),
            number,
            line,
            partial: sentence.complete.or(record.complete) == Some(false),
            ..Default::default()
        };
        fill(converted, sentence, &text)
            .map_err(|cause| format!("sentence {}: {cause}", number + 1))
    };
    record
        .sentences
        .iter()
        .flatten()
        .enumerate()
        .map(convert)
        .collect()
}

fn fill(
    mut converted: corpus::Sentence,
    sentence: &Sentence,
    text: &Text,
) -> Result<Detailed, String> {
    let words = Words::of(sentence, text)?;
    for (index, chars) in words.chars.iter().cloned().enumerate() {
        let listed = sentence
            .tokens
            .as_ref()
            .and_then(|all| all[index].text.as_deref());
        converted.words.push(match (listed, chars) {
            (Some(word), _) => word.into(),
            (None, Some(chars)) => Token::stored(text.excerpt(chars)?).word().into(),
            _ => return Err("each token needs its \"text\", or \"start\" and \"end\"".into()),
        });
    }
    let mut frames = Vec::new();
    for stored in sentence.frames.iter().flatten() {
        let (frame, details) = frame(stored, &words)?;
        if let Some(kind) = stored.predicate.kind {
            note_kind(&mut converted, frame.predicate, kind);
        }
        frames.push((frame, details));
    }
    frames.sort_by_key(|(frame, _)| frame.predicate);
    let details;
    (converted.frames, details) = frames.into_iter().unzip();
    let mut pairs = converted.frames.windows(2);
    match pairs.find(|pair| pair[0].predicate == pair[1].predicate) {
        Some(pair) => Err(format!(
            "token {} is the predicate of two frames",
            pair[0].predicate
        )),
        None => Ok((converted, details)),
    }
}

fn frame(stored: &Frame, words: &Words) -> Result<(corpus::Frame, Vec<SpanDetail>), String> {
    let mut pieces = words.locate(stored.predicate.place(), "a predicate")?;
    let predicate = pieces.next().unwrap_or_default();
    let mut pieces = Vec::from_iter(pieces);
    for particle in stored.predicate.particles.iter().flatten() {
        pieces.extend(words.locate(particle.place(), "a particle")?);
    }
    let spans = predicate_spans(predicate, pieces.into_iter()).into_iter();
    let mut spans = Vec::from_iter(spans.map(|span| (span, SpanDetail::default())));
    for argument in &stored.arguments {
        let role = argument.checked_role()?;
        let tokens = words.locate(argument.place(), role)?;
        let detail = SpanDetail {
            confidence: argument.confidence.map(|confidence| confidence as f32),
            head: argument.head,
        };
        spans.push((Span::new(role, tokens.start, tokens.end), detail));
    }
    spans.sort_by_key(|(span, _)| span.start);
    let (spans, details) = spans.into_iter().unzip();
    let frame = corpus::Frame {
        predicate,
        frame_file: stored.predicate.lemma.as_deref().unwrap_or_default().into(),
        roleset: stored
            .predicate
            .roleset
            .as_deref()
            .unwrap_or_default()
            .into(),
        spans,
    };
    Ok((frame, details))
}
