//! Tells a table's header from the titles above it, and from its data.

use crate::read::ReadOptions;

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
}

impl<'a> Search<'a> {
    pub fn new(wanted: &'a [&'a str], options: &'a ReadOptions) -> Self {
        let above = Vec::new();
        Self {
            wanted,
            options,
            above,
        }
    }

    pub fn judge(&mut self, row: &[String]) -> Verdict {
        if self.options.no_header && filled(row) > 0 {
            return Verdict::Data;
        }
        let is_candidate = match self.wanted {
            [] => filled(row) > 1,
            wanted => has_any(row, wanted),
        };
        if is_candidate && !self.is_cell_of_data(row) {
            return Verdict::Header;
        }
        self.above.push(row.to_vec());
        Verdict::Above
    }

    /// Whether a row that has a wanted name stands in a table that began above it, as
    /// `8,text,Mia left.` does under `ticket,channel,body`.
    fn is_cell_of_data(&self, row: &[String]) -> bool {
        let titles = self.above.iter().filter(|above| filled(above) > 0);
        let is_rival = |above: &Vec<String>| match filled(row) {
            ..=1 => {
                filled(above) > 1 && !is_title(above, row)
                    || above.iter().any(|it| ends_sentence(it))
            }
            width => filled(above) * 2 > width && filled(above) > 1 && !is_title(above, row),
        };
        let is_low = filled(row) <= 1 && titles.clone().count() > MAX_TITLE_LINES;
        let is_vouched_for = self.options.keys.text.is_some()
            || self.above.last().is_some_and(|above| filled(above) == 0)
            || has_any(row, &["id"]);
        let has_values = row.iter().any(|cell| is_value(cell));
        (is_low || titles.clone().any(is_rival)) && (has_values || !is_vouched_for)
    }

    /// The first row of several cells; a wider one below it is more likely ragged data.
    pub fn likeliest(self) -> Vec<String> {
        let rank = |row: &Vec<String>| match filled(row) {
            cells @ ..=1 => cells,
            _ if is_title(row, &[]) => 1,
            _ => 2,
        };
        let rows = self.above.into_iter().filter(|row| filled(row) > 0);
        rows.rev().max_by_key(rank).unwrap_or_default()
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
fn is_value(cell: &str) -> bool {
    let is_numeric =
        cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains(char::is_alphabetic);
    is_numeric || ends_sentence(cell)
}

/// The names of the columns, from the row that got this verdict.
pub(super) fn names(row: &[String], verdict: &Verdict) -> Vec<String> {
    match verdict {
        Verdict::Data => (1..=row.len()).map(|number| number.to_string()).collect(),
        _ => row.iter().map(|cell| cell.trim().to_owned()).collect(),
    }
}
