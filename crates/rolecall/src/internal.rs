//! What rolecall's own command and bindings need. None of it is a stable interface.

pub use crate::file::{Draft, check_writable, extension, partial_path, write_atomically};
pub use crate::input::annotated::from_corpus;
pub use crate::input::input_size;
pub use crate::input::json::{JsonKeys, parse as parse_json_input, parse_text_or_record};
pub use crate::input::options::Stop;
pub use crate::input::repair::{split_json_array, tidy as repair_json};
pub use crate::input::stored::{is_stored, restore, with_source_column};
pub use crate::labeler::job::{
    Answer, Job, answer_pieces, batch_words, engine_of, has_descriptions, keep_predicates,
};
pub use crate::labeler::load::{Description, describe};
pub use crate::labeler::{batch_size, spawn_batch};
pub use crate::read::aliases::read_aliases;
pub use crate::read::corpus::{
    for_each_sentence, read_corpus, read_corpus_folder, read_prediction,
};
pub use crate::read::plain::read_abbreviations;
pub use crate::read::{InputFormat, Opened, ReadOptions, read_inputs};
pub use crate::record::corpus::{span_details, to_corpus};
pub use crate::record::plain_word;
pub use crate::record::stored::read_record;
pub use crate::statement::each_statement;
pub use crate::statement::rows::{statement_columns, statement_rows};
pub use crate::store::Card;
pub use crate::summary::{Counter, SUMMARY_COLUMNS, Summary, SummaryFormat, SummaryOptions};
pub use crate::table::{Carried, Cell, Column, Kind as ColumnKind, Survey, Table, TableFormat};
pub use crate::text::{normalize_word, sentence_starts};
pub use crate::write::OutputFormat;
pub use crate::write::allennlp::{allennlp, srl_string};
pub use crate::write::html::markup::Escaped;
pub use crate::write::html::sentence::start_sentence;
pub use crate::write::html::short::with_trees;
pub use crate::write::html::{HTML_KEY, HTML_STYLE, html_fragment, write_html};
pub use crate::write::rows::{ArgumentTable, column_names};
pub use crate::write::statements::StatementWriter;

/// Training and measuring the constituent engine.
#[cfg(feature = "training")]
pub mod constituent {
    pub use crate::constituent::training::{
        Recipe, tables, trace_agreement, train, tune_neighbours,
    };
}

/// Training the lexical engine.
#[cfg(feature = "training")]
pub mod training {
    pub use crate::lexical::training::{Corpus, Event, Job, Observer, Recipe, train};
    pub use crate::store::difference::model_difference;
    pub use crate::store::shared::model_without_shared;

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
