//! Annotated sentences, from a corpus format or from JSON records.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use rolecall_corpus::score::Prediction;
use rolecall_corpus::{self as corpus, Format, Sentence};

use super::bytes::Refilled;
use super::source::Source;
use super::{InputFormat, ReadOptions, guess, json, refusal};
use crate::record::corrected;
use crate::{Error, Input, Result};

/// Reads a corpus file or folder, or a file of JSON records, and fails at the first bad sentence.
pub fn read_corpus(path: &Path) -> Result<Vec<Sentence>> {
    read_corpus_with(path, &ReadOptions::default())
}

/// Like [`read_corpus`], with the `format` and `encoding` of the options. `-` is standard input.
pub fn read_corpus_with(path: &Path, options: &ReadOptions) -> Result<Vec<Sentence>> {
    Ok(read_prediction(path, options)?.sentences)
}

/// Like [`read_corpus_with`], and keeps the confidences and heads that JSON records have.
pub fn read_prediction(path: &Path, options: &ReadOptions) -> Result<Prediction> {
    let located = |error: corpus::Error| Error::Input(error.in_file(path).to_string());
    let mut read = Prediction {
        name: path.display().to_string(),
        ..Prediction::default()
    };
    if path.is_dir() {
        let format = match options.format {
            Some(InputFormat::Corpus(format)) => Some(format),
            _ => None,
        };
        read.sentences = corpus::read_path(path, format).map_err(located)?;
        return Ok(read);
    }
    let input: super::bytes::Bytes = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path).map_err(Error::io(path))?),
    };
    let source = Source::open(input, path, false, options)?;
    match options
        .format
        .unwrap_or_else(|| guess::format(path, source.head(), options))
    {
        InputFormat::Corpus(format) => {
            let sentences: std::result::Result<_, _> = format.read(utf8(source)).collect();
            read.sentences = sentences.map_err(located)?;
        }
        InputFormat::Jsonl => {
            for value in json::Values::new(source) {
                let value = value.map_err(Error::io(path))?;
                let parsed = corrected::parse(&value.text, value.line);
                let parsed =
                    parsed.map_err(|cause| located(corpus::Error::malformed(value.line, cause)))?;
                read.empty_records += usize::from(parsed.is_empty());
                for (sentence, details) in parsed {
                    read.sentences.push(sentence);
                    read.details.push(details);
                }
            }
        }
        _ if source.head().trim().is_empty() => {}
        _ => {
            return Err(refusal(
                path,
                "this is not annotated text; expected conll, conll2012, conll2005, props, conllu, ptb \
             or the JSON records that `rolecall label` writes",
            ));
        }
    }
    Ok(read)
}

/// A sentence that breaks its format becomes an error record.
pub(super) fn inputs(
    source: Source,
    format: Format,
    given: bool,
) -> impl Iterator<Item = io::Result<Input>> {
    format
        .read(utf8(source))
        .map(move |sentence| match sentence {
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

fn utf8(mut source: Source) -> impl BufRead + Send {
    BufReader::new(Refilled::new(move |output| {
        let line = source.next_line()?;
        output.extend(
            line.iter()
                .flat_map(|line| line.text.bytes().chain([b'\n'])),
        );
        Ok(line.is_some())
    }))
}
