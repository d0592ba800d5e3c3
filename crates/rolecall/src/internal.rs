//! What rolecall's own command and bindings need. None of it is a stable interface.

pub use crate::model::{Card, Description, describe};
pub use crate::text::normalize_word;

/// Training the lexical engine.
pub mod training {
    pub use crate::training::{Corpus, Event, Job, Observer, Recipe, complete_frames, train};
}
