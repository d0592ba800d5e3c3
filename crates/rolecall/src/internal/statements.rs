//! Statements as tables, and their summary.

pub use crate::record::plain_word;
pub use crate::statement::each_statement;
