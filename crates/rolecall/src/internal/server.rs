//! What the server and the page need.

pub use crate::labeler::job::{
    Answer, Job, answer_pieces, batch_words, engine_of, has_descriptions, keep_predicates,
};
pub use crate::write::html::markup::Escaped;
pub use crate::write::html::sentence::start_sentence;
pub use crate::write::html::short::with_trees;
pub use crate::write::html::{HTML_KEY, HTML_STYLE, html_fragment, write_html};
