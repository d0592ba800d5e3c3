//! Sentences, corpus formats and the scorer. Internal to rolecall: no stable interface.

mod error;
pub mod ewt;
mod folder;
mod formats;
pub mod frames;
pub mod heads;
pub mod lines;
pub mod penn;
pub mod score;
mod sentence;
mod test_data;
pub mod tree;

pub use error::Error;
pub use folder::{folder_tree, is_corpus_folder, read_path, stream_path};
pub use formats::table::{UNKNOWN, UNKNOWN_TAG};
pub use formats::{Format, Sentences, conll, conll2005, conll2012, conllu, props, ptb};
pub use lines::{MAX_SENTENCE_BYTES, open};
pub use sentence::{Frame, PredicateKind, Sentence, Span, plain_role, predicate_spans};
pub use test_data::test_data;
