//! A text file's start, for guessing its format, and its lines.

use std::io;
use std::path::Path;

use rolecall_corpus::lines::{self, Bytes, Encoding, Line, Lines};

use super::ReadOptions;
use crate::{Error, Input, Problem, Result};

pub(super) struct Source {
    pub lines: Lines<Bytes>,
    head: String,
    live: bool,
}

/// A line, or all the lines of one record.
#[derive(Default)]
pub(super) struct Passage {
    pub text: String,
    /// The number of its first line.
    pub line: usize,
    /// Whether it had bytes that may not be what they were read as.
    pub damaged: bool,
}

impl From<Line> for Passage {
    fn from(line: Line) -> Self {
        Self {
            text: line.text,
            line: line.number,
            damaged: line.damaged,
        }
    }
}

impl Passage {
    pub fn warning(&self) -> Option<Problem> {
        let message = "some bytes are not UTF-8 and may be misread; \
                       if the file has another encoding, name it with --encoding";
        self.damaged
            .then(|| Problem::new("invalid_encoding", message))
    }

    /// Tells an input where it came from.
    pub fn mark(&self, mut input: Input) -> Input {
        input.header.line = self.line;
        input.warnings.extend(self.warning());
        input
    }
}

impl ReadOptions {
    pub(super) fn known_encoding(&self) -> Result<Option<&'static Encoding>> {
        let known = |label: &str| {
            let advice = "try utf-8, windows-1252 or shift_jis";
            let unknown = || Error::Options(format!("unknown encoding {label:?}; {advice}"));
            lines::encoding_named(label).ok_or_else(unknown)
        };
        self.encoding.as_deref().map(known).transpose()
    }
}

impl Source {
    pub fn open(input: Bytes, path: &Path, live: bool, options: &ReadOptions) -> Result<Self> {
        let encoding = options.known_encoding()?;
        let is_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
        // The guess goes by the first line that is neither empty nor a comment.
        let tells = |line: &[u8]| {
            line.last().is_some_and(is_end) && line.trim_ascii().len() > 1 && !is_comment(line)
        };
        let enough =
            |head: &[u8]| options.format.is_some() || head.split_inclusive(is_end).any(tells);
        let (head, input) = lines::decode(input, live, encoding)
            .and_then(|input| lines::peek(input, live, enough))
            .map_err(Error::io(path))?;
        let mut lines = Lines::new(input);
        if encoding.is_some() {
            lines.expect_utf8();
        }
        let head = Lines::new(&head[..]).flatten().map(|line| line.text + "\n");
        let head = head.collect();
        Ok(Self { lines, head, live })
    }

    /// The start of the text, for guessing its format.
    pub fn head(&self) -> &str {
        &self.head
    }

    /// Passes empty lines, and tells whether a form feed comes next. A pipe is not kept waiting for that.
    pub fn comes_to_new_page(&mut self) -> io::Result<bool> {
        while !self.live {
            match self.lines.ahead()?.first() {
                Some(b'\n') => self.lines.pass(b'\n'),
                next => return Ok(next == Some(&b'\x0c')),
            }
        }
        Ok(false)
    }

    /// The next line without its end, cut at [`lines::KEPT_BYTES`].
    pub fn next_line(&mut self) -> io::Result<Option<Passage>> {
        Ok(self.lines.next_line()?.map(Passage::from))
    }
}

fn is_comment(line: &[u8]) -> bool {
    line.strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(line)
        .starts_with(b"#")
}

impl Iterator for Source {
    type Item = io::Result<Passage>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_line().transpose()
    }
}
