//! A table with a text column: each row is an input, and its other cells come back as `meta`.

use std::io;
use std::path::Path;

use super::header::{self, Header};
use super::rows::{Row, Rows};
use super::source::Source;
use super::{ReadOptions, refusal};
use crate::input::Content;
use crate::input::json as json_input;
use crate::input::limits::record_too_large;
use crate::{Error, Input, Problem, Result};

pub(super) struct Table {
    rows: Rows,
    /// `None` for an empty file.
    header: Option<Header>,
}

impl Table {
    pub fn open(source: Source, path: &Path, options: &ReadOptions) -> Result<Self> {
        let mut rows = Rows::new(source);
        let header = header::find(&mut rows, options).map_err(Error::io(path))?;
        Ok(Self {
            rows,
            header: header.map_err(|cause| refusal(path, cause))?,
        })
    }

    fn next_input(&mut self) -> io::Result<Option<Input>> {
        while let Some(header) = &self.header
            && let Some(row) = self.rows.peek(header.delimiter)?
        {
            self.rows.pass(&row);
            // With one column, `""` is how an empty text is told from an empty row.
            let is_empty_text = header.delimiter.is_none() && row.has_quoted_cell;
            let is_blank = row.cells.iter().all(|cell| cell.trim().is_empty()) && !is_empty_text;
            let repeats_header = header.delimiter.is_some() && row.cells == header.names;
            if row.cells.is_empty() || !(is_blank || repeats_header) {
                return Ok(Some(input(row, header)));
            }
        }
        Ok(None)
    }
}

impl Iterator for Table {
    type Item = io::Result<Input>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_input().transpose()
    }
}

fn input(row: Row, header: &Header) -> Input {
    let cells: Vec<&str> = row
        .cells
        .iter()
        .map(|cell| if header.padded { cell.trim() } else { cell })
        .collect();
    let overflows = cells
        .iter()
        .skip(header.names.len())
        .any(|cell| !cell.trim().is_empty());
    let content = match cells.get(header.text) {
        _ if cells.is_empty() => Err(record_too_large()),
        Some(&text) if !overflows => Ok(Content::Text(text.into())),
        _ => {
            let (found, expected) = (cells.len(), header.names.len());
            let message = format!(
                "the row has {found} cells, but the header has {expected}; \
                 put quotes around a text that holds the delimiter or a line break"
            );
            Err(Problem::new("ragged_row", message))
        }
    };
    let mut input = Input::new(content);
    if let Some(id) = header
        .id
        .and_then(|id| cells.get(id))
        .filter(|id| !id.is_empty())
    {
        input = input.with_id(id);
    }
    let named = header.names.iter().zip(&cells).enumerate();
    let others = named.filter(|(column, (name, cell))| {
        *column != header.text
            && Some(*column) != header.id
            && !(name.is_empty() && cell.is_empty())
    });
    input.header.meta = json_input::meta(others.map(|(_, (name, cell))| (name.as_str(), cell)));
    if row.has_stray_quote && header.delimiter.is_some_and(|delimiter| delimiter != '\t') {
        let message = "a cell opens a quote that does not close it, so the quote was read as text";
        input.warnings.push(Problem::new("stray_quote", message));
    }
    row.place.mark(input)
}
