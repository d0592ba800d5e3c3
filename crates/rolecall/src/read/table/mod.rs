//! Tables of every format, as columns and a stream of rows.

mod delimited;
pub(crate) mod header;
pub(super) mod inputs;
mod objects;
#[cfg(feature = "parquet")]
mod parquet;
mod rows;
#[cfg(test)]
mod tests;
#[cfg(feature = "xlsx")]
mod xlsx;
#[cfg(feature = "xlsx")]
mod xlsx_cells;

use std::io;
use std::path::{Path, PathBuf};

use super::contents::Contents;
use super::{InputFormat, ReadOptions};
use crate::table::{self, Cell, Column};
use crate::{Error, Problem, Result};

#[derive(Debug, Default)]
pub struct TableRow {
    /// Its first line, or its number in a sheet or a Parquet file, from 1.
    pub line: usize,
    pub cells: Vec<Cell<'static>>,
    /// Why its cells are not those of the columns.
    fault: Option<Problem>,
    warnings: Vec<Problem>,
}

/// The rows of one format, after the header.
trait RowSource: Send {
    fn next_row(&mut self) -> io::Result<Option<TableRow>>;

    /// Says which columns will be looked at.
    fn select(&mut self, _columns: &[usize]) {}

    /// How many there are in all, where bytes do not measure progress.
    fn count(&self) -> Option<u64> {
        None
    }

    /// A choice that was made in reading it, which the user may want to make otherwise.
    fn hint(&self) -> Option<String> {
        None
    }
}

type Opened = (Vec<Column>, Box<dyn RowSource>);

/// As an iterator, it gives a cell for each column, and fails at a row that has too many.
pub struct TableRows {
    path: PathBuf,
    columns: Vec<Column>,
    rows: Box<dyn RowSource>,
}

/// Opens a CSV, TSV, JSON, Parquet or xlsx file; `-` is standard input. The header is the row that
/// has one of the `wanted` names or, if there are none, the first with several cells. If no row is
/// such, the columns are those of the likeliest, and an empty file has none.
pub fn read_table(path: &Path, wanted: &[&str], options: &ReadOptions) -> Result<TableRows> {
    TableRows::open(Contents::of_path(path, options)?, path, wanted, options)
}

impl TableRows {
    pub(super) fn open(
        contents: Contents,
        path: &Path,
        wanted: &[&str],
        options: &ReadOptions,
    ) -> Result<Self> {
        let opened = match contents {
            Contents::Text(InputFormat::Jsonl, source) => objects::open(source),
            Contents::Text(_, source) => delimited::open(source, wanted, options),
            #[cfg(feature = "parquet")]
            Contents::Binary(InputFormat::Parquet, file) => parquet::open(file),
            #[cfg(not(feature = "parquet"))]
            Contents::Binary(InputFormat::Parquet, _) => Err(table::missing_feature("parquet")),
            #[cfg(feature = "xlsx")]
            Contents::Binary(_, file) => xlsx::open(file, wanted, options),
            #[cfg(not(feature = "xlsx"))]
            Contents::Binary(_, _file) => Err(table::missing_feature("xlsx")),
        };
        let (columns, rows) = opened.map_err(Error::io(path))?;
        let path = path.to_owned();
        Ok(Self {
            path,
            columns,
            rows,
        })
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn names(&self) -> Vec<&str> {
        self.columns.iter().map(|column| &*column.name).collect()
    }

    /// The column of this name: exactly so if there is one, or else in any case.
    pub fn column(&self, name: &str) -> Option<usize> {
        header::columns_called(&self.names(), name).first().copied()
    }

    /// `the columns are "a", "b"`
    pub fn listing(&self) -> String {
        let hint = self
            .rows
            .hint()
            .map(|hint| format!(" ({hint})"))
            .unwrap_or_default();
        format!("the columns are {}{hint}", table::listing(self.names()))
    }

    /// Before the first row, says that only these columns matter. The others may then be null.
    pub fn select(&mut self, columns: &[usize]) {
        self.rows.select(columns);
    }
}

impl Iterator for TableRows {
    type Item = Result<TableRow>;

    fn next(&mut self) -> Option<Self::Item> {
        let row = self.rows.next_row().map_err(Error::io(&self.path));
        Some(row.transpose()?.and_then(|mut row| {
            if let Some(fault) = &row.fault {
                let (path, line) = (self.path.display(), row.line);
                return Err(Error::Input(format!("{path}, line {line}: {fault}")));
            }
            row.cells.resize(self.columns.len(), Cell::Null);
            row.cells.iter_mut().for_each(Cell::unguard);
            Ok(row)
        }))
    }
}
