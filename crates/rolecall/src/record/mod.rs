//! What labelling returns: one record for each input.

pub(crate) mod corpus;
pub(crate) mod corrected;
mod document;
mod excerpt;
mod frame;
pub(crate) mod glossary;
mod schema;
mod serialize;
pub(crate) mod stored;
#[cfg(test)]
mod tests;
mod trees;
mod words;

use std::fmt;
use std::sync::Arc;

use serde_json::value::RawValue;

pub use crate::senses::functions::plain_word;
use crate::table::Cell;

pub use document::{Document, Sentence, Token};
pub(crate) use excerpt::Excerpt;
pub(crate) use frame::Arcs;
pub use frame::{Argument, Frame, Particle};
pub(crate) use trees::Trees;

/// The result for one [`Input`](crate::Input): its [`Document`], or why there is none.
///
/// It serialises to the JSON record that the command line writes.
#[derive(Clone, Debug)]
pub struct Record {
    pub(crate) header: Header,
    pub(crate) outcome: Result<Document, Problem>,
}

/// What a record takes over from its input unchanged.
#[derive(Clone, Debug, Default)]
pub(crate) struct Header {
    /// Raw JSON, so that `1.50` and twenty-digit numbers keep their digits.
    pub id: Option<Box<RawValue>>,
    pub meta: Option<Box<RawValue>>,
    /// The file, when there are several.
    pub source: Option<Arc<str>>,
    /// From 1; 0 when the input did not come from a file.
    pub line: usize,
    pub trees: Trees,
}

impl Record {
    /// The labelled text, or why it could not be read.
    pub fn document(&self) -> Result<&Document, &Problem> {
        self.outcome.as_ref()
    }

    /// Like [`document`](Self::document), by value.
    pub fn into_document(self) -> Result<Document, Problem> {
        self.outcome
    }

    /// The input's id as JSON, such as `7` or `"a7"`; its position from 1 if it had none.
    pub fn id_json(&self) -> &str {
        self.header.id.as_ref().map_or("null", |id| id.get())
    }

    /// The input's other keys, as a JSON object.
    pub fn meta_json(&self) -> Option<&str> {
        self.header.meta.as_ref().map(|meta| meta.get())
    }

    /// The file, if there were several, and the line from 1, or 0.
    #[doc(hidden)]
    pub fn place(&self) -> (Option<&str>, usize) {
        (self.header.source.as_deref(), self.header.line)
    }

    /// None for an error record.
    pub(crate) fn sentences(&self) -> &[Sentence] {
        self.document().map_or(&[], Document::sentences)
    }

    /// The id as a person would write it: a string without its quotes.
    pub(crate) fn id_text(&self) -> String {
        Cell::id(self.id_json()).text().into()
    }
}

/// Why a record is an error, or what was repaired or cut in one that is not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    code: &'static str,
    message: String,
}

impl Problem {
    pub(crate) fn new(code: &'static str, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { code, message }
    }

    /// A stable name for programs, such as `invalid_json` or `long_sentence`.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// The cause, for people.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}
