//! Sentences, corpus formats and the scorer. Internal to rolecall: no stable interface.

mod sentence;

pub use sentence::{Frame, PredicateKind, Sentence, Span};
