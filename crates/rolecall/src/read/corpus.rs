//! Annotated sentences, from a corpus format or from JSON records.

use std::io::{self, BufReader};
use std::path::Path;

use rolecall_corpus::score::{Prediction, SpanDetail};
use rolecall_corpus::{self as corpus, Format, Sentence, Sentences};

use super::contents::Contents;
use super::source::Source;
use super::{InputFormat, Inputs, ReadOptions, json, refusal};
use crate::input::limits::MAX_STORED_BYTES;
use crate::record::corrected;
use crate::{Error, Input, Result};

/// Reads a corpus file or folder, or a file of JSON records, and fails at the first bad sentence.
/// `-` is standard input.
pub fn read_corpus(path: &Path) -> Result<Vec<Sentence>> {
    Ok(read_prediction(path, &ReadOptions::default())?.sentences)
}

/// Like [`read_corpus`], in constant memory.
pub fn for_each_sentence(path: &Path, mut visit: impl FnMut(Sentence) -> Result<()>) -> Result<()> {
    walk(path, &ReadOptions::default(), |sentence, _| visit(sentence)).map(drop)
}

/// Like [`read_corpus`], with the `format` and `encoding` of the options, and keeps the confidences
/// and heads that JSON records have.
pub fn read_prediction(path: &Path, options: &ReadOptions) -> Result<Prediction> {
    let mut read = Prediction {
        name: path.display().to_string(),
        ..Prediction::default()
    };
    read.empty_records = walk(path, options, |sentence, details| {
        read.sentences.push(sentence);
        read.details.extend(details);
        Ok(())
    })?;
    Ok(read)
}

/// The sentences of a corpus folder, to be labelled.
pub fn read_corpus_folder(path: &Path, options: &ReadOptions) -> Result<Inputs> {
    let (sentences, given) = (folder(path, options)?, options.gold_predicates);
    let path = path.to_owned();
    let input = move |sentence: std::result::Result<_, _>| {
        Ok(Input::from_corpus(sentence.map_err(located(&path))?, given))
    };
    Ok(Box::new(sentences.map(input)))
}

fn located(path: &Path) -> impl Fn(corpus::Error) -> Error {
    |error| Error::Input(error.in_file(path).to_string())
}

fn folder(path: &Path, options: &ReadOptions) -> Result<Sentences<'static>> {
    let format = match options.format {
        Some(InputFormat::Corpus(format)) => Some(format),
        _ => None,
    };
    corpus::stream_path(path, format, options.known_encoding()?).map_err(located(path))
}

fn sentences(source: Source, format: Format) -> Sentences<'static> {
    format.read(BufReader::new(source.lines.into_inner()))
}

/// Returns how many records had no sentences.
fn walk(
    path: &Path,
    options: &ReadOptions,
    mut visit: impl FnMut(Sentence, Option<Vec<Vec<SpanDetail>>>) -> Result<()>,
) -> Result<usize> {
    let mut empty_records = 0;
    let mut visit_all =
        |mut all: Sentences| all.try_for_each(|it| visit(it.map_err(located(path))?, None));
    if path.is_dir() {
        return visit_all(folder(path, options)?).map(|()| 0);
    }
    match Contents::of_path(path, options)? {
        Contents::Text(InputFormat::Corpus(format), source) => {
            visit_all(sentences(source, format))?
        }
        Contents::Text(InputFormat::Jsonl, source) => {
            for value in json::Values::new(source, MAX_STORED_BYTES) {
                let value = value.map_err(Error::io(path))?;
                let malformed = |cause| located(path)(corpus::Error::malformed(value.line, cause));
                let parsed = corrected::parse(&value.text, value.line).map_err(malformed)?;
                empty_records += usize::from(parsed.is_empty());
                for (sentence, details) in parsed {
                    visit(sentence, Some(details))?;
                }
            }
        }
        Contents::Text(_, source) if source.head().trim().is_empty() => {}
        _ => {
            let cause = "this is not annotated text; expected conll, conll2012, conll2005, props, \
                         conllu, ptb or the JSON records that `rolecall label` writes";
            return Err(refusal(path, cause));
        }
    }
    Ok(empty_records)
}

/// A sentence that breaks its format becomes an error record.
pub(super) fn inputs(
    source: Source,
    format: Format,
    given: bool,
) -> impl Iterator<Item = io::Result<Input>> {
    sentences(source, format).map(move |sentence| match sentence {
        Ok(sentence) => Ok(Input::from_corpus(sentence, given)),
        Err(corpus::Error::Io { source, .. }) => Err(source),
        Err(corpus::Error::Malformed { line, message, .. }) => {
            let mut input = Input::unreadable("malformed_sentence", message);
            input.header.line = line;
            Ok(input)
        }
        Err(other) => Err(io::Error::other(other)),
    })
}
