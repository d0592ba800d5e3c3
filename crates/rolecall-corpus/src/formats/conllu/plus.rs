//! CoNLL-U Plus, such as PARSEME's `.cupt`, whose first line names its columns.

use super::reader::cells;
use crate::Error;
use crate::formats::table::{Block, UNKNOWN};

const STANDARD: [&str; 10] = [
    "ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC",
];
pub(super) const STANDARD_COLUMNS: usize = STANDARD.len();

fn named_columns(comment: &str) -> Option<&str> {
    let comment = comment.trim_start_matches('\u{feff}').strip_prefix('#')?;
    let names = comment.trim_start().strip_prefix("global.columns")?;
    names.trim_start().strip_prefix('=')
}

pub(crate) fn names_columns(line: &str) -> bool {
    named_columns(line).is_some()
}

/// The names of a file's columns; none if they are the standard ones.
#[derive(Default)]
pub(super) struct Layout(Vec<String>);

impl Layout {
    /// Puts a sentence's cells in the standard ten columns. Those of other columns go into MISC,
    /// as `NAME=value`.
    pub fn standardize(&mut self, mut block: Block) -> Result<Block, Error> {
        if let Some(names) = block.comments.iter().find_map(|it| named_columns(it)) {
            self.0 = names.split_whitespace().map(str::to_uppercase).collect();
            if self.0 == STANDARD {
                self.0.clear();
            }
        }
        if self.0.is_empty() {
            return Ok(block);
        }
        block.comments.retain(|comment| !names_columns(comment));
        let fault = |line, what: String| {
            let message = format!("this is CoNLL-U Plus with {}, but {what}", self.0.join(" "));
            Err(Error::malformed(line, message))
        };
        if !self.0.iter().any(|name| name == "FORM") {
            return fault(
                block.line(),
                "only a FORM column would hold its words".into(),
            );
        }
        for (row, id) in block.rows.iter_mut().zip(1..) {
            let cells = Vec::from_iter(cells(&row.text));
            if cells.len() != self.0.len() {
                let found = format!("this row has {} cells between tabs", cells.len());
                return fault(row.number, found);
            }
            row.text = self.standard_row(id, &cells);
        }
        Ok(block)
    }

    fn standard_row(&self, id: usize, cells: &[&str]) -> String {
        let mut row = STANDARD.map(|_| UNKNOWN.to_owned());
        row[0] = id.to_string();
        let mut misc = Vec::new();
        for (name, &cell) in self
            .0
            .iter()
            .zip(cells)
            .filter(|(_, cell)| **cell != UNKNOWN)
        {
            match STANDARD.iter().position(|standard| standard == name) {
                _ if name == "MISC" => misc.push(cell.to_owned()),
                Some(column) => row[column] = cell.into(),
                None => misc.push(format!("{name}={cell}")),
            }
        }
        if !misc.is_empty() {
            row[STANDARD_COLUMNS - 1] = misc.join("|");
        }
        row.join("\t")
    }
}
