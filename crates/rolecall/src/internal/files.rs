//! Reading and writing.

pub use crate::input::annotated::from_corpus;
pub use crate::input::input_size;
pub use crate::input::json::{JsonKeys, parse as parse_json_input};
pub use crate::input::limits::{
    MAX_JSON_DEPTH, MAX_RECORD_BYTES, MAX_RECORD_TOKENS, MAX_TOKEN_CHARS,
};
pub use crate::read::corpus::{read_corpus, read_corpus_with, read_prediction};
pub use crate::read::{InputFormat, Inputs, Opened, ReadOptions, read_inputs};
pub use crate::record::corpus::{span_details, to_corpus};
pub use crate::write::OutputFormat;
pub use crate::write::allennlp::{AllenNlp, allennlp, srl_string};
pub use crate::write::rows::{COLUMNS, DESCRIPTION_COLUMNS, Row, rows};
