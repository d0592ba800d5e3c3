//! Numbered lines of text, with any line end and a bounded length.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use crate::Error;

/// The most text that one sentence may take, in any format.
pub const MAX_SENTENCE_BYTES: usize = 16 << 20;

/// Opens a file, through gzip if its first bytes say so.
pub fn open(path: &Path) -> Result<Box<dyn BufRead + Send>, Error> {
    let open = || -> io::Result<Box<dyn BufRead + Send>> {
        let mut file = BufReader::new(File::open(path)?);
        Ok(if file.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
            Box::new(BufReader::new(MultiGzDecoder::new(file)))
        } else {
            Box::new(file)
        })
    };
    open().map_err(|error| Error::from(error).in_file(path))
}

pub(crate) struct Line {
    /// From 1.
    pub number: usize,
    pub text: String,
}

/// Goes on after a bad line, and ends after an I/O error.
pub(crate) struct Lines<R> {
    input: R,
    number: usize,
    after_carriage_return: bool,
    failed: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            number: 0,
            after_carriage_return: false,
            failed: false,
        }
    }

    /// The next line without its end. Stops keeping bytes once it is past the limit.
    fn read(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other?,
            };
            if buffer.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(buffer.len());
            if line.len() <= MAX_SENTENCE_BYTES {
                line.extend_from_slice(&buffer[..length]);
            }
            if end.is_some() {
                self.after_carriage_return = buffer[length] == b'\r';
                self.input.consume(length + 1);
                return Ok(Some(line));
            }
            self.input.consume(length);
        }
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Result<Line, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let bytes = match self.read() {
            Ok(bytes) => bytes?,
            Err(error) => {
                self.failed = true;
                return Some(Err(error.into()));
            }
        };
        self.number += 1;
        let number = self.number;
        if bytes.len() > MAX_SENTENCE_BYTES {
            return Some(Err(too_long(number)));
        }
        let Ok(mut text) = String::from_utf8(bytes) else {
            let message = "this is not UTF-8 text; save the file as UTF-8";
            return Some(Err(Error::malformed(number, message)));
        };
        // Concatenated files have a byte order mark on later lines too.
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Some(Ok(Line { number, text }))
    }
}

pub(crate) fn too_long(line: usize) -> Error {
    let limit = MAX_SENTENCE_BYTES >> 20;
    Error::malformed(
        line,
        format!("the sentence is over the limit of {limit} MB"),
    )
}
