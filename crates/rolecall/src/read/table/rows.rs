//! The rows of a CSV or TSV file.
//!
//! The `csv` crate never reports a stray quote: it drops the quote, or swallows every later row
//! into one cell. Here a cell is quoted only if its quote closes as RFC 4180 says; otherwise the
//! quote is text, as it is in most TSV files, and the next line is the next row.

use std::collections::VecDeque;
use std::io;

use crate::input::limits::MAX_RECORD_BYTES;
use crate::read::source::{Passage, Source};
use crate::table::MAX_COLUMNS;

pub(super) struct Rows {
    source: Source,
    /// Whether a cell may be quoted.
    has_quotes: bool,
    /// Lines that have been looked at but not yet passed.
    ahead: VecDeque<Passage>,
}

#[derive(Default)]
pub(super) struct Row {
    /// None if the row is over the limits.
    pub cells: Vec<String>,
    /// Where it starts; the text is left empty.
    pub place: Passage,
    pub has_quoted_cell: bool,
    pub has_stray_quote: bool,
    pub lines: usize,
}

/// A line among those ahead, and a byte in it.
type Cursor = (usize, usize);

impl Rows {
    pub fn new(source: Source, has_quotes: bool) -> Self {
        Self {
            source,
            has_quotes,
            ahead: VecDeque::new(),
        }
    }

    /// The next row, without passing it. With no delimiter it has one cell.
    pub fn peek(&mut self, delimiter: Option<char>) -> io::Result<Option<Row>> {
        if !self.has_line(0)? {
            return Ok(None);
        }
        let mut row = Row::default();
        let (mut line, mut at, mut bytes) = (0, 0, 0);
        loop {
            let cell = match self.quoted((line, at), delimiter)? {
                Some((cell, end)) => {
                    row.has_quoted_cell = true;
                    (line, at) = end;
                    cell
                }
                None => {
                    let rest = &self.ahead[line].text[at..];
                    let length = delimiter.and_then(|d| rest.find(d)).unwrap_or(rest.len());
                    row.has_stray_quote |= self.has_quotes && rest.starts_with('"');
                    at += length;
                    rest[..length].to_owned()
                }
            };
            bytes += cell.len();
            row.cells.push(cell);
            if bytes > MAX_RECORD_BYTES || row.cells.len() > MAX_COLUMNS {
                row.cells.clear();
                break;
            }
            match self.ahead[line].text[at..].chars().next() {
                Some(delimiter) => at += delimiter.len_utf8(),
                None => break,
            }
        }
        row.lines = line + 1;
        row.place.line = self.ahead[0].line;
        row.place.damaged = self.ahead.iter().take(row.lines).any(|line| line.damaged);
        Ok(Some(row))
    }

    /// The first and the last line of the next row, if it has several.
    pub fn outer_lines(&self, row: &Row) -> Option<[&str; 2]> {
        (row.lines > 1).then(|| [0, row.lines - 1].map(|line| self.ahead[line].text.as_str()))
    }

    pub fn pass(&mut self, row: &Row) {
        self.ahead.drain(..row.lines);
    }

    fn has_line(&mut self, line: usize) -> io::Result<bool> {
        if line == self.ahead.len() {
            self.ahead.extend(self.source.next_line()?);
        }
        Ok(line < self.ahead.len())
    }

    /// A well-formed quoted cell at the cursor, and the place of the delimiter or line end after it.
    fn quoted(
        &mut self,
        (mut line, at): Cursor,
        delimiter: Option<char>,
    ) -> io::Result<Option<(String, Cursor)>> {
        let text = &self.ahead[line].text;
        let inside = text[at..].trim_start_matches(' ').strip_prefix('"');
        let Some(inside) = inside.filter(|_| self.has_quotes) else {
            return Ok(None);
        };
        let mut at = text.len() - inside.len();
        let mut cell = String::new();
        // Past the limit the cell is followed a while longer, so that it makes one error record.
        while cell.len() + line * size_of::<Passage>() <= 4 * MAX_RECORD_BYTES {
            let text = &self.ahead[line].text;
            let Some((before, after)) = text[at..].split_once('"') else {
                cell.extend([&text[at..], "\n"]);
                (line, at) = (line + 1, 0);
                if self.has_line(line)? {
                    continue;
                }
                break;
            };
            cell.push_str(before);
            if after.starts_with('"') {
                cell.push('"');
                at = text.len() - after.len() + 1;
                continue;
            }
            let rest = after.trim_start_matches(' ');
            let closes = rest.is_empty() || rest.chars().next() == delimiter;
            return Ok(closes.then(|| (cell, (line, text.len() - rest.len()))));
        }
        Ok(None)
    }
}
