//! Columns that mark spans with brackets: `(ARG0*`, `*`, `*)`.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;

use super::table::{Table, known, unwritable};
use crate::error::quote;
use crate::tree::MAX_DEPTH;
use crate::{Error, Frame, Span};

/// Splits `(A(B*))` into the labels that it opens and the number of brackets that it closes.
pub(crate) fn split_cell(cell: &str) -> Option<(impl Iterator<Item = &str>, usize)> {
    let unclosed = cell.trim_end_matches(')');
    let opening = unclosed.strip_suffix('*')?;
    let mut labels = opening.split('(');
    let well_formed = labels.next() == Some("")
        && labels
            .clone()
            .all(|label| !label.is_empty() && !label.contains(')'));
    well_formed.then_some((labels, cell.len() - unclosed.len()))
}

pub(crate) fn is_cell(cell: &str) -> bool {
    split_cell(cell).is_some()
}

/// Gives each frame the spans of its column. Those are the table's `columns`, in order.
pub(crate) fn read_columns(
    table: &Table,
    columns: std::ops::Range<usize>,
    frames: &mut [Frame],
) -> Result<(), Error> {
    // Some writers give a sentence without predicates one empty column.
    let filler = |cell| matches!(cell, "*" | "-" | "_");
    if frames.is_empty() && columns.len() == 1 && table.column(columns.start).all(filler) {
        return Ok(());
    }
    if frames.len() != columns.len() {
        let message = format!(
            "the sentence has {} predicates but {} argument columns; each predicate needs one",
            frames.len(),
            columns.len()
        );
        return Err(Error::malformed(table.line(0), message));
    }
    for (frame, column) in frames.iter_mut().zip(columns) {
        frame.spans = read_column(table, column)?;
    }
    Ok(())
}

/// The spans of one column by their start, outer ones first.
pub(crate) fn read_column(table: &Table, column: usize) -> Result<Vec<Span>, Error> {
    let fail = |row, message: String| {
        Error::malformed(table.line(row), format!("column {}: {message}", column + 1))
    };
    let mut spans = Vec::new();
    let mut open = Vec::new();
    for (row, cell) in table.column(column).enumerate() {
        let Some((roles, closed)) = split_cell(cell) else {
            let message = format!(
                "expected a cell like (ARG0*, * or *), found {}",
                quote(cell)
            );
            return Err(fail(row, message));
        };
        for role in roles {
            if open.len() >= MAX_DEPTH {
                return Err(fail(
                    row,
                    format!("brackets are nested deeper than the limit of {MAX_DEPTH}"),
                ));
            }
            open.push(spans.len());
            spans.push(Span::new(role, row, row));
        }
        for _ in 0..closed {
            let Some(index) = open.pop() else {
                return Err(fail(
                    row,
                    "unbalanced brackets: this \")\" closes nothing".into(),
                ));
            };
            spans[index].end = row + 1;
        }
    }
    match open.pop().map(|index| &spans[index]) {
        Some(Span { role, start, .. }) => {
            let message = format!("unbalanced brackets: {} is never closed", quote(role));
            Err(fail(*start, message))
        }
        None => Ok(spans),
    }
}

/// The cells of one frame that are more than a star, by their rows. A long run-on sentence has
/// thousands of frames and words, and nearly all their cells are stars.
pub(crate) struct Column(BTreeMap<usize, String>);

impl Column {
    pub fn cell(&self, row: usize) -> Cow<'_, str> {
        self.0.get(&row).map_or("*", String::as_str).into()
    }
}

/// One column for each frame.
pub(crate) fn write_columns(frames_by_word: &[Option<&Frame>]) -> io::Result<Vec<Column>> {
    let frames = frames_by_word.iter().flatten();
    frames
        .map(|frame| write_column(&frame.spans, frames_by_word.len()))
        .collect()
}

fn write_column(spans: &[Span], height: usize) -> io::Result<Column> {
    let mut spans: Vec<&Span> = spans.iter().collect();
    spans.sort_by_key(|span| (span.start, Reverse(span.end)));
    let mut cells = BTreeMap::new();
    let mut open: Vec<&Span> = Vec::new();
    for span in spans {
        let Span { role, start, end } = span;
        check_span(span, height)?;
        while open.pop_if(|outer| outer.end <= *start).is_some() {}
        if let Some(outer) = open.last().filter(|outer| outer.end < *end) {
            return Err(unwritable(format!(
                "{role} at {start}..{end} crosses {}",
                outer.role
            )));
        }
        open.push(span);
        let first = cells.entry(*start).or_insert_with(|| String::from("*"));
        let star = first.trim_end_matches(')').len() - 1;
        first.insert_str(star, &format!("({role}"));
        cells.entry(end - 1).or_insert_with(|| "*".into()).push(')');
    }
    Ok(Column(cells))
}

/// Checks that a span lies in a sentence of this length, and that its role fits in a cell.
pub(crate) fn check_span(span: &Span, length: usize) -> io::Result<()> {
    let Span { role, start, end } = span;
    if start >= end || *end > length {
        return Err(unwritable(format!(
            "{role} at {start}..{end} is not a span of the sentence"
        )));
    }
    if known(role).is_empty() || role.contains(|c: char| c.is_whitespace() || "()|".contains(c)) {
        let role = quote(role);
        return Err(unwritable(format!(
            "the role {role} is empty, or has a space, bar or bracket"
        )));
    }
    Ok(())
}
