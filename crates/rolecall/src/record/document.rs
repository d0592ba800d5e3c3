//! A labelled text, its sentences and their tokens.

use std::sync::Arc;

use super::excerpt::excerpt_accessors;
use super::{Excerpt, Frame, Problem};

/// A text with its sentences and their frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub(crate) text: Arc<str>,
    pub(crate) sentences: Vec<Sentence>,
    pub(crate) warnings: Vec<Problem>,
}

impl Document {
    /// The text that all offsets refer to.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// None for an empty text.
    pub fn sentences(&self) -> &[Sentence] {
        &self.sentences
    }

    /// The frames of all sentences, in order.
    pub fn frames(&self) -> impl Iterator<Item = &Frame> {
        self.sentences.iter().flat_map(Sentence::frames)
    }

    /// What was repaired or cut; at most one for each code.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// Adds a warning unless there is one with its code.
    pub(crate) fn warn(&mut self, code: &'static str, message: impl FnOnce() -> String) {
        if self.warnings.iter().all(|warning| warning.code() != code) {
            self.warnings.push(Problem::new(code, message()));
        }
    }

    /// Like [`warn`](Self::warn), and marks the sentence with this index.
    pub(crate) fn warn_at(
        &mut self,
        sentence: usize,
        code: &'static str,
        message: impl FnOnce() -> String,
    ) {
        self.sentences[sentence].warnings.push(code);
        self.warn(code, message);
    }
}

/// A sentence of at least one token.
#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    pub(crate) excerpt: Excerpt,
    pub(crate) tokens: Vec<Token>,
    pub(crate) frames: Vec<Frame>,
    pub(crate) serialize_tokens: bool,
    /// The corpus sentence that this was read from, for its name, tags and parse bits.
    pub(crate) origin: Option<Box<rolecall_corpus::Sentence>>,
    /// Each token's tag and parse bit, if the engine parsed the sentence.
    pub(crate) parse: Vec<(String, String)>,
    /// The codes of the document's warnings that concern it.
    pub(crate) warnings: Vec<&'static str>,
}

impl Sentence {
    /// `tokens` is not empty.
    pub(crate) fn new(tokens: Vec<Token>) -> Self {
        Self {
            excerpt: tokens[0].excerpt.through(&tokens[tokens.len() - 1].excerpt),
            tokens,
            frames: Vec::new(),
            serialize_tokens: true,
            origin: None,
            parse: Vec::new(),
            warnings: Vec::new(),
        }
    }

    excerpt_accessors!(excerpt);

    /// Token indices in this sentence's frames count within this slice.
    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// In the order of their predicates, or in the order in which those were given.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }
}

/// A word or a punctuation mark.
#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub(crate) excerpt: Excerpt,
    /// The word as a reader sees it, where that is not how it is written.
    pub(crate) spelling: Option<Box<str>>,
}

impl Token {
    /// A token of a stored record.
    pub(crate) fn stored(excerpt: Excerpt) -> Self {
        let spelling = crate::text::spelling(excerpt.text());
        Self { excerpt, spelling }
    }

    excerpt_accessors!(excerpt);

    /// What the model reads: the text without its markup, or a hyphen at the end of a line.
    pub(crate) fn word(&self) -> &str {
        self.spelling.as_deref().unwrap_or(self.text())
    }
}
