//! Reads JSON records, as `label` wrote them or as a person corrected them, as a corpus.

use std::ops::Range;

use rolecall_corpus::score::SpanDetail;
use rolecall_corpus::{self as corpus, Span};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::corpus::{note_kind, predicate_spans};
use crate::PredicateKind;
use crate::text::{Split, segment};

#[derive(Deserialize)]
struct Record {
    id: Option<Box<RawValue>>,
    text: Option<String>,
    sentences: Option<Vec<Sentence>>,
    complete: Option<bool>,
    error: Option<String>,
}

#[derive(Deserialize)]
struct Sentence {
    start: Option<usize>,
    end: Option<usize>,
    tokens: Option<Vec<Token>>,
    #[serde(default)]
    frames: Vec<Frame>,
    complete: Option<bool>,
}

#[derive(Deserialize)]
struct Token {
    text: Option<String>,
    start: Option<usize>,
    end: Option<usize>,
}

#[derive(Deserialize)]
struct Frame {
    predicate: Phrase,
    #[serde(default)]
    arguments: Vec<Phrase>,
}

/// A predicate, a particle or an argument.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Phrase {
    token: Option<usize>,
    tokens: Option<[usize; 2]>,
    start: Option<usize>,
    end: Option<usize>,
    role: String,
    lemma: String,
    roleset: String,
    kind: Option<PredicateKind>,
    particles: Vec<Phrase>,
    confidence: Option<f32>,
    head: Option<usize>,
}

/// A word and, where known, its code points in the record's text.
type Word = (String, Option<Range<usize>>);

/// A sentence, and the details of each span of each of its frames.
type Detailed = (corpus::Sentence, Vec<Vec<SpanDetail>>);

/// The sentences of one record; none for an error record.
pub(crate) fn parse(json: &str, line: usize) -> Result<Vec<Detailed>, String> {
    let record: Record =
        serde_json::from_str(json).map_err(|error| format!("this is not a record: {error}"))?;
    let Some(sentences) = record.sentences else {
        return record.error.map(|_| Vec::new()).ok_or_else(|| {
            "the record has no \"sentences\"; expected what `rolecall label --to jsonl` writes"
                .into()
        });
    };
    let text: Vec<char> = record.text.unwrap_or_default().chars().collect();
    let id = record.id.as_ref().map_or("", |id| id.get());
    let document: String = serde_json::from_str(id).unwrap_or_else(|_| id.into());
    let convert = |(number, sentence): (usize, Sentence)| {
        let converted = corpus::Sentence {
            document: document.clone(),
            number,
            line,
            partial: sentence.complete.or(record.complete) == Some(false),
            ..Default::default()
        };
        fill(converted, sentence, &text)
            .map_err(|cause| format!("sentence {}: {cause}", number + 1))
    };
    sentences.into_iter().enumerate().map(convert).collect()
}

fn fill(
    mut converted: corpus::Sentence,
    sentence: Sentence,
    text: &[char],
) -> Result<Detailed, String> {
    let words = match sentence.tokens {
        Some(tokens) => tokens
            .into_iter()
            .map(|token| word(token, text))
            .collect::<Result<_, _>>()?,
        None => tokenize(
            text,
            sentence.start.unwrap_or(0)..sentence.end.unwrap_or(text.len()),
        )?,
    };
    if words.is_empty() {
        return Err("it has no words; give the record its \"text\"".into());
    }
    converted.words = words.iter().map(|(word, _)| word.clone()).collect();
    let mut frames = Vec::new();
    for frame in sentence.frames {
        let Phrase {
            lemma,
            roleset,
            kind,
            particles,
            ..
        } = &frame.predicate;
        let mut pieces = locate(&frame.predicate, &words, "a predicate")?;
        let predicate = pieces.next().unwrap_or_default();
        let mut pieces: Vec<usize> = pieces.collect();
        for particle in particles {
            pieces.extend(locate(particle, &words, "a particle")?);
        }
        let spans = predicate_spans(predicate, pieces.into_iter()).into_iter();
        let mut spans: Vec<_> = spans.map(|span| (span, SpanDetail::default())).collect();
        for argument in &frame.arguments {
            let role = argument.role.trim();
            if role.is_empty() || role.contains(|c: char| c.is_whitespace() || "()*".contains(c)) {
                return Err(format!(
                    "each argument needs a \"role\" such as ARG0, not {role:?}"
                ));
            }
            let tokens = locate(argument, &words, role)?;
            let detail = SpanDetail {
                confidence: argument.confidence,
                head: argument.head,
            };
            spans.push((Span::new(role, tokens.start, tokens.end), detail));
        }
        spans.sort_by_key(|(span, _)| span.start);
        let (spans, details): (_, Vec<_>) = spans.into_iter().unzip();
        if let Some(kind) = kind {
            note_kind(&mut converted, predicate, *kind);
        }
        let (frame_file, roleset) = (lemma.clone(), roleset.clone());
        let frame = corpus::Frame {
            predicate,
            frame_file,
            roleset,
            spans,
        };
        frames.push((frame, details));
    }
    frames.sort_by_key(|(frame, _)| frame.predicate);
    let details;
    (converted.frames, details) = frames.into_iter().unzip();
    match converted
        .frames
        .windows(2)
        .find(|pair| pair[0].predicate == pair[1].predicate)
    {
        Some(pair) => Err(format!(
            "token {} is the predicate of two frames",
            pair[0].predicate
        )),
        None => Ok((converted, details)),
    }
}

fn slice(text: &[char], chars: &Range<usize>) -> Result<String, String> {
    let outside = || {
        format!(
            "offsets {} to {} are outside the text",
            chars.start, chars.end
        )
    };
    Ok(text
        .get(chars.clone())
        .ok_or_else(outside)?
        .iter()
        .collect())
}

fn word(token: Token, text: &[char]) -> Result<Word, String> {
    let chars = token.start.zip(token.end).map(|(start, end)| start..end);
    match (token.text, &chars) {
        (Some(word), _) => Ok((word, chars)),
        (None, Some(range)) => Ok((slice(text, range)?, chars)),
        (None, None) => Err("each token needs its \"text\", or \"start\" and \"end\"".into()),
    }
}

/// The words of a sentence that was written without its tokens.
fn tokenize(text: &[char], chars: Range<usize>) -> Result<Vec<Word>, String> {
    let sentence: std::sync::Arc<str> = slice(text, &chars)?.into();
    let tokens = segment(&sentence, Split::Never, &Default::default(), usize::MAX)
        .unwrap_or_default()
        .tokens;
    let word = |token: super::Excerpt| {
        let within = token.chars();
        (
            token.text().into(),
            Some(chars.start + within.start..chars.start + within.end),
        )
    };
    Ok(super::Excerpt::each(&sentence, tokens.into_iter())
        .map(word)
        .collect())
}

/// The tokens of a phrase, at least one. Character offsets take every token that they touch.
fn locate(phrase: &Phrase, words: &[Word], name: &str) -> Result<Range<usize>, String> {
    let single = phrase.token.map(|token| token..token.saturating_add(1));
    let by_index = phrase.tokens.map(|[start, end]| start..end).or(single);
    let by_chars = phrase.start.zip(phrase.end).and_then(|(start, end)| {
        let touches = |(_, chars): &Word| {
            chars
                .as_ref()
                .is_some_and(|c| c.start < end && start < c.end)
        };
        Some(words.iter().position(touches)?..words.iter().rposition(touches)? + 1)
    });
    // Empty tokens touch nothing, so indices agree with offsets that leave them out.
    let agree = |a: &Range<usize>, b: &Range<usize>| {
        let shown = |range: &Range<usize>| {
            let indices = range.clone().take(words.len());
            indices
                .filter(|&i| words.get(i).is_none_or(|w| !w.0.is_empty()))
                .collect::<Vec<_>>()
        };
        a == b || shown(a) == shown(b)
    };
    match (by_index, by_chars) {
        (Some(a), Some(b)) if !agree(&a, &b) => Err(format!(
            "{name} has tokens {} to {}, but its \"start\" and \"end\" mean tokens {} to {}; \
             remove the offsets that you did not correct",
            a.start, a.end, b.start, b.end
        )),
        (Some(tokens), _) | (_, Some(tokens))
            if !tokens.is_empty() && tokens.end <= words.len() =>
        {
            Ok(tokens)
        }
        _ => Err(format!(
            "{name} needs token indices, or \"start\" and \"end\", within the sentence's {} tokens",
            words.len()
        )),
    }
}
