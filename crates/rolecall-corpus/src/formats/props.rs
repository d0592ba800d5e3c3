//! The input of `srl-eval.pl`: a column of predicate lemmas, and a bracket column for each.
//! It has no words, so every word reads as [`UNKNOWN`].

use std::io::{self, BufRead, Write};

use super::table::{self, Block, Blocks, Table, UNKNOWN, cell, known};
use super::{brackets, numbered};
use crate::{Error, Frame, Sentence};

pub fn read(input: impl BufRead) -> impl Iterator<Item = Result<Sentence, Error>> {
    numbered(Blocks::new(input, table::is_comment_among_words).map(|block| parse(&block?)))
}

fn parse(block: &Block) -> Result<Sentence, Error> {
    let table = Table::split(block, &["predicate"])?;
    Ok(Sentence {
        line: block.line(),
        words: vec![UNKNOWN.into(); table.height()],
        frames: read_frames(&table, 0)?,
        partial: block.is_partial(),
        ..Sentence::default()
    })
}

/// Reads a column of lemmas and the bracket columns after it.
pub(super) fn read_frames(table: &Table, lemmas: usize) -> Result<Vec<Frame>, Error> {
    let marked = table
        .column(lemmas)
        .enumerate()
        .filter(|(_, lemma)| *lemma != "-");
    let frame = |(predicate, lemma)| Frame {
        predicate,
        frame_file: known(lemma).into(),
        ..Frame::default()
    };
    let mut frames: Vec<Frame> = marked.map(frame).collect();
    brackets::read_columns(table, lemmas + 1..table.width, &mut frames)?;
    Ok(frames)
}

/// The name of a predicate here: its frame file, or else the stem of its roleset.
pub fn lemma(frame: &Frame) -> &str {
    match known(&frame.frame_file) {
        "" => known(frame.stem_and_sense().0),
        frame_file => frame_file,
    }
}

/// Writes no comment for a partial sentence, since `srl-eval.pl` would take it for a row.
pub fn write(output: &mut impl Write, sentence: &Sentence) -> io::Result<()> {
    let frames = table::frames_by_word(sentence)?;
    let columns = brackets::write_columns(&frames)?;
    table::write_rows(output, frames.len(), "\t", |row| {
        let mut cells = vec![frames[row].map_or("-".into(), |frame| cell(lemma(frame), UNKNOWN))];
        cells.extend(columns.iter().map(|column| column.cell(row)));
        cells
    })
}
