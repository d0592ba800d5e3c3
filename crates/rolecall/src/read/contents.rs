//! Opens a file as text, or as one of the tables that are not text.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

use rolecall_corpus::lines::{Bytes, peek};

use super::source::Source;
use super::{InputFormat, ReadOptions, guess};
use crate::{Error, Result};

pub(super) enum Contents {
    Text(InputFormat, Source),
    /// Parquet or xlsx, which are read from their ends.
    Binary(InputFormat, File),
}

impl Contents {
    /// From a `live` stream, such as a pipe, it never waits for more than it needs.
    pub fn open(input: Bytes, path: &Path, live: bool, options: &ReadOptions) -> Result<Self> {
        // What kind of zip archive it is shows only further in.
        let enough =
            |head: &[u8]| (head.len() > 4 || head.contains(&b'\n')) && !head.starts_with(b"PK\x03");
        let (head, mut input) = peek(input, live, enough).map_err(Error::io(path))?;
        let named = options.format.filter(|format| format.is_binary());
        if let Some(format) = named.or_else(|| guess::binary_format(path, &head)) {
            let mut spool = || {
                let mut file = tempfile::tempfile()?;
                io::copy(&mut input, &mut file)?;
                file.rewind().map(|()| file)
            };
            let file = if !live && path.is_file() {
                File::open(path)
            } else {
                spool()
            };
            return Ok(Self::Binary(format, file.map_err(Error::io(path))?));
        }
        let source = Source::open(input, path, live, options)?;
        let guessed = || guess::format(path, source.head(), options);
        Ok(Self::Text(options.format.unwrap_or_else(guessed), source))
    }

    /// Opens a file, or standard input for `-`.
    pub fn of_path(path: &Path, options: &ReadOptions) -> Result<Self> {
        let input: Bytes = match path.to_str() {
            Some("-") => Box::new(io::stdin()),
            _ => Box::new(File::open(path).map_err(Error::io(path))?),
        };
        Self::open(input, path, false, options)
    }

    pub fn format(&self) -> InputFormat {
        match self {
            Self::Text(format, _) | Self::Binary(format, _) => *format,
        }
    }
}
