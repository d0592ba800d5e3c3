//! Records as a table, for CSV and data frames.

use std::borrow::Cow;
use std::io;

use serde::Serialize;

use crate::{PredicateKind, Record};

/// The names of a [`Row`]'s fields.
#[rustfmt::skip]
pub const COLUMNS: [&str; 14] = [
    "id", "sentence", "frame", "predicate", "predicate_start", "predicate_end", "roleset", "kind",
    "role", "argument", "start", "end", "confidence", "error",
];

/// The names of the fields that only records with descriptions fill.
pub const DESCRIPTION_COLUMNS: [&str; 2] = ["roleset_description", "role_description"];

/// An argument; or a frame, record or error that has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Row<'a> {
    pub id: Cow<'a, str>,
    /// Within the record, from 0.
    pub sentence: Option<usize>,
    /// Within the sentence, from 0.
    pub frame: Option<usize>,
    pub predicate: Option<Cow<'a, str>>,
    pub predicate_start: Option<usize>,
    pub predicate_end: Option<usize>,
    pub roleset: Option<Cow<'a, str>>,
    pub kind: Option<PredicateKind>,
    pub role: Option<Cow<'a, str>>,
    pub argument: Option<Cow<'a, str>>,
    pub start: Option<usize>,
    pub end: Option<usize>,
    /// The argument's, or the predicate's in a row without one.
    pub confidence: Option<f64>,
    pub error: Option<Cow<'a, str>>,
    #[serde(skip)]
    pub roleset_description: Option<Cow<'a, str>>,
    #[serde(skip)]
    pub role_description: Option<Cow<'a, str>>,
}

/// A record's rows, at least one.
pub fn rows(record: &Record) -> Vec<Row<'_>> {
    let bare = Row {
        id: record.id_text().into(),
        error: record
            .document()
            .err()
            .map(|problem| problem.message().into()),
        ..Row::default()
    };
    let mut rows = Vec::new();
    for (sentence_index, sentence) in record.sentences().iter().enumerate() {
        for (frame_index, frame) in sentence.frames().iter().enumerate() {
            let row = Row {
                sentence: Some(sentence_index),
                frame: Some(frame_index),
                predicate: Some(frame.text().into()),
                predicate_start: Some(frame.chars().start),
                predicate_end: Some(frame.chars().end),
                roleset: Some(frame.roleset().into()),
                kind: Some(frame.kind()),
                confidence: Some(frame.confidence()),
                roleset_description: frame.description().map(Into::into),
                ..bare.clone()
            };
            rows.extend(frame.arguments().iter().map(|argument| Row {
                role: Some(argument.role().into()),
                argument: Some(argument.text().into()),
                start: Some(argument.chars().start),
                end: Some(argument.chars().end),
                confidence: Some(argument.confidence()),
                role_description: argument.description().map(Into::into),
                ..row.clone()
            }));
            if frame.arguments().is_empty() {
                rows.push(row);
            }
        }
    }
    if rows.is_empty() {
        rows.push(bare);
    }
    rows
}

pub(super) fn write_csv(record: &Record, described: bool, output: &mut Vec<u8>) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new()
        .has_headers(false)
        .from_writer(output);
    let id_is_text = record.id_json().starts_with('"');
    for mut row in rows(record) {
        let Row {
            id,
            predicate,
            roleset,
            role,
            argument,
            error,
            ..
        } = &mut row;
        let texts = [predicate, roleset, role, argument, error]
            .into_iter()
            .flatten();
        texts.chain(id_is_text.then_some(id)).for_each(keep_as_text);
        if described {
            let mut more = [row.roleset_description.take(), row.role_description.take()];
            more.iter_mut().flatten().for_each(keep_as_text);
            writer.serialize((row, more))?;
        } else {
            writer.serialize(row)?;
        }
    }
    writer.flush()
}

/// A spreadsheet takes a cell with a leading apostrophe as text, not as a formula.
fn keep_as_text(cell: &mut Cow<str>) {
    if cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']) {
        cell.to_mut().insert(0, '\'');
    }
}
