//! What rolecall's own command and bindings need. None of it is a stable interface.

pub use crate::text::normalize_word;
