//! Tokens, sentences and calls.

pub use crate::input::options::Stop;
pub use crate::text::{normalize_word, sentence_starts};
