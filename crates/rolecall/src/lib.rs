//! Semantic role labeling for English.

mod engine;
mod error;
mod hub;
#[doc(hidden)]
pub mod internal;
mod lexical;
mod model;
mod text;
mod training;

pub use engine::{Decode, Device};
pub use error::{Error, Result};
pub use rolecall_corpus::PredicateKind;
