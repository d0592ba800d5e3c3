//! Files as people save them, read as a stream of inputs.
//!
//! `contents` opens a file as lines of text or as a binary table, `guess` picks a format, and each
//! format's reader yields one input for each record, readable or not.

pub(crate) mod aliases;
mod contents;
pub(crate) mod corpus;
mod guess;
mod json;
pub(crate) mod plain;
mod source;
pub(crate) mod table;
#[cfg(test)]
mod tests;

use std::io::{self, Read};
use std::path::Path;

use rolecall_corpus::Format;

use crate::input::json::{self as json_input, JsonKeys};
use crate::input::limits::{MAX_RECORD_BYTES, MAX_STORED_BYTES};
use crate::table::Carried;
use crate::{Error, Input, Result};
use contents::Contents;
use source::Source;
use table::TableRows;
use table::inputs::TableInputs;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputFormat {
    Text,
    Lines,
    Tokens,
    Jsonl,
    Csv,
    Parquet,
    Xlsx,
    Corpus(Format),
}

impl InputFormat {
    fn is_binary(self) -> bool {
        matches!(self, Self::Parquet | Self::Xlsx)
    }
}

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Guessed when absent.
    pub format: Option<InputFormat>,
    /// A WHATWG label such as `shift_jis`; guessed when absent.
    pub encoding: Option<String>,
    /// The JSON keys, or the columns, of the text and the id.
    pub keys: JsonKeys,
    pub delimiter: Option<char>,
    /// Whether a table's columns are named `1`, `2` and so on rather than by a row.
    pub no_header: bool,
    /// Whether a table's quotes are all text.
    pub no_quotes: bool,
    /// A workbook's sheet, by its name or its number from 1.
    pub sheet: Option<String>,
    /// Whether a record that `label` wrote stands for itself, rather than for its text.
    pub stored_records: bool,
    /// Whether a corpus file's predicates count as given.
    pub gold_predicates: bool,
}

/// An `Err` means that the file itself failed, and that nothing more can be read.
pub type Inputs = Box<dyn Iterator<Item = Result<Input>> + Send>;

pub struct Opened {
    pub format: InputFormat,
    /// Something that the user may want to know about how the file was read.
    pub hint: Option<String>,
    /// The file's columns; `None` for JSON, whose keys show only as it is read.
    pub carried: Option<Carried>,
    /// The number of inputs, for a format whose bytes do not measure progress.
    pub count: Option<u64>,
    pub inputs: Inputs,
}

impl Opened {
    /// Texts that have no ids or other columns.
    pub fn of(inputs: Inputs) -> Self {
        Self {
            format: InputFormat::Text,
            hint: None,
            carried: Some(Carried::positions()),
            count: None,
            inputs,
        }
    }
}

/// Starts to read inputs. `path` serves messages and the guess. From a `live` stream, such as a
/// pipe, it never waits for more than it needs.
pub fn read_inputs(
    reader: impl Read + Send + 'static,
    path: &Path,
    live: bool,
    options: &ReadOptions,
) -> Result<Opened> {
    let contents = Contents::open(Box::new(reader), path, live, options)?;
    let (format, mut hint, mut count) = (contents.format(), None, None);
    let mut carried = Some(Carried::positions());
    let inputs: Box<dyn Iterator<Item = io::Result<Input>> + Send> = match contents {
        Contents::Text(InputFormat::Text, source) => {
            if options.format.is_none() && guess::is_sentence_per_line(source.head()) {
                hint = Some(
                    "this looks like one sentence a line, but is read as paragraphs; \
                     for one record a line, add --from lines"
                        .into(),
                );
            }
            Box::new(plain::paragraphs(source))
        }
        Contents::Text(InputFormat::Lines, source) => Box::new(plain::lines(source)),
        Contents::Text(InputFormat::Tokens, source) => Box::new(plain::tokens(source)),
        Contents::Text(InputFormat::Jsonl, source) => {
            carried = None;
            Box::new(json_inputs(
                source,
                options.keys.clone(),
                options.stored_records,
            ))
        }
        Contents::Text(InputFormat::Corpus(Format::Props), _) => {
            return Err(refusal(path, "a props file has no words to label"));
        }
        Contents::Text(InputFormat::Corpus(format), source) => {
            Box::new(corpus::inputs(source, format, options.gold_predicates))
        }
        table => {
            let rows = TableRows::open(table, path, &options.text_names(), options)?;
            let inputs = TableInputs::new(rows, format, options)?;
            (carried, count, hint) = (Some(inputs.carried()), inputs.rows(), inputs.hint());
            Box::new(inputs)
        }
    };
    let path = path.to_owned();
    let inputs = Box::new(inputs.map(move |input| input.map_err(Error::io(&path))));
    Ok(Opened {
        format,
        hint,
        carried,
        count,
        inputs,
    })
}

fn json_inputs(
    source: Source,
    keys: JsonKeys,
    stored: bool,
) -> impl Iterator<Item = io::Result<Input>> {
    let limit = if stored {
        MAX_STORED_BYTES
    } else {
        MAX_RECORD_BYTES
    };
    json::Values::new(source, limit).map(move |value| {
        let mut value = value?;
        let input = match std::mem::take(&mut value.text) {
            json if stored => json_input::parse_text_or_record(json, &keys),
            json => json_input::parse(&json, &keys),
        };
        Ok(value.mark(input))
    })
}

fn refusal(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("{}: {cause}", path.display()))
}
