//! Tells a table's header from the titles above it, and from its data.

use std::io;

use super::{Opened, RowSource, TableRow};
use crate::read::ReadOptions;
use crate::table::{Column, Kind};

/// How many rows may stand above the header.
pub(super) const MAX_TITLE_ROWS: usize = 50;

/// The most lines of a title above a single column, with no empty row to set it off.
const MAX_TITLE_LINES: usize = 2;

/// The columns called `name`: exactly so if there are any, or else in any case.
pub(crate) fn columns_called(names: &[impl AsRef<str>], name: &str) -> Vec<usize> {
    let those = |same: &dyn Fn(&str) -> bool| -> Vec<usize> {
        let columns = 0..names.len();
        columns
            .filter(|&column| same(names[column].as_ref().trim()))
            .collect()
    };
    let exact = those(&|cell| cell == name);
    if exact.is_empty() {
        those(&|cell| cell.to_lowercase() == name.to_lowercase())
    } else {
        exact
    }
}

pub(in crate::read) fn has_any(cells: &[String], wanted: &[&str]) -> bool {
    wanted
        .iter()
        .any(|name| !columns_called(cells, name).is_empty())
}

/// What a row is.
#[derive(PartialEq)]
pub(super) enum Verdict {
    /// A title, or data under a header that lacks the wanted names.
    Above,
    Header,
    /// The first row of a table without a header.
    Data,
}

/// Is shown a table's first rows, one by one.
pub(super) struct Search<'a> {
    wanted: &'a [&'a str],
    options: &'a ReadOptions,
    above: Vec<Vec<String>>,
    /// The line of the first row that might be either the header or data.
    doubtful: Option<usize>,
}

impl<'a> Search<'a> {
    pub fn new(wanted: &'a [&'a str], options: &'a ReadOptions) -> Self {
        Self {
            wanted,
            options,
            above: Vec::new(),
            doubtful: None,
        }
    }

    pub fn judge(&mut self, row: &[String], line: usize) -> Verdict {
        if self.options.no_header && filled(row) > 0 {
            return Verdict::Data;
        }
        let is_candidate = match self.wanted {
            [] => filled(row) > 1,
            wanted => has_any(row, wanted),
        };
        if is_candidate {
            // `8,text,Mia left.` has the name too, but stands in a table that began above it.
            let is_set_off = self.above.last().is_some_and(|above| filled(above) == 0);
            let is_vouched_for =
                is_set_off || self.options.keys.text.is_some() || has_any(row, &["id"]);
            if !self.continues_a_table(row) || (is_vouched_for && !has_values(row)) {
                return Verdict::Header;
            } else if !has_values(row) {
                self.doubtful.get_or_insert(line);
            }
        }
        self.above.push(row.to_vec());
        Verdict::Above
    }

    fn continues_a_table(&self, row: &[String]) -> bool {
        let above = self.above.iter().filter(|above| filled(above) > 0);
        let mut wide = above
            .clone()
            .filter(|it| filled(it) > 1 && !is_title(it, row));
        match filled(row) {
            ..=1 => {
                wide.next().is_some()
                    || above.clone().count() > MAX_TITLE_LINES
                    || above.flatten().any(|cell| ends_sentence(cell))
            }
            width if has_values(row) => wide.any(|it| filled(it) * 2 > width),
            // A header has a name for each column, but for the index that pandas writes first.
            width => wide.any(|it| filled(&it[1..]) + 1 >= width && !has_values(it)),
        }
    }

    /// For want of a header, the columns of the first row of several cells; a wider one below it
    /// is more likely ragged data.
    pub fn give_up(self) -> Opened {
        let rank = |row: &Vec<String>| match filled(row) {
            2.. if !is_title(row, &[]) => 2,
            _ => 1,
        };
        let rows = self.above.into_iter().filter(|row| filled(row) > 0);
        let likeliest = rows.rev().max_by_key(rank).unwrap_or_default();
        let columns = likeliest
            .iter()
            .map(|name| Column::new(name.trim(), Kind::Text));
        let hint = self.doubtful.map(|line| {
            format!(
                "line {line} was taken for data; if it is the header, put an empty row above it"
            )
        });
        (columns.collect(), Box::new(NoRows { hint }))
    }
}

/// What stands under a header that was not found.
struct NoRows {
    hint: Option<String>,
}

impl RowSource for NoRows {
    fn next_row(&mut self) -> io::Result<Option<TableRow>> {
        Ok(None)
    }

    fn hint(&self) -> Option<String> {
        self.hint.clone()
    }
}

fn filled(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// Whether a row of several cells is a comment, a label with its value, or prose with a comma.
fn is_title(row: &[String], header: &[String]) -> bool {
    let is_padded = |row: &[String]| row.iter().skip(1).any(|cell| cell.starts_with(' '));
    let first = row[0].trim();
    first.starts_with("# ") || first.ends_with(':') || (is_padded(row) && !is_padded(header))
}

fn ends_sentence(cell: &str) -> bool {
    cell.trim().contains(' ') && cell.trim_end().ends_with(['.', '!', '?'])
}

/// Whether a cell is a number, a date or a sentence rather than a name.
fn has_values(row: &[String]) -> bool {
    let is_numeric =
        |cell: &str| cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic);
    row.iter()
        .any(|cell| is_numeric(cell) || ends_sentence(cell))
}

/// The names of the columns, from the row that got this verdict.
pub(super) fn names(row: &[String], verdict: &Verdict) -> Vec<String> {
    match verdict {
        Verdict::Data => (1..=row.len()).map(|number| number.to_string()).collect(),
        _ => row.iter().map(|cell| cell.trim().to_owned()).collect(),
    }
}
