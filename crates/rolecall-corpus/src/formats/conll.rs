//! PropBank's gold_conll layout: document, sentence number, token number, word, tag, parse bit,
//! frame file, roleset, and one bracket column for each predicate.

use std::io::{self, BufRead, Write};
use std::path::Path;

use super::brackets;
use super::table::{self, Block, Blocks, Table, UNKNOWN, annotation, cell, known};
use crate::error::quote;
use crate::{Error, Frame, Sentence};

const COLUMNS: [&str; 8] = [
    "document",
    "sentence number",
    "token number",
    "word",
    "tag",
    "parse bit",
    "frame file",
    "roleset",
];

/// Reads a whole file, gzipped or not, and fails at its first bad sentence.
pub fn read_file(path: &Path) -> Result<Vec<Sentence>, Error> {
    let sentences: Result<_, _> = Reader::new(crate::open(path)?).collect();
    sentences.map_err(|error| error.in_file(path))
}

/// Yields each sentence or what is wrong with it, and goes on after a bad one.
pub struct Reader<R>(Blocks<R>);

impl<R: BufRead> Reader<R> {
    pub fn new(input: R) -> Self {
        Self(Blocks::new(input, |line| line.starts_with('#')))
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Sentence, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.and_then(|block| parse(&block)))
    }
}

fn parse(block: &Block) -> Result<Sentence, Error> {
    let table = Table::split(block, &COLUMNS)?;
    let mut sentence = leading_columns(block, &table)?;
    for row in (0..table.height()).filter(|&row| table.cell(row, 7) != "-") {
        sentence.frames.push(Frame {
            predicate: row,
            frame_file: known(table.cell(row, 6)).into(),
            roleset: known(table.cell(row, 7)).into(),
            spans: Vec::new(),
        });
    }
    brackets::read_columns(&table, COLUMNS.len()..table.width, &mut sentence.frames)?;
    Ok(sentence)
}

/// Reads the six columns that this layout shares with CoNLL-2012.
pub(crate) fn leading_columns(block: &Block, table: &Table) -> Result<Sentence, Error> {
    let number = |row, column: usize| {
        let text = table.cell(row, column);
        text.parse::<usize>().map_err(|_| {
            let (name, text) = (COLUMNS[column], quote(text));
            let message = format!("column {} should be the {name}, found {text}", column + 1);
            Error::malformed(table.line(row), message)
        })
    };
    for row in 1..table.height() {
        if number(row, 2)? <= number(row - 1, 2)? {
            let message = "the token number does not rise; put an empty line between sentences";
            return Err(Error::malformed(table.line(row), message));
        }
    }
    Ok(Sentence {
        document: known(table.cell(0, 0)).into(),
        number: number(0, 1)?,
        line: block.line(),
        words: table.strings(3),
        tags: table.annotations(4),
        parse_bits: table.annotations(5),
        partial: block.is_partial(),
        ..Sentence::default()
    })
}

/// Writes one sentence and the empty line after it; nothing for a sentence without words.
pub fn write(output: &mut impl Write, sentence: &Sentence) -> io::Result<()> {
    let frames = table::frames_by_word(sentence)?;
    let columns = brackets::write_columns(&frames)?;
    table::write_partial_comment(output, sentence)?;
    let document = document_cell(sentence);
    table::write_rows(output, frames.len(), " ", |row| {
        let mut cells = vec![
            document.as_str().into(),
            sentence.number.to_string().into(),
            row.to_string().into(),
            cell(&sentence.words[row], UNKNOWN),
            annotation(&sentence.tags, row),
            annotation(&sentence.parse_bits, row),
            frames[row].map_or("-".into(), |frame| cell(&frame.frame_file, "-")),
            frames[row].map_or("-".into(), |frame| cell(known(&frame.roleset), UNKNOWN)),
        ];
        cells.extend(columns.iter().map(|column| column.cell(row)));
        cells
    })
}

/// The document's name as a first cell, where `#` would start a comment.
pub(crate) fn document_cell(sentence: &Sentence) -> String {
    let name = cell(&sentence.document, "-");
    match name.strip_prefix(['#', '\u{feff}']) {
        Some(rest) => format!("_{rest}"),
        None => name.into_owned(),
    }
}
