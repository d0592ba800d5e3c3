//! CSV and TSV files: the delimiter, the header, and the rows under it.

use std::io;

use super::header::{self, MAX_TITLE_ROWS, Search, Verdict};
use super::rows::{Row, Rows};
use super::{Opened, RowSource, TableRow};
use crate::Problem;
use crate::input::limits::record_too_large;
use crate::read::guess::DELIMITERS;
use crate::read::{ReadOptions, Source};
use crate::table::{Cell, Column, Kind};

struct Delimited {
    rows: Rows,
    /// `None` for one column, whose commas need no quotes.
    delimiter: Option<char>,
    names: Vec<String>,
    /// Whether the header has spaces around its names, so that cells will have them too.
    padded: bool,
}

pub(super) fn open(source: Source, wanted: &[&str], options: &ReadOptions) -> io::Result<Opened> {
    let mut rows = Rows::new(source, !options.no_quotes);
    let delimiters = options
        .delimiter
        .as_ref()
        .map_or(&DELIMITERS[..], std::slice::from_ref);
    let mut search = Search::new(wanted, options);
    for _ in 0..MAX_TITLE_ROWS {
        let mut readings = Vec::new();
        for &delimiter in delimiters {
            readings.extend(rows.peek(Some(delimiter))?.map(|row| (delimiter, row)));
        }
        let rank = |(_, row): &(char, Row)| (header::has_any(&row.cells, wanted), row.cells.len());
        let Some((delimiter, row)) = readings.into_iter().max_by_key(rank) else {
            break;
        };
        let verdict = search.judge(&row.cells, row.place.line);
        if verdict != Verdict::Data {
            rows.pass(&row);
        }
        if verdict != Verdict::Above {
            let names = header::names(&row.cells, &verdict);
            let table = Delimited {
                rows,
                delimiter: (names.len() > 1).then_some(delimiter),
                padded: verdict == Verdict::Header && names != row.cells,
                names,
            };
            let columns = table.names.iter().map(|name| Column::new(name, Kind::Text));
            return Ok((columns.collect(), Box::new(table)));
        }
    }
    Ok(search.give_up())
}

impl RowSource for Delimited {
    fn next_row(&mut self) -> io::Result<Option<TableRow>> {
        while let Some(row) = self.rows.peek(self.delimiter)? {
            let swallows_rows = self.swallows_rows(&row);
            self.rows.pass(&row);
            // With one column, `""` is how an empty text is told from an empty row.
            let is_empty_text = self.delimiter.is_none() && row.has_quoted_cell;
            let is_blank = row.cells.iter().all(|cell| cell.trim().is_empty()) && !is_empty_text;
            let repeats_header = self.delimiter.is_some() && row.cells == self.names;
            // A table copied from a chat or a README ends with its code fence.
            let is_fence = row.cells == ["```"] && !row.has_quoted_cell;
            if row.cells.is_empty() || !(is_blank || repeats_header || is_fence) {
                return Ok(Some(self.checked(row, swallows_rows)));
            }
        }
        Ok(None)
    }
}

impl Delimited {
    /// Whether a row of several lines starts and ends with lines that would be rows by themselves,
    /// as when two quotes that are text happen to pair up. Texts often have commas but seldom tabs,
    /// so with commas only ditto marks count.
    fn swallows_rows(&self, row: &Row) -> bool {
        let (Some(delimiter), Some(lines)) = (self.delimiter, self.rows.outer_lines(row)) else {
            return false;
        };
        lines.iter().all(|line| {
            let mut cells = line.split(delimiter);
            cells.clone().count() >= self.names.len()
                && (delimiter == '\t' || cells.any(|cell| cell.trim() == "\""))
        })
    }

    fn checked(&self, row: Row, swallows_rows: bool) -> TableRow {
        let (found, expected) = (row.cells.len(), self.names.len());
        let fault = if found == 0 {
            Some(record_too_large())
        } else {
            let overflows = row
                .cells
                .iter()
                .skip(expected)
                .any(|cell| !cell.trim().is_empty());
            overflows.then(|| ragged_row(found, expected))
        };
        let has_stray_quote = row.has_stray_quote && self.delimiter.is_some_and(|it| it != '\t');
        let stray_quote = if swallows_rows {
            Some(format!(
                "a pair of quotes made one row of {} lines that look like rows; \
                 if quotes are plain text in this file, add --no-quotes",
                row.lines
            ))
        } else {
            let message =
                "a cell opens a quote that does not close it, so the quote was read as text";
            has_stray_quote.then(|| message.into())
        };
        let stray_quote = stray_quote.map(|message| Problem::new("stray_quote", message));
        let cell = |text: String| {
            Cell::from(if self.padded {
                text.trim().into()
            } else {
                text
            })
        };
        TableRow {
            line: row.place.line,
            fault,
            warnings: stray_quote.into_iter().chain(row.place.warning()).collect(),
            cells: row.cells.into_iter().map(cell).collect(),
        }
    }
}

pub(super) fn ragged_row(found: usize, expected: usize) -> Problem {
    let message = format!(
        "the row has {found} cells, but the header has {expected}; \
         put quotes around a text that holds the delimiter or a line break"
    );
    Problem::new("ragged_row", message)
}
