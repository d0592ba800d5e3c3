//! A table with a text column: each row is an input, and its other cells come back as `meta`.

use std::collections::{HashMap, HashSet};
use std::io;

use super::delimited::ragged_row;
use super::header::columns_called;
use super::{TableRow, TableRows};
use crate::input::Content;
use crate::read::{InputFormat, ReadOptions, refusal};
use crate::table::object::object;
use crate::table::{Carried, Cell, Column, Kind};
use crate::{Input, Problem, Result};

pub(in crate::read) struct TableInputs {
    table: TableRows,
    text: usize,
    /// Whether a null text is missing, rather than the empty cell of a sheet.
    has_nulls: bool,
    id: Option<usize>,
    /// The other columns, each with its position.
    others: Vec<(usize, Column)>,
}

impl ReadOptions {
    /// What the text column may be called, the likelier name first.
    pub(in crate::read) fn text_names(&self) -> Vec<&str> {
        let named = self.keys.text.as_deref();
        named.map_or(vec!["text", "sentence"], |name| vec![name])
    }
}

impl TableInputs {
    /// Fails with a message that names the flag to use if the text column is not clear.
    pub fn new(table: TableRows, format: InputFormat, options: &ReadOptions) -> Result<Self> {
        let (names, wanted) = (table.names(), options.text_names());
        let refused = |cause: String| Err(refusal(&table.path, cause));
        let mut called = wanted.iter().map(|name| columns_called(&names, name));
        let is_alone = names.len() == 1 && options.no_header && options.keys.text.is_none();
        let text = match called.find(|columns| !columns.is_empty()).as_deref() {
            Some(&[text]) => text,
            Some(&[first, ..]) => {
                let name = names[first];
                return refused(format!(
                    "several columns are called {name:?}; rename all but one"
                ));
            }
            _ if is_alone || names.is_empty() => 0,
            _ => {
                return refused(format!(
                    "no column is called {:?}; {}. Name the text column with --field, \
                     or number it with --no-header --field N if the file has no header",
                    wanted[0],
                    table.listing()
                ));
            }
        };
        let id = table.column(options.keys.id.as_deref().unwrap_or("id"));
        if let (Some(name), None, [_, ..]) = (&options.keys.id, id, &names[..]) {
            let listing = table.listing();
            return refused(format!(
                "no column is called {name:?}, as --id-field says; {listing}"
            ));
        }
        let others = table.columns.iter().cloned().enumerate();
        let others = others.filter(|(position, _)| *position != text && Some(*position) != id);
        let mut others = Vec::from_iter(others);
        number_repeated_names(&mut others);
        Ok(Self {
            table,
            text,
            has_nulls: format == InputFormat::Parquet,
            id,
            others,
        })
    }

    pub fn rows(&self) -> Option<u64> {
        self.table.rows.count()
    }

    pub fn hint(&self) -> Option<String> {
        self.table.rows.hint()
    }

    pub fn carried(&self) -> Carried {
        // Neither a sheet's empty margin nor a delimiter at the end of each line is a column.
        let all = &self.table.columns;
        let last_named = all.iter().rposition(|column| !column.name.is_empty());
        let others = self.others.iter().filter(|&&(position, _)| {
            let Column { name, kind } = &all[position];
            !name.is_empty() || (*kind != Kind::Empty && Some(position) < last_named)
        });
        Carried {
            id: self
                .id
                .map_or(Kind::Integer, |id| self.table.columns[id].kind.clone()),
            columns: others.map(|(_, column)| column.clone()).collect(),
        }
    }

    fn input(&self, row: TableRow) -> Input {
        let content = match (row.fault, row.cells.get(self.text)) {
            (Some(fault), _) => Err(fault),
            (_, None) => Err(ragged_row(row.cells.len(), self.table.columns.len())),
            (_, Some(Cell::Null)) if self.has_nulls => {
                Err(Problem::new("missing_text", "the row has no text"))
            }
            (_, Some(text)) => Ok(Content::Text(text.text().into())),
        };
        let mut input = Input::new(content);
        if let Some(id) = self
            .id
            .and_then(|id| row.cells.get(id))
            .filter(|id| !id.text().is_empty())
        {
            input = input.with_id(id);
        }
        let others = self.others.iter().filter_map(|(position, column)| {
            let cell = row.cells.get(*position)?;
            let is_filler = self.table.columns[*position].name.is_empty() && cell.is_empty();
            (!is_filler).then_some((column.name.as_str(), cell))
        });
        input.header.meta = object(others);
        input.header.line = row.line;
        input.warnings = row.warnings;
        input
    }
}

/// A second `note` becomes `note_2`, since an object has room for one key of a name.
fn number_repeated_names(columns: &mut [(usize, Column)]) {
    let mut taken = HashSet::new();
    let mut count = HashMap::new();
    for (_, column) in columns {
        let (stem, count) = (
            column.name.clone(),
            count.entry(column.name.clone()).or_insert(1),
        );
        while !taken.insert(column.name.clone()) {
            *count += 1;
            column.name = format!("{stem}_{count}");
        }
    }
}

impl Iterator for TableInputs {
    type Item = io::Result<Input>;

    fn next(&mut self) -> Option<Self::Item> {
        let row = self.table.rows.next_row().transpose()?;
        Some(row.map(|row| self.input(row)))
    }
}
