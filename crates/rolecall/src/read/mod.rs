//! Files as people save them, read as a stream of inputs.
//!
//! `bytes` undoes gzip, UTF-16 and line ends, `source` gives lines of text, `guess` picks a
//! format, and each format's reader yields one input for each record, readable or not.

mod bytes;
pub(crate) mod corpus;
mod guess;
mod header;
mod json;
pub(crate) mod plain;
mod rows;
mod source;
mod table;
#[cfg(test)]
mod tests;

use std::io::{self, Read};
use std::path::Path;

use rolecall_corpus::Format;

use crate::input::json::{self as json_input, JsonKeys};
use crate::{Error, Input, Result};
use source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputFormat {
    Text,
    Lines,
    Tokens,
    Jsonl,
    Csv,
    Corpus(Format),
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
    /// Whether a corpus file's predicates count as given.
    pub gold_predicates: bool,
}

/// An `Err` means that the file itself failed, and that nothing more can be read.
pub type Inputs = Box<dyn Iterator<Item = Result<Input>> + Send>;

pub struct Opened {
    pub format: InputFormat,
    /// Something that the user may want to know about how the file was read.
    pub hint: Option<&'static str>,
    pub inputs: Inputs,
}

/// Starts to read inputs. `path` serves messages and the guess. From a `live` stream, such as a
/// pipe, it never waits for more than it needs.
pub fn read_inputs(
    reader: impl Read + Send + 'static,
    path: &Path,
    live: bool,
    options: &ReadOptions,
) -> Result<Opened> {
    let source = Source::open(Box::new(reader), path, live, options)?;
    let format = options
        .format
        .unwrap_or_else(|| guess::format(path, source.head(), options));
    let guessed_text = options.format.is_none() && format == InputFormat::Text;
    let hint = (guessed_text && guess::is_sentence_per_line(source.head())).then_some(
        "this looks like one sentence a line, but is read as paragraphs; \
         for one record a line, add --from lines",
    );
    let inputs: Box<dyn Iterator<Item = io::Result<Input>> + Send> = match format {
        InputFormat::Text => Box::new(plain::paragraphs(source)),
        InputFormat::Lines => Box::new(plain::lines(source)),
        InputFormat::Tokens => Box::new(plain::tokens(source)),
        InputFormat::Csv => Box::new(table::Table::open(source, path, options)?),
        InputFormat::Jsonl => {
            let keys = options.keys.clone();
            let parse =
                move |value: source::Passage| value.mark(json_input::parse(&value.text, &keys));
            Box::new(json::Values::new(source).map(move |value| value.map(&parse)))
        }
        InputFormat::Corpus(Format::Props) => {
            return Err(refusal(path, "a props file has no words to label"));
        }
        InputFormat::Corpus(format) => {
            Box::new(corpus::inputs(source, format, options.gold_predicates))
        }
    };
    let path = path.to_owned();
    let inputs = Box::new(inputs.map(move |input| input.map_err(Error::io(&path))));
    Ok(Opened {
        format,
        hint,
        inputs,
    })
}

fn refusal(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("{}: {cause}", path.display()))
}
