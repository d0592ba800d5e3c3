//! The input's own columns, on their way to a table of results.

use std::collections::{HashMap, HashSet};

use super::object::Object;
use super::{Cell, Column, Kind, MAX_COLUMNS};

/// The type of the input's ids, and its columns other than the text and the id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Carried {
    pub id: Kind,
    pub columns: Vec<Column>,
}

impl Carried {
    /// Of inputs that have only their positions for ids.
    pub fn positions() -> Self {
        Self {
            id: Kind::Integer,
            columns: Vec::new(),
        }
    }

    /// A table's `own` columns, and then these. One whose name is taken, in any case, gets the
    /// prefix `meta_`.
    pub fn columns_after(&self, own: &[Column]) -> Vec<Column> {
        let names = |columns: &[Column]| -> HashSet<String> {
            HashSet::from_iter(columns.iter().map(|column| column.name.to_lowercase()))
        };
        let (ours, theirs) = (names(own), names(&self.columns));
        let renamed = self.columns.iter().cloned().map(|mut column| {
            let mut is_taken = ours.contains(&column.name.to_lowercase());
            while is_taken {
                column.name.insert_str(0, "meta_");
                let name = column.name.to_lowercase();
                is_taken = ours.contains(&name) || theirs.contains(&name);
            }
            column
        });
        own.iter().cloned().chain(renamed).collect()
    }

    /// A cell for each column, from a record's `meta`.
    pub fn cells<'a>(&self, meta: Option<&'a str>) -> Vec<Cell<'a>> {
        let meta = Object::of(meta.filter(|_| !self.columns.is_empty()));
        let values: HashMap<_, _> = meta.entries().collect();
        let cell = |column: &Column| match values.get(column.name.as_str()) {
            Some(value) => Cell::json(value.get()),
            None => Cell::Null,
        };
        self.columns.iter().map(cell).collect()
    }
}

/// Works out the [`Carried`] columns of some inputs, in the order in which they first appear.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    carried: Carried,
    positions: HashMap<String, usize>,
}

impl Survey {
    /// Takes in the columns that a file declares.
    pub fn declare(&mut self, declared: &Carried) {
        self.carried.id = self.carried.id.widened(&declared.id);
        for column in &declared.columns {
            self.widen(&column.name, &column.kind);
        }
    }

    /// Takes in one record, by the JSON of its id and its `meta`.
    pub fn note(&mut self, id: &str, meta: Option<&str>) {
        self.carried.id = self.carried.id.widened(&Cell::json(id).kind());
        for (name, value) in Object::of(meta).entries() {
            self.widen(name, &Cell::json(value.get()).kind());
        }
    }

    fn widen(&mut self, name: &str, kind: &Kind) {
        let columns = &mut self.carried.columns;
        if let Some(&position) = self.positions.get(name) {
            columns[position].kind = columns[position].kind.widened(kind);
        } else if columns.len() < MAX_COLUMNS {
            self.positions.insert(name.into(), columns.len());
            columns.push(Column::new(name, kind.clone()));
        }
    }

    /// The first key of a record that has no column here or, if types count, none of its type.
    pub fn misfit(&self, id: &str, meta: Option<&str>, typed: bool) -> Option<String> {
        let holds = |kind: &Kind, json: &str| {
            !typed || *kind == Kind::Empty || kind.widened(&Cell::json(json).kind()) == *kind
        };
        if !holds(&self.carried.id, id) {
            return Some("id".into());
        }
        let fits = |name: &str, json: &str| match self.positions.get(name) {
            Some(&position) => holds(&self.carried.columns[position].kind, json),
            None => json == "null",
        };
        let meta = Object::of(meta);
        let (name, _) = meta
            .entries()
            .find(|(name, json)| !fits(name, json.get()))?;
        Some(name.into())
    }

    pub fn carried(&self) -> &Carried {
        &self.carried
    }
}
