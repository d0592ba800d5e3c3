//! Statements as tables, and their summary.

pub use crate::read::aliases::read_aliases;
pub use crate::record::plain_word;
pub use crate::statement::each_statement;
pub use crate::statement::rows::{statement_columns, statement_rows};
pub use crate::summary::{Counter, SUMMARY_COLUMNS, Summary, SummaryFormat, SummaryOptions};
pub use crate::write::statements::StatementWriter;
