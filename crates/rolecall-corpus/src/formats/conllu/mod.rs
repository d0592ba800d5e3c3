//! CoNLL-U with the columns of Universal Propositions: after the ten standard ones, the roleset,
//! and for each predicate a column that has each role on its argument's head word.
//!
//! Our writer also notes an argument's extent in its head's MISC column, as `Span=4:1-3` for words
//! 1 to 3 of the predicate at word 4. Without that, an argument is read as its head's subtree.

mod original;
mod plus;
mod reader;
mod spans;
mod writer;

pub use original::Original;
pub(super) use plus::names_columns;
pub use reader::{Headed, HeadedArgument, HeadedFrame, read, read_headed};
pub use writer::{write, write_with_heads};
