//! What rolecall's own command and bindings need. None of it is a stable interface.

mod files;
mod server;
mod statements;

pub use files::*;
pub use server::*;
pub use statements::*;

pub use crate::file::{Draft, check_writable, write_atomically};
pub use crate::input::options::Stop;
pub use crate::labeler::load::{Description, describe};
pub use crate::labeler::{batch_size, spawn_batch};
pub use crate::read::plain::read_abbreviations;
pub use crate::store::Card;
pub use crate::text::{normalize_word, sentence_starts};

/// Training and measuring the constituent engine.
pub mod constituent {
    pub use crate::constituent::training::{Recipe, tables, trace_agreement, train};
}

/// Training the lexical engine.
pub mod training {
    pub use crate::lexical::training::{Corpus, Event, Job, Observer, Recipe, train};

    /// Lets the model `teacher` label what partly labelled sentences leave unmarked, and returns
    /// how many frames it added.
    pub fn complete_frames(
        sentences: &mut [rolecall_corpus::Sentence],
        teacher: &str,
        progress: &dyn Fn(u64, u64),
    ) -> crate::Result<usize> {
        let teacher = crate::labeler::load::load_engine(Some(teacher), progress)?;
        crate::lexical::training::complete_frames(sentences, &*teacher.engine)
    }
}
