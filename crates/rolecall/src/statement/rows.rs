//! Statements as the rows of a table.

use super::{Statement, StatementOptions, each_statement};
use crate::Record;
use crate::table::{Cell, Column, Kind};

/// A column between `id` and `error`: its name, its type, and how a statement fills it.
type Field = (&'static str, Kind, fn(&Statement) -> Cell<'static>);

const FIELDS: [Field; 26] = [
    ("sentence", Kind::Integer, |row| row.sentence.into()),
    ("statement", Kind::Integer, |row| row.statement.into()),
    ("agent", Kind::Text, |row| row.agent.clone().into()),
    ("patient", Kind::Text, |row| row.patient.clone().into()),
    ("recipient", Kind::Text, |row| row.recipient.clone().into()),
    ("agent_key", Kind::Text, |row| row.agent_key.clone().into()),
    ("patient_key", Kind::Text, |row| {
        row.patient_key.clone().into()
    }),
    ("recipient_key", Kind::Text, |row| {
        row.recipient_key.clone().into()
    }),
    ("verb", Kind::Text, |row| row.verb.clone().into()),
    ("roleset", Kind::Text, |row| row.roleset.clone().into()),
    ("kind", Kind::Text, |row| row.kind.name().into()),
    ("attribute", Kind::Text, |row| row.attribute.clone().into()),
    ("time", Kind::Text, |row| row.time.clone().into()),
    ("place", Kind::Text, |row| row.place.clone().into()),
    ("manner", Kind::Text, |row| row.manner.clone().into()),
    ("cause", Kind::Text, |row| row.cause.clone().into()),
    ("purpose", Kind::Text, |row| row.purpose.clone().into()),
    ("negated", Kind::Boolean, |row| row.negated.into()),
    ("modality", Kind::Text, |row| row.modality.into()),
    ("status", Kind::Text, |row| row.status.as_str().into()),
    ("reported_by", Kind::Text, |row| {
        row.reported_by.clone().into()
    }),
    ("parent", Kind::Integer, |row| row.parent.into()),
    ("confidence", Kind::Float, |row| row.confidence.into()),
    ("start", Kind::Integer, |row| row.start.into()),
    ("end", Kind::Integer, |row| row.end.into()),
    ("text", Kind::Text, |row| row.text.to_string().into()),
];

/// The columns of [`statement_rows`], given the type of the records' ids.
pub fn statement_columns(id: Kind) -> Vec<Column> {
    let fields = FIELDS.map(|(name, kind, _)| Column::new(name, kind));
    let (id, error) = (Column::new("id", id), Column::new("error", Kind::Text));
    [id].into_iter().chain(fields).chain([error]).collect()
}

/// A row for each statement, or one with the `error` of a record that could not be read.
pub fn statement_rows<'a>(
    record: &'a Record,
    options: &'a StatementOptions,
) -> impl Iterator<Item = Vec<Cell<'a>>> {
    let row = |statement: Option<Statement>, error: Option<&'a str>| {
        let fields = FIELDS.map(|(.., cell)| statement.as_ref().map_or(Cell::Null, cell));
        let id = [Cell::id(record.id_json())];
        id.into_iter().chain(fields).chain([error.into()]).collect()
    };
    let error = record
        .document()
        .err()
        .map(|problem| row(None, Some(problem.message())));
    each_statement(record, options)
        .map(move |statement| row(Some(statement), None))
        .chain(error)
}
