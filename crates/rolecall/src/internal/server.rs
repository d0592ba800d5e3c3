//! What the server and the page need.

pub use crate::labeler::job::{
    Answer, Job, answer_pieces, batch_words, engine_of, has_descriptions, with_trees,
};
pub use crate::write::html::markup::Escaped;
pub use crate::write::html::{HTML_STYLE, html_fragment, html_record};
