//! Semantic role labeling for English.

mod engine;
mod error;

pub use engine::{Decode, Device};
pub use error::{Error, Result};
pub use rolecall_corpus::PredicateKind;
