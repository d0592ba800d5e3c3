//! Numbered lines of text, from UTF-8 or Windows-1252.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::{Encoding, WINDOWS_1252};
use rolecall_corpus::MAX_SENTENCE_BYTES;

use super::ReadOptions;
use super::bytes::{self, Bytes};
use crate::{Error, Input, Problem, Result};

/// How much of one line is kept: more than any reader accepts, so that each sees it is too long.
pub(super) const KEPT_BYTES: usize = MAX_SENTENCE_BYTES + 4;

pub(super) struct Source {
    pub input: BufReader<Bytes>,
    /// The number of the line that comes next, from 1.
    pub line: usize,
    head: String,
    /// Whether the file is known to be UTF-8, so that other bytes are damage.
    is_utf8: bool,
}

/// A line, or all the lines of one record.
#[derive(Default)]
pub(super) struct Passage {
    pub text: String,
    /// The number of its first line.
    pub line: usize,
    /// Whether it had bytes that are probably not what they were read as.
    pub damaged: bool,
}

impl Passage {
    /// Tells an input where it came from.
    pub fn mark(&self, mut input: Input) -> Input {
        input.header.line = self.line;
        if self.damaged {
            let message = "some bytes are not UTF-8 and may be misread; \
                           if the file has another encoding, name it with --encoding";
            input
                .warnings
                .push(Problem::new("invalid_encoding", message));
        }
        input
    }
}

impl Source {
    pub fn open(input: Bytes, path: &Path, live: bool, options: &ReadOptions) -> Result<Self> {
        let known = |label: &str| {
            let spellings = [
                label.to_owned(),
                label.replace(['-', '_'], ""),
                label.replace('_', "-"),
            ];
            let encoding = spellings
                .iter()
                .find_map(|l| Encoding::for_label_no_replacement(l.as_bytes()));
            encoding.ok_or_else(|| {
                Error::Options(format!(
                    "unknown encoding {label:?}; try utf-8, windows-1252 or shift_jis"
                ))
            })
        };
        let encoding = options.encoding.as_deref().map(known).transpose()?;
        // The guess goes by the first line that is neither empty nor a comment.
        let tells =
            |line: &[u8]| line.ends_with(b"\n") && line.trim_ascii().len() > 1 && !is_comment(line);
        let enough = |head: &[u8]| {
            options.format.is_some() || head.split_inclusive(|&b| b == b'\n').any(tells)
        };
        let (head, input) = bytes::open(input, &crate::file::extension(path), live, encoding)
            .and_then(|input| bytes::peek(input, live, enough))
            .map_err(Error::io(path))?;
        let head = String::from_utf8_lossy(&head)
            .trim_start_matches('\u{feff}')
            .to_owned();
        Ok(Self {
            input: BufReader::new(input),
            line: 1,
            head,
            is_utf8: encoding.is_some(),
        })
    }

    /// The start of the text, for guessing its format.
    pub fn head(&self) -> &str {
        &self.head
    }

    /// The next line without its end, cut at [`KEPT_BYTES`].
    pub fn next_line(&mut self) -> io::Result<Option<Passage>> {
        let mut line = Vec::new();
        self.input
            .by_ref()
            .take(KEPT_BYTES as u64)
            .read_until(b'\n', &mut line)?;
        if line.is_empty() || line == "\u{feff}".as_bytes() {
            return Ok(None);
        }
        if line.pop_if(|last| *last == b'\n').is_none() {
            self.input.skip_until(b'\n')?;
        }
        self.line += 1;
        Ok(Some(self.decode(line, self.line - 1)))
    }

    pub fn decode(&mut self, bytes: Vec<u8>, line: usize) -> Passage {
        let (mut text, damaged) = match String::from_utf8(bytes) {
            Ok(text) => {
                self.is_utf8 = self.is_utf8 || !text.is_ascii();
                (text, false)
            }
            Err(error) => self.decode_legacy(error.as_bytes()),
        };
        // Files that were joined have byte order marks on later lines too.
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Passage {
            text,
            line,
            damaged,
        }
    }

    /// Reads bytes that are not UTF-8 as Windows-1252, unless they stand among others that are.
    fn decode_legacy(&self, bytes: &[u8]) -> (String, bool) {
        let (mut valid, mut invalid) = (0, 0);
        for chunk in bytes.utf8_chunks() {
            valid += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
            invalid += usize::from(!chunk.invalid().is_empty());
        }
        if valid > 0 && valid * 2 >= invalid {
            return (String::from_utf8_lossy(bytes).into_owned(), true);
        }
        let text = WINDOWS_1252
            .decode_without_bom_handling(bytes)
            .0
            .into_owned();
        // Western text has no unassigned bytes, no `þ` or `ÿ` to speak of, and few accents in a row.
        let is_odd = |c: char| matches!(c, '\u{80}'..='\u{9f}' | 'þ' | 'ÿ');
        let has_run = bytes
            .windows(4)
            .any(|run| run.iter().all(|&byte| byte >= 0xc0));
        let damaged = self.is_utf8 || has_run || text.contains(is_odd);
        (text, damaged)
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
