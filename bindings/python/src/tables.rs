//! The rows of statements and of arguments. Python adds the id and the input's own columns, whose
//! types JSON would lose.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use rolecall::internal::{self, ArgumentTable, Carried, Cell, Column, ColumnKind, TableFormat};
use rolecall::{Record, StatementOptions};
use serde_json::json;

use crate::errors::{InputError, exception};
use crate::settings::parse;

#[derive(IntoPyObject)]
enum Value {
    Boolean(bool),
    Integer(i64),
    Float(f64),
    Text(String),
}

/// The cells after the id.
type Row = Vec<Option<Value>>;

/// The names and types of the columns after the id.
type Columns = Vec<(String, &'static str)>;

/// Makes statements with some options.
#[pyclass(frozen, module = "rolecall._native")]
pub struct Statements(StatementOptions);

#[pymethods]
impl Statements {
    #[new]
    fn new(options: &str) -> PyResult<Self> {
        parse(options).map(Self)
    }

    #[classattr]
    fn columns() -> Columns {
        columns(&internal::statement_columns(ColumnKind::Empty))
    }

    fn rows(&self, py: Python, record: &str) -> PyResult<Vec<Row>> {
        py.detach(|| {
            let record = read(record)?;
            let rows = internal::statement_rows(&record, &self.0).map(row);
            Ok(rows.collect())
        })
    }
}

/// The table of `label`, with a row for each argument.
#[pyclass(frozen, module = "rolecall._native")]
pub struct Arguments(ArgumentTable);

#[pymethods]
impl Arguments {
    /// `keep` chooses among the optional columns and those of the `input`.
    #[new]
    fn new(described: bool, keep: Vec<String>, input: Vec<String>) -> PyResult<Self> {
        let table = ArgumentTable::new(TableFormat::Jsonl, described, &keep, carried(input));
        table.map(Self).map_err(exception)
    }

    #[getter]
    fn columns(&self) -> Columns {
        columns(&self.0.table.columns)
    }

    fn rows(&self, py: Python, record: &str) -> PyResult<Vec<Row>> {
        py.detach(|| Ok(self.0.rows(&read(record)?).map(row).collect()))
    }
}

/// What the `input`'s columns are called in a table that has its `own` before them.
#[pyfunction]
pub fn carried_names(input: Vec<String>, own: Vec<String>) -> Vec<String> {
    let own = carried(own).columns;
    let all = carried(input).columns_after(&own).into_iter();
    all.skip(own.len()).map(|column| column.name).collect()
}

#[pyfunction]
pub fn read_aliases(path: PathBuf) -> PyResult<BTreeMap<String, String>> {
    internal::read_aliases(&path).map_err(exception)
}

/// A damaged record becomes an error record, so that it has a row.
fn read(json: &str) -> PyResult<Record> {
    internal::read_record(json)
        .or_else(|cause| internal::read_record(&json!({ "error": cause }).to_string()))
        .map_err(InputError::new_err)
}

fn carried(names: Vec<String>) -> Carried {
    let column = |name| Column::new(name, ColumnKind::Empty);
    Carried {
        columns: names.into_iter().map(column).collect(),
        ..Carried::default()
    }
}

fn columns(columns: &[Column]) -> Columns {
    let kind = |column: &Column| match column.kind {
        ColumnKind::Boolean => "boolean",
        ColumnKind::Integer => "integer",
        ColumnKind::Float => "float",
        _ => "text",
    };
    let named = |column: &Column| (column.name.clone(), kind(column));
    columns.iter().skip(1).map(named).collect()
}

fn row(cells: Vec<Cell>) -> Row {
    let value = |cell| match cell {
        Cell::Null => None,
        Cell::Boolean(value) => Some(Value::Boolean(value)),
        Cell::Integer(number) => Some(Value::Integer(number)),
        Cell::Float(number) => Some(Value::Float(number)),
        Cell::Text(text) | Cell::Json(text) => Some(Value::Text(text.into_owned())),
    };
    cells.into_iter().skip(1).map(value).collect()
}
