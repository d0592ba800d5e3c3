//! What the column formats share: a sentence is a block of rows, ended by an empty line.

use std::borrow::Cow;
use std::io::{self, BufRead, Write};

use crate::lines::{Line, Lines, MAX_SENTENCE_BYTES, too_long};
use crate::{Error, Frame, Sentence};

/// Stands for a word or roleset that a format needs and the sentence lacks.
pub const UNKNOWN: &str = "_";

/// Stands for an unknown tag among known ones.
pub const UNKNOWN_TAG: &str = "-";

/// The comment before a sentence whose unmarked words may be predicates.
pub(crate) const PARTIAL_COMMENT: &str = "# complete = false";

/// Words times predicates, which grows with the square of a sentence's length: 100 MB of text.
const MAX_ROLE_CELLS: usize = 50_000_000;

/// The rows of one sentence, at least one, and the comments that came with them.
#[derive(Default)]
pub(crate) struct Block {
    pub comments: Vec<String>,
    pub rows: Vec<Line>,
}

impl Block {
    pub fn line(&self) -> usize {
        self.rows[0].number
    }

    pub fn is_partial(&self) -> bool {
        self.comments
            .iter()
            .any(|text| text.trim() == PARTIAL_COMMENT)
    }
}

pub(crate) struct Blocks<R> {
    lines: Lines<R>,
    is_comment: fn(&str) -> bool,
}

impl<R: BufRead> Blocks<R> {
    pub fn new(input: R, is_comment: fn(&str) -> bool) -> Self {
        let lines = Lines::new(input);
        Self { lines, is_comment }
    }
}

impl<R: BufRead> Iterator for Blocks<R> {
    type Item = Result<Block, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut block = Block::default();
        let mut failure = None;
        let mut bytes = 0;
        // A bad block is read to its end, so that it makes one error and the next block is whole.
        for line in self.lines.by_ref() {
            let line = match line {
                Ok(line) => line,
                Err(error) => {
                    failure.get_or_insert(error);
                    continue;
                }
            };
            let started = !block.rows.is_empty() || failure.is_some();
            let blank = line.text.trim().is_empty();
            if started && (blank || line.text.starts_with("#end document")) {
                break;
            }
            bytes += line.text.len();
            if bytes > MAX_SENTENCE_BYTES {
                failure.get_or_insert_with(|| too_long(line.number));
            } else if (self.is_comment)(&line.text) {
                block.comments.push(line.text);
            } else if !blank {
                block.rows.push(line);
            }
        }
        match failure {
            Some(error) => Some(Err(error)),
            None => (!block.rows.is_empty()).then_some(Ok(block)),
        }
    }
}

/// Tells a comment from a row whose first cell is a word such as `#`, by how a row ends.
pub(crate) fn is_comment_among_words(line: &str) -> bool {
    let last = line
        .split_ascii_whitespace()
        .next_back()
        .unwrap_or_default();
    line.starts_with('#') && last != "-" && !super::brackets::is_cell(last)
}

/// A block's rows, split into the same number of cells.
pub(crate) struct Table<'a> {
    block: &'a Block,
    cells: Vec<&'a str>,
    pub width: usize,
}

impl<'a> Table<'a> {
    /// Splits on white space. `columns` names those that every row must have.
    pub fn split(block: &'a Block, columns: &[&str]) -> Result<Self, Error> {
        let mut cells = Vec::new();
        let mut width = 0;
        for row in &block.rows {
            let before = cells.len();
            cells.extend(row.text.split_ascii_whitespace());
            let found = cells.len() - before;
            if before > 0 && found != width {
                let message = format!(
                    "this row has {found} columns, but the sentence's first row (line {}) has \
                     {width}; rows must be equally wide, with an empty line between sentences",
                    block.line()
                );
                return Err(Error::malformed(row.number, message));
            }
            if found < columns.len() {
                let (least, names) = (columns.len(), columns.join(", "));
                let message = format!("expected at least {least} columns ({names}), found {found}");
                return Err(Error::malformed(row.number, message));
            }
            width = found;
        }
        Ok(Self {
            block,
            cells,
            width,
        })
    }

    pub fn height(&self) -> usize {
        self.block.rows.len()
    }

    pub fn line(&self, row: usize) -> usize {
        self.block.rows[row].number
    }

    pub fn cell(&self, row: usize, column: usize) -> &'a str {
        self.cells[row * self.width + column]
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = &'a str> {
        self.cells[column..].iter().step_by(self.width).copied()
    }

    pub fn strings(&self, column: usize) -> Vec<String> {
        self.column(column).map(String::from).collect()
    }

    /// A column of tags or parse bits, or nothing if it holds only placeholders.
    pub fn annotations(&self, column: usize) -> Vec<String> {
        if self
            .column(column)
            .all(|cell| matches!(cell, "-" | "_" | "*"))
        {
            return Vec::new();
        }
        self.strings(column)
    }
}

/// The text of a cell, or nothing for a placeholder.
pub(crate) fn known(cell: &str) -> &str {
    if matches!(cell, "-" | "_") { "" } else { cell }
}

/// Makes text fit one cell: never empty, and without white space.
pub(crate) fn cell<'a>(text: &'a str, placeholder: &'a str) -> Cow<'a, str> {
    if text.is_empty() {
        placeholder.into()
    } else if text.contains(char::is_whitespace) {
        text.replace(char::is_whitespace, "_").into()
    } else {
        text.into()
    }
}

/// The cell for one word's tag or parse bit.
pub(crate) fn annotation(values: &[String], word: usize) -> Cow<'_, str> {
    cell(values.get(word).map_or("", String::as_str), UNKNOWN_TAG)
}

/// The cells for a predicate's lemma and sense number, or for a word that is no predicate.
pub(crate) fn lemma_and_sense(frame: Option<&Frame>) -> [Cow<'_, str>; 2] {
    let Some(frame) = frame else {
        return ["-".into(), "-".into()];
    };
    let (stem, sense) = frame.stem_and_sense();
    let lemma = if stem.is_empty() {
        &frame.frame_file
    } else {
        stem
    };
    [cell(known(lemma), UNKNOWN), cell(known(sense), UNKNOWN)]
}

/// Writes a sentence's rows and the empty line after them; nothing if there are no rows.
pub(crate) fn write_rows<'a>(
    output: &mut impl Write,
    height: usize,
    separator: &str,
    cells: impl Fn(usize) -> Vec<Cow<'a, str>>,
) -> io::Result<()> {
    for row in 0..height {
        let end = if row + 1 == height { "\n\n" } else { "\n" };
        write!(output, "{}{end}", cells(row).join(separator))?;
    }
    Ok(())
}

/// The frame of each word. Column formats have room for one.
pub(crate) fn frames_by_word(sentence: &Sentence) -> io::Result<Vec<Option<&Frame>>> {
    let (words, predicates) = (sentence.words.len(), sentence.frames.len());
    if words.saturating_mul(predicates) > MAX_ROLE_CELLS {
        return Err(unwritable(format!(
            "a column for each of {predicates} predicates in a sentence of {words} words is over \
             the limit of {MAX_ROLE_CELLS} cells; split the sentence, or write jsonl or csv"
        )));
    }
    let mut frames = vec![None; words];
    for frame in &sentence.frames {
        let word = frame.predicate;
        match frames.get_mut(word) {
            Some(slot @ None) => *slot = Some(frame),
            Some(_) => {
                return Err(unwritable(format!(
                    "word {word} is the predicate of two frames"
                )));
            }
            None => {
                return Err(unwritable(format!(
                    "predicate {word} is outside the sentence"
                )));
            }
        }
    }
    Ok(frames)
}

pub(crate) fn write_partial_comment(
    output: &mut impl Write,
    sentence: &Sentence,
) -> io::Result<()> {
    if sentence.partial && !sentence.words.is_empty() {
        writeln!(output, "{PARTIAL_COMMENT}")?;
    }
    Ok(())
}

/// The error for a sentence that a format cannot hold. Nothing of it has been written.
pub(crate) fn unwritable(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message.into())
}
