//! Semantic role labeling for English.

mod engine;
mod error;
#[doc(hidden)]
pub mod internal;
mod text;

pub use engine::{Decode, Device};
pub use error::{Error, Result};
pub use rolecall_corpus::PredicateKind;
