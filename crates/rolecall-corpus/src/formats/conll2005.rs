//! The CoNLL-2005 layout. The task shipped one file for each kind of column, and users paste them
//! together in several orders. So the word comes first, the target lemma and the bracket columns
//! last, and the tags, parse bits and verb senses between them are found by their looks.
//!
//! Roles read as the other corpora spell them (`ARG0`, `ARGM-TMP`) and are written as `A0`, `AM-TMP`.

use std::io::{self, BufRead, Write};

use super::brackets::{self, is_cell};
use super::table::{self, Block, Blocks, Table, UNKNOWN, annotation, cell, known};
use super::{numbered, props};
use crate::{Error, Frame, Sentence, plain_role};

pub fn read(input: impl BufRead) -> impl Iterator<Item = Result<Sentence, Error>> {
    numbered(Blocks::new(input, table::is_comment_among_words).map(|block| parse(&block?)))
}

pub(crate) fn parse(block: &Block) -> Result<Sentence, Error> {
    let table = Table::split(block, &["word", "target"])?;
    let has_brackets = |column: &usize| table.column(*column).any(is_cell);
    let Some(targets) = (1..table.width).rfind(|column| !has_brackets(column)) else {
        let message = "expected a column of target verbs, with - for other words, before the roles";
        return Err(Error::malformed(block.line(), message));
    };
    let is_sense = |cell: &str| {
        matches!(cell, "-" | "_" | "XX" | "LV") || cell.bytes().all(|b| b.is_ascii_digit())
    };
    let senses =
        Some(targets - 1).filter(|&column| column > 0 && table.column(column).all(is_sense));
    let between = 1..senses.unwrap_or(targets);
    let tags = between.clone().find(|column| !has_brackets(column));
    // The clauses also bracket the whole sentence, but the full parse has more phrases.
    let trees = between.filter(has_brackets).filter_map(|column| {
        let phrases = brackets::read_column(&table, column).ok()?;
        let root = phrases
            .first()
            .filter(|root| root.end - root.start == table.height())?;
        let is_entity = matches!(root.role.as_str(), "PER" | "ORG" | "LOC" | "MISC");
        (!is_entity).then_some((phrases.len(), column))
    });
    let mut sentence = Sentence {
        line: block.line(),
        words: table.strings(0),
        tags: tags
            .map(|column| table.annotations(column))
            .unwrap_or_default(),
        parse_bits: trees
            .max()
            .map(|(_, column)| table.strings(column))
            .unwrap_or_default(),
        frames: props::read_frames(&table, targets)?,
        partial: block.is_partial(),
        ..Sentence::default()
    };
    for frame in &mut sentence.frames {
        let sense = senses.map_or("", |column| known(table.cell(frame.predicate, column)));
        frame.roleset = Frame::roleset_of(&frame.frame_file, sense);
    }
    lengthen_roles(&mut sentence);
    Ok(sentence)
}

/// Writes word, tag, parse bit, entities (none), sense, target and roles, as the task's own
/// `make-trainset.sh` orders them.
pub fn write(output: &mut impl Write, sentence: &Sentence) -> io::Result<()> {
    let mut sentence = sentence.clone();
    respell_roles(&mut sentence, "ARG", "A");
    let frames = table::frames_by_word(&sentence)?;
    let columns = brackets::write_columns(&frames)?;
    table::write_partial_comment(output, &sentence)?;
    table::write_rows(output, frames.len(), " ", |row| {
        let [lemma, sense] = table::lemma_and_sense(frames[row]);
        let mut cells = vec![
            cell(&sentence.words[row], UNKNOWN),
            annotation(&sentence.tags, row),
            cell(sentence.parse_bits.get(row).map_or("", String::as_str), "*"),
            "*".into(),
            sense,
            lemma,
        ];
        cells.extend(columns.iter().map(|column| column.cell(row)));
        cells
    })
}

/// Respells `A0` as `ARG0` and `R-AM-LOC` as `R-ARGM-LOC`.
pub fn lengthen_roles(sentence: &mut Sentence) {
    respell_roles(sentence, "A", "ARG");
}

fn respell_roles(sentence: &mut Sentence, from: &str, to: &str) {
    for span in sentence
        .frames
        .iter_mut()
        .flat_map(|frame| &mut frame.spans)
    {
        let base = plain_role(&span.role);
        let kind = base
            .strip_prefix(from)
            .and_then(|rest| rest.split('-').next());
        if let Some([b'0'..=b'9' | b'A' | b'M']) = kind.map(str::as_bytes) {
            let start = span.role.len() - base.len();
            span.role.replace_range(start..start + from.len(), to);
        }
    }
}
