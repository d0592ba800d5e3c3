//! Numbered lines of text, from files as people save them.
//!
//! `bytes` undoes gzip and an encoding that is named or marked, `ends` makes every line end `\n`,
//! and `encoding` reads what is still not UTF-8.

mod bytes;
mod encoding;
mod ends;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

pub use bytes::{Bytes, decode, peek};
pub use encoding::encoding_named;
pub use encoding_rs::Encoding;

use crate::Error;
use encoding::Decoder;
use ends::UnixLineEnds;

/// The most text that one sentence may take, in any format.
pub const MAX_SENTENCE_BYTES: usize = 16 << 20;

/// How much of one line is kept: more than any reader accepts, so that each sees it is too long.
pub const KEPT_BYTES: usize = MAX_SENTENCE_BYTES + 4;

/// Opens a text file, gzipped or not.
pub fn open(path: &Path) -> Result<Box<dyn BufRead + Send>, Error> {
    open_as(path, None)
}

/// Like [`open`], for a file whose encoding may be known.
pub(crate) fn open_as(
    path: &Path,
    encoding: Option<&'static Encoding>,
) -> Result<Box<dyn BufRead + Send>, Error> {
    match File::open(path).and_then(|file| decode(Box::new(file), false, encoding)) {
        Ok(bytes) => Ok(Box::new(BufReader::new(bytes))),
        Err(error) => Err(Error::from(error).in_file(path)),
    }
}

pub struct Line {
    /// From 1.
    pub number: usize,
    pub text: String,
    /// Whether it had bytes that may not be what they were read as.
    pub damaged: bool,
}

/// As an iterator it refuses a line over the limit and goes on, and ends after an I/O error.
pub struct Lines<R> {
    input: UnixLineEnds<R>,
    decoder: Decoder,
    /// Of the line that comes next.
    number: usize,
    failed: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input: UnixLineEnds::new(input),
            decoder: Decoder::default(),
            number: 1,
            failed: false,
        }
    }

    /// Says that the input is UTF-8, so that other bytes are damage.
    pub fn expect_utf8(&mut self) {
        self.decoder.is_utf8 = true;
    }

    /// The number of the line that comes next.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The next line without its end, cut at [`KEPT_BYTES`].
    pub fn next_line(&mut self) -> io::Result<Option<Line>> {
        let mut line = Vec::new();
        let mut kept = self.input.by_ref().take(KEPT_BYTES as u64);
        kept.read_until(b'\n', &mut line)?;
        if line.is_empty() || line == "\u{feff}".as_bytes() {
            return Ok(None);
        }
        if line.pop_if(|last| *last == b'\n').is_none() {
            self.input.skip_until(b'\n')?;
        }
        self.number += 1;
        Ok(Some(self.decode(line, self.number - 1)))
    }

    /// Some of the bytes that come next, for a reader whose records are not lines.
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        self.input.fill_buf()
    }

    /// Passes one of the bytes [`ahead`](Self::ahead).
    pub fn pass(&mut self, byte: u8) {
        self.number += usize::from(byte == b'\n');
        self.input.consume(1);
    }

    /// The text of some bytes that began on this line.
    pub fn decode(&mut self, bytes: Vec<u8>, number: usize) -> Line {
        let (mut text, damaged) = self.decoder.decode(bytes);
        // Files that were joined have byte order marks on later lines too.
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Line {
            number,
            text,
            damaged,
        }
    }

    /// The input, if nothing has been read yet.
    pub fn into_inner(self) -> R {
        self.input.into_inner()
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<Line, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        Some(match self.next_line().transpose()? {
            Ok(line) if line.text.len() > MAX_SENTENCE_BYTES => Err(too_long(line.number)),
            Ok(line) => Ok(line),
            Err(error) => {
                self.failed = true;
                Err(error.into())
            }
        })
    }
}

pub(crate) fn too_long(line: usize) -> Error {
    let limit = MAX_SENTENCE_BYTES >> 20;
    Error::malformed(
        line,
        format!("the sentence is over the limit of {limit} MB"),
    )
}
