//! Sentences, corpus formats and the scorer. Internal to rolecall: no stable interface.

mod brackets;
pub mod conll;
mod error;
pub mod heads;
mod lines;
pub mod penn;
pub mod score;
mod sentence;
mod table;
pub mod tree;

pub use error::Error;
pub use lines::{MAX_SENTENCE_BYTES, open};
pub use sentence::{Frame, PredicateKind, Sentence, Span};
pub use table::{UNKNOWN, UNKNOWN_TAG};
