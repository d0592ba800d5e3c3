//! What rolecall's own command and bindings need. None of it is a stable interface.

pub use crate::input::annotated::from_corpus;
pub use crate::input::input_size;
pub use crate::input::json::{JsonKeys, parse as parse_json_input};
pub use crate::input::limits::{
    MAX_JSON_DEPTH, MAX_RECORD_BYTES, MAX_RECORD_TOKENS, MAX_TOKEN_CHARS,
};
pub use crate::input::options::Stop;
pub use crate::labeler::job::{
    Answer, Job, answer_pieces, batch_words, engine_of, has_descriptions, with_trees,
};
pub use crate::labeler::load::{Description, describe};
pub use crate::labeler::{batch_size, spawn_batch};
pub use crate::read::corpus::{read_corpus, read_corpus_with, read_prediction};
pub use crate::read::{InputFormat, Inputs, Opened, ReadOptions, read_inputs};
pub use crate::record::corpus::{span_details, to_corpus};
pub use crate::store::Card;
pub use crate::text::{normalize_word, sentence_starts};
pub use crate::write::OutputFormat;
pub use crate::write::allennlp::{AllenNlp, allennlp, srl_string};
pub use crate::write::html::{HTML_STYLE, html_fragment, html_record};
pub use crate::write::rows::{COLUMNS, DESCRIPTION_COLUMNS, Row, rows};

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
