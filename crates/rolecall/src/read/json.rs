//! Finds the records in JSON Lines, in a JSON array, or in indented objects one after another.
//!
//! It follows only brackets and quotes. So an array of any size streams, and a broken record
//! costs one error rather than the rest of the file.

use std::io::{self, BufRead};

use super::source::{KEPT_BYTES, Passage, Source};

pub(super) struct Values {
    source: Source,
    in_array: bool,
    /// Whether the file's records are lines, so that a later `[` is a wrong record, not a list.
    has_lines: bool,
}

impl Values {
    pub fn new(source: Source) -> Self {
        // A first line that is a whole array, with other values after it, is a record among lines.
        let mut lines = source.head().trim().lines();
        let is_whole = lines
            .next()
            .is_some_and(|line| line.trim_end().ends_with(']'));
        let has_lines = is_whole && lines.next().is_some_and(|line| line.starts_with('{'));
        Self {
            source,
            in_array: false,
            has_lines,
        }
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.source.input.fill_buf()?.first().copied())
    }

    fn advance(&mut self, byte: u8) {
        self.source.line += usize::from(byte == b'\n');
        self.source.input.consume(1);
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
            self.advance(byte);
        }
        // An array that is never closed was cut short. Its bracket stands for what is lost.
        let line = self.source.line;
        Ok(std::mem::take(&mut self.in_array).then(|| self.source.decode(b"[".into(), line)))
    }

    fn read_value(&mut self) -> io::Result<Passage> {
        self.has_lines |= !self.in_array && self.peek()? == Some(b'{');
        let (mut value, line) = (Vec::new(), self.source.line);
        let (mut depth, mut in_string, mut escaped) = (0usize, false, false);
        loop {
            let Some(byte) = self.peek()? else {
                // This value is itself the evidence, if it is unfinished.
                self.in_array &= depth == 0 && !in_string;
                break;
            };
            if self.in_array && depth == 0 && !in_string && matches!(byte, b',' | b']') {
                break;
            }
            self.advance(byte);
            match byte {
                b'\n' if self.ends_at_line(depth, in_string)? => break,
                b'\n' => in_string = false,
                b'"' if !escaped => in_string = !in_string,
                b'{' | b'[' if !in_string => depth += 1,
                b'}' | b']' if !in_string => depth = depth.saturating_sub(1),
                _ => {}
            }
            escaped = byte == b'\\' && !escaped;
            if value.len() < KEPT_BYTES {
                value.push(byte);
            }
        }
        Ok(self.source.decode(value, line))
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
