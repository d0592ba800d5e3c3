//! One thing to label, the options of a call, and the limits on both.

pub(crate) mod annotated;
pub(crate) mod json;
pub(crate) mod limits;
pub(crate) mod options;
pub(crate) mod prepare;
pub(crate) mod repair;
pub(crate) mod stored;
mod whole_table;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

pub use options::{Options, Predicates};

use crate::Problem;
use crate::record::Header;
use json::JsonKeys;

/// A text, a sentence or a list of tokens, with what should come back beside its result.
///
/// A `&str` or `String` converts into [`Input::text`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Input {
    pub(crate) header: Header,
    pub(crate) content: Result<Content, Problem>,
    pub(crate) predicates: Option<Vec<usize>>,
    pub(crate) warnings: Vec<Problem>,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Text(String),
    /// Text whose line breaks are spaces in the record, though the splitter still sees them.
    Paragraph(String),
    Sentence(String),
    Tokens {
        tokens: Vec<String>,
        text: Option<String>,
    },
    Corpus(Box<rolecall_corpus::Sentence>),
    /// The JSON of a record that is labelled already.
    Stored(String),
}

impl Input {
    /// Prose, to be split into sentences and tokens.
    pub fn text(text: impl Into<String>) -> Self {
        Self::new(Ok(Content::Text(text.into())))
    }

    /// One sentence, to be split into tokens only.
    pub fn sentence(text: impl Into<String>) -> Self {
        Self::new(Ok(Content::Sentence(text.into())))
    }

    /// One sentence, whose tokens come back unchanged. Its text is the tokens joined by spaces.
    pub fn tokens(tokens: impl IntoIterator<Item: Into<String>>) -> Self {
        let tokens = tokens.into_iter().map(Into::into).collect();
        Self::new(Ok(Content::Tokens { tokens, text: None }))
    }

    /// A JSON object with `text`, `sentence` or `tokens`, and optionally `predicates` and `id`.
    /// Other keys come back under `meta`. JSON that cannot be used yields an error record.
    pub fn from_json(json: &str) -> Self {
        json::parse(json, &JsonKeys::default())
    }

    /// Labels exactly these predicates, which are indices into [`tokens`](Self::tokens).
    pub fn with_predicates(mut self, predicates: impl IntoIterator<Item = usize>) -> Self {
        self.predicates = Some(predicates.into_iter().collect());
        self
    }

    /// Gives the record this id, usually a number or a string, instead of its position.
    pub fn with_id(mut self, id: impl Serialize) -> Self {
        match to_raw_value(&id) {
            Ok(id) => self.header.id = Some(id),
            Err(error) => {
                self.content = Err(Problem::new("invalid_input", format!("the id: {error}")))
            }
        }
        self
    }

    pub(crate) fn new(content: Result<Content, Problem>) -> Self {
        let (header, predicates, warnings) = Default::default();
        Self {
            header,
            content,
            predicates,
            warnings,
        }
    }

    /// Stands in for something that could not be read, and yields an error record.
    #[doc(hidden)]
    pub fn unreadable(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Err(Problem::new(code, message)))
    }

    /// A corpus sentence's words, with its predicates if they are `given`.
    #[doc(hidden)]
    pub fn from_corpus(mut sentence: rolecall_corpus::Sentence, given: bool) -> Self {
        sentence.frames.retain(|_| given);
        let predicates = sentence
            .frames
            .iter()
            .map(|frame| frame.predicate)
            .collect();
        sentence.partial &= given;
        let line = sentence.line;
        let mut input = Self::new(Ok(Content::Corpus(Box::new(sentence))));
        input.predicates = given.then_some(predicates);
        input.header.line = line;
        input
    }

    /// Gives an input without an id its position, from 1.
    #[doc(hidden)]
    pub fn or_position(self, position: u64) -> Self {
        match self.header.id {
            Some(_) => self,
            None => self.with_id(position),
        }
    }

    /// Names the file that it came from; the record then carries `source` and `line`.
    #[doc(hidden)]
    pub fn with_source(mut self, source: std::sync::Arc<str>) -> Self {
        self.header.source = Some(source);
        self
    }
}

impl<T: Into<String>> From<T> for Input {
    fn from(text: T) -> Self {
        Self::text(text)
    }
}

/// Roughly how many times as long as its text a record is.
const JSON_PER_TEXT: usize = 24;

/// Roughly the bytes that an input holds, and never 0. It measures both work and memory.
pub fn input_size(input: &Input) -> usize {
    let joined = |words: &[String]| words.iter().map(|word| word.len() + 1).sum();
    let text = match &input.content {
        Ok(Content::Text(text) | Content::Paragraph(text) | Content::Sentence(text)) => text.len(),
        Ok(Content::Tokens { tokens, .. }) => joined(tokens),
        Ok(Content::Corpus(sentence)) => joined(&sentence.words),
        Ok(Content::Stored(json)) => json.len() / JSON_PER_TEXT,
        Err(_) => 0,
    };
    // JSON that is only passed on takes far less memory than text does once it is labelled.
    let passed_on =
        |json: &Option<Box<RawValue>>| json.as_ref().map_or(0, |json| json.get().len() / 32);
    1 + text + passed_on(&input.header.id) + passed_on(&input.header.meta)
}
