//! JSON objects as the rows of a table.

use std::collections::{HashMap, VecDeque};
use std::io;

use super::{Opened, RowSource, TableRow};
use crate::Problem;
use crate::input::limits::MAX_RECORD_BYTES;
use crate::read::json::Values;
use crate::read::source::{Passage, Source};
use crate::table::object::Object;
use crate::table::{Cell, Survey};

/// The columns are the keys of the objects in this much of the file.
const SURVEYED_BYTES: usize = 16 << 20;

struct Objects {
    surveyed: VecDeque<Passage>,
    values: Values,
    /// Of the columns that matter.
    positions: HashMap<String, usize>,
    width: usize,
}

pub(super) fn open(source: Source) -> io::Result<Opened> {
    let mut values = Values::new(source, MAX_RECORD_BYTES);
    let (mut surveyed, mut survey, mut bytes) = (VecDeque::new(), Survey::default(), 0);
    while bytes < SURVEYED_BYTES
        && let Some(value) = values.next().transpose()?
    {
        survey.note("null", Some(&value.text));
        bytes += value.text.len() + size_of::<Passage>();
        surveyed.push_back(value);
    }
    let columns = survey.carried().columns.clone();
    let objects = Objects {
        surveyed,
        values,
        positions: columns
            .iter()
            .map(|column| column.name.clone())
            .zip(0..)
            .collect(),
        width: columns.len(),
    };
    Ok((columns, Box::new(objects)))
}

impl RowSource for Objects {
    fn next_row(&mut self) -> io::Result<Option<TableRow>> {
        let next = self
            .surveyed
            .pop_front()
            .map(Ok)
            .or_else(|| self.values.next());
        let Some(value) = next.transpose()? else {
            return Ok(None);
        };
        let mut row = TableRow {
            line: value.line,
            cells: vec![Cell::Null; self.width],
            ..TableRow::default()
        };
        match serde_json::from_str::<Object>(&value.text) {
            Ok(object) => {
                for (key, json) in object.entries().filter(|(_, json)| json.get() != "null") {
                    if let Some(&position) = self.positions.get(key) {
                        row.cells[position] = Cell::Json(json.get().to_owned().into());
                    }
                }
            }
            Err(_) => row.fault = Some(Problem::new("invalid_json", "this is not a JSON object")),
        }
        Ok(Some(row))
    }

    fn select(&mut self, columns: &[usize]) {
        self.positions
            .retain(|_, position| columns.contains(position));
    }
}
