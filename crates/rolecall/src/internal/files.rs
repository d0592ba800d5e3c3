//! Reading and writing.

pub use crate::file::{extension, partial_path};
pub use crate::input::annotated::from_corpus;
pub use crate::input::input_size;
pub use crate::input::json::{JsonKeys, parse as parse_json_input, parse_text_or_record};
pub use crate::input::repair::{split_json_array, tidy as repair_json};
pub use crate::input::stored::{is_stored, restore, with_source_column};
pub use crate::read::corpus::{
    for_each_sentence, read_corpus, read_corpus_folder, read_prediction,
};
pub use crate::read::table::{TableRow, TableRows, read_table};
pub use crate::read::{InputFormat, Inputs, Opened, ReadOptions, read_inputs};
pub use crate::record::corpus::{span_details, to_corpus};
pub use crate::record::stored::read_record;
pub use crate::table::{Carried, Cell, Column, Kind as ColumnKind, Survey, Table, TableFormat};
pub use crate::write::OutputFormat;
pub use crate::write::allennlp::{AllenNlp, allennlp, srl_string};
pub use crate::write::rows::{ArgumentTable, column_names};
