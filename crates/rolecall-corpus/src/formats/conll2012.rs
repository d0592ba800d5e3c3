//! The CoNLL-2012 layout of OntoNotes: document, part, token number, word, tag, parse bit, lemma,
//! frameset, word sense, speaker, named entities, a bracket column for each predicate, coreference.
//!
//! Parts, word senses, speakers, entities and coreference are not kept.

use std::io::{self, BufRead, Write};

use super::table::{self, Block, Blocks, Table, UNKNOWN, annotation, cell, known};
use super::{brackets, conll, numbered};
use crate::{Error, Frame, Sentence};

const COLUMNS: [&str; 12] = [
    "document",
    "part",
    "token number",
    "word",
    "tag",
    "parse bit",
    "lemma",
    "frameset",
    "word sense",
    "speaker",
    "named entities",
    "coreference",
];

pub fn read(input: impl BufRead) -> impl Iterator<Item = Result<Sentence, Error>> {
    numbered(Blocks::new(input, |line| line.starts_with('#')).map(|block| parse(&block?)))
}

fn parse(block: &Block) -> Result<Sentence, Error> {
    let table = Table::split(block, &COLUMNS)?;
    let mut sentence = conll::leading_columns(block, &table)?;
    let columns = COLUMNS.len() - 1..table.width - 1;
    // A lemma without a frameset belongs to a word sense, not to a predicate.
    let mut predicates: Vec<usize> = (0..table.height())
        .filter(|&row| table.cell(row, 7) != "-")
        .collect();
    if predicates.len() != columns.len() {
        // Framesets and columns were annotated apart, so where they disagree the columns decide.
        let verb = |column| table.column(column).position(|cell| cell.contains("(V*"));
        let verbs: Option<Vec<usize>> = columns.clone().map(verb).collect();
        predicates = verbs
            .filter(|verbs| verbs.is_sorted_by(|a, b| a < b))
            .unwrap_or(predicates);
    }
    for predicate in predicates {
        let (lemma, sense) = (
            known(table.cell(predicate, 6)),
            known(table.cell(predicate, 7)),
        );
        sentence.frames.push(Frame {
            predicate,
            frame_file: lemma.into(),
            roleset: Frame::roleset_of(lemma, sense),
            spans: Vec::new(),
        });
    }
    brackets::read_columns(&table, columns, &mut sentence.frames)?;
    Ok(sentence)
}

/// Writes each run of sentences from one document between its markers.
pub fn write(output: &mut impl Write, sentences: &[Sentence]) -> io::Result<()> {
    for document in sentences.chunk_by(|a, b| a.document == b.document) {
        let name = conll::document_cell(&document[0]);
        // A document that is begun must be ended, so every sentence is checked first.
        for sentence in document {
            brackets::write_columns(&table::frames_by_word(sentence)?)?;
        }
        if document.iter().any(|sentence| !sentence.words.is_empty()) {
            writeln!(output, "#begin document ({name}); part 000")?;
            for sentence in document {
                write_sentence(output, &name, sentence)?;
            }
            writeln!(output, "#end document")?;
        }
    }
    Ok(())
}

fn write_sentence(output: &mut impl Write, document: &str, sentence: &Sentence) -> io::Result<()> {
    let frames = table::frames_by_word(sentence)?;
    let columns = brackets::write_columns(&frames)?;
    table::write_partial_comment(output, sentence)?;
    table::write_rows(output, frames.len(), " ", |row| {
        let [lemma, sense] = table::lemma_and_sense(frames[row]);
        let mut cells = vec![
            document.into(),
            "0".into(),
            row.to_string().into(),
            cell(&sentence.words[row], UNKNOWN),
            annotation(&sentence.tags, row),
            annotation(&sentence.parse_bits, row),
            lemma,
            sense,
        ];
        cells.extend(["-", "-", "*"].map(Into::into));
        cells.extend(columns.iter().map(|column| column.cell(row)));
        cells.push("-".into());
        cells
    })
}
