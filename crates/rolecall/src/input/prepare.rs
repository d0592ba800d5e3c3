//! From an input to a record that has its sentences and tokens, but no frames yet.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::{Content, Input, Options};
use crate::input::limits::{
    MAX_RECORD_BYTES, MAX_RECORD_SENTENCES, MAX_RECORD_TOKENS, MAX_TOKEN_CHARS, record_too_large,
};
use crate::record::Excerpt;
use crate::text::{Segments, Split, is_other_script, segment};
use crate::{Document, Problem, Record, Sentence, Token};

/// The record, and the given predicates without repeats.
pub(crate) fn record(input: Input, options: &Options) -> (Record, Option<Vec<usize>>) {
    let Input {
        header,
        content,
        mut predicates,
        warnings,
    } = input;
    let outcome = content.and_then(|content| {
        let repeated = check_predicates(&mut predicates, &content)?;
        let mut document = document(content, options, warnings)?;
        if repeated {
            document.warn("repeated_predicate", || {
                "a predicate given twice has one frame".into()
            });
        }
        inspect(&mut document, options);
        Ok(document)
    });
    (Record { header, outcome }, predicates)
}

/// Drops repeats, and says whether there were any.
fn check_predicates(
    predicates: &mut Option<Vec<usize>>,
    content: &Content,
) -> Result<bool, Problem> {
    let Some(predicates) = predicates else {
        return Ok(false);
    };
    let tokens = match content {
        Content::Tokens { tokens, .. } => Some(tokens.len()),
        Content::Corpus(sentence) => Some(sentence.words.len()),
        _ => None,
    };
    if let Some(index) = predicates
        .iter()
        .find(|&&index| index >= tokens.unwrap_or(0))
    {
        let message = match tokens {
            Some(count) => {
                format!("predicate {index} is not among the {count} tokens, which count from 0")
            }
            None => "\"predicates\" are token indices, so they need \"tokens\"".into(),
        };
        return Err(Problem::new("invalid_predicates", message));
    }
    let (given, mut seen) = (predicates.len(), HashSet::new());
    predicates.retain(|&index| seen.insert(index));
    Ok(predicates.len() < given)
}

fn document(
    content: Content,
    options: &Options,
    mut warnings: Vec<Problem>,
) -> Result<Document, Problem> {
    let mut origin = None;
    let wanted = |how| if options.split { how } else { Split::Never };
    let (text, segments) = match content {
        Content::Text(text) => split(text, wanted(Split::Prose), options)?,
        Content::Sentence(text) => split(text, Split::Never, options)?,
        Content::Paragraph(text) => {
            let (text, segments) = split(text, wanted(Split::Prose), options)?;
            (text.replace('\n', " "), segments)
        }
        Content::Tokens { tokens, text: None } => join(&tokens),
        Content::Tokens {
            tokens,
            text: Some(text),
        } => match align(&tokens, &text) {
            Ok(segments) => (text, segments),
            Err(index) => {
                let message = format!(
                    "token {index} is not in the given text, so the text is the tokens joined by spaces"
                );
                warnings.push(Problem::new("tokens_not_in_text", message));
                join(&tokens)
            }
        },
        Content::Stored(json) => return super::stored::document(&json, options),
        Content::Corpus(mut sentence) => {
            let words = std::mem::take(&mut sentence.words);
            origin = Some(sentence);
            join(&words)
        }
    };
    if text.len() > MAX_RECORD_BYTES
        || segments.tokens.len() > MAX_RECORD_TOKENS
        || segments.sentence_ends.len() > MAX_RECORD_SENTENCES
    {
        return Err(record_too_large());
    }
    let text: Arc<str> = text.into();
    let mut sentences = sentences(&text, segments);
    if let Some(first) = sentences.first_mut() {
        first.origin = origin;
    }
    Ok(Document {
        text,
        sentences,
        warnings,
    })
}

fn sentences(text: &Arc<str>, segments: Segments) -> Vec<Sentence> {
    let mut spellings = segments.spellings.into_iter().peekable();
    let excerpts = Excerpt::each(text, segments.tokens.into_iter());
    let mut tokens = excerpts.enumerate().map(|(index, excerpt)| {
        let spelling = spellings
            .next_if(|(at, _)| *at == index)
            .map(|(_, word)| word);
        Token { excerpt, spelling }
    });
    let mut extents = Excerpt::each(text, segments.extents.into_iter());
    let mut start = 0;
    let sentence = |end| {
        let length = end - std::mem::replace(&mut start, end);
        let mut sentence = Sentence::new(tokens.by_ref().take(length).collect());
        if let Some(extent) = extents.next() {
            sentence.excerpt = extent;
        }
        sentence
    };
    segments.sentence_ends.into_iter().map(sentence).collect()
}

fn split(text: String, how: Split, options: &Options) -> Result<(String, Segments), Problem> {
    let fits = text.len() <= MAX_RECORD_BYTES;
    let segments = fits
        .then(|| segment(&text, how, &options.abbreviations, MAX_RECORD_TOKENS))
        .flatten();
    Ok((text, segments.ok_or_else(record_too_large)?))
}

fn one_sentence(tokens: Vec<Range<usize>>) -> Segments {
    let sentence_ends = if tokens.is_empty() {
        vec![]
    } else {
        vec![tokens.len()]
    };
    Segments {
        tokens,
        sentence_ends,
        ..Segments::default()
    }
}

fn join(tokens: &[String]) -> (String, Segments) {
    let mut start = 0;
    let place = |token: &String| {
        let bytes = start..start + token.len();
        start = bytes.end + 1;
        bytes
    };
    (
        tokens.join(" "),
        one_sentence(tokens.iter().map(place).collect()),
    )
}

/// Finds each token after the one before it, or gives the index of the first that is not there.
fn align(tokens: &[String], text: &str) -> Result<Segments, usize> {
    let mut end = 0;
    let place = |(index, token): (usize, &String)| {
        let start = end + text[end..].find(token.as_str()).ok_or(index)?;
        end = start + token.len();
        Ok(start..end)
    };
    tokens
        .iter()
        .enumerate()
        .map(place)
        .collect::<Result<_, _>>()
        .map(one_sentence)
}

/// Warns of what the model will not read well.
fn inspect(document: &mut Document, options: &Options) {
    for index in 0..document.sentences.len() {
        let sentence = &mut document.sentences[index];
        sentence.serialize_tokens = options.tokens;
        let start = sentence.chars().start;
        let long = sentence
            .tokens()
            .iter()
            .map(Token::chars)
            .find(|c| c.len() > MAX_TOKEN_CHARS);
        if is_other_script(sentence.text()) {
            document.warn_at(index, "other_script", || {
                format!("the sentence at offset {start} is not in Latin letters; the model knows only English")
            });
        }
        if let Some(Range { start, .. }) = long {
            document.warn_at(index, "long_token", || {
                format!("the model read only {MAX_TOKEN_CHARS} characters of the token at offset {start}")
            });
        }
    }
}
