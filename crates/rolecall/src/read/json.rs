//! Finds the records in JSON Lines, in a JSON array, or in indented objects one after another.
//!
//! It follows only brackets and quotes. So an array of any size streams, and a broken record
//! costs one error rather than the rest of the file.

use std::io::{self, BufRead};

use super::source::{Passage, Source};
use crate::input::repair::Nesting;

pub(super) struct Values {
    source: Source,
    /// How much of one value is kept: enough for its reader to see that it is too long.
    kept_bytes: usize,
    in_array: bool,
    /// Whether the file's records are lines, so that a later `[` is a wrong record, not a list.
    has_lines: bool,
}

impl Values {
    pub fn new(source: Source, max_bytes: usize) -> Self {
        // A first line that is a whole array, with other values after it, is a record among lines.
        let mut lines = source.head().trim().lines();
        let is_whole = lines
            .next()
            .is_some_and(|line| line.trim_end().ends_with(']'));
        let has_lines = is_whole && lines.next().is_some_and(|line| line.starts_with('{'));
        Self {
            source,
            kept_bytes: max_bytes + 4,
            in_array: false,
            has_lines,
        }
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.source.lines.ahead()?.first().copied())
    }

    fn next_value(&mut self) -> io::Result<Option<Passage>> {
        while let Some(byte) = self.peek()? {
            match (byte, self.in_array) {
                // The three bytes of a byte order mark; no JSON value starts with one of them.
                (b' ' | b'\t' | b'\n' | 0xef | 0xbb | 0xbf, _) | (b',', true) => {}
                (b'[', false) if !self.has_lines => self.in_array = true,
                (b']', true) => self.in_array = false,
                _ => return self.read_value().map(Some),
            }
            self.source.lines.pass(byte);
        }
        // An array that is never closed was cut short. Its bracket stands for what is lost.
        let (is_open, lines) = (std::mem::take(&mut self.in_array), &mut self.source.lines);
        Ok(is_open.then(|| lines.decode(b"[".into(), lines.number()).into()))
    }

    fn read_value(&mut self) -> io::Result<Passage> {
        self.has_lines |= !self.in_array && self.peek()? == Some(b'{');
        if !self.in_array && self.is_line_before_object()? {
            return Ok(self.source.next_line()?.unwrap_or_default());
        }
        let (mut value, line) = (Vec::new(), self.source.lines.number());
        let mut nesting = Nesting::default();
        loop {
            let Some(byte) = self.peek()? else {
                // This value is itself the evidence, if it is unfinished.
                self.in_array &= nesting.is_outside();
                break;
            };
            if self.in_array && nesting.is_outside() && matches!(byte, b',' | b']') {
                break;
            }
            self.source.lines.pass(byte);
            if byte == b'\n' {
                if self.ends_at_line(nesting.depth, nesting.in_string)? {
                    break;
                }
                nesting.in_string = false;
            }
            nesting.pass(byte);
            if value.len() < self.kept_bytes {
                value.push(byte);
            }
        }
        Ok(self.source.lines.decode(value, line).into())
    }

    /// Whether the next line opens an object, so that this one ends a value whatever it holds.
    /// That is nearly always so, and saves looking at each byte.
    fn is_line_before_object(&mut self) -> io::Result<bool> {
        let mut ahead = self.source.lines.ahead()?;
        ahead.skip_until(b'\n')?;
        Ok(ahead.starts_with(b"{"))
    }

    /// An open value goes on only into a line that looks like its own.
    fn ends_at_line(&mut self, depth: usize, in_string: bool) -> io::Result<bool> {
        if depth == 0 || (in_string && !self.in_array) {
            return Ok(true);
        }
        Ok(match self.peek()? {
            Some(b' ' | b'\t' | b'\n' | b'"' | b'}' | b']') => false,
            _ => !self.in_array || in_string,
        })
    }
}

impl Iterator for Values {
    type Item = io::Result<Passage>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_value().transpose()
    }
}
