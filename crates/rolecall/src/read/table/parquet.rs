//! The rows of a Parquet file, a row group at a time.

use std::fs::File;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::reader::RowIter;
use parquet::schema::types::{Type, TypePtr};

use super::{Opened, RowSource, TableRow};
use crate::table::parquet::{cell_of, kind_of};
use crate::table::{Cell, Column, Kind};

struct Parquet {
    /// Until the first row is asked for.
    file: Option<Box<dyn FileReader>>,
    rows: Option<RowIter<'static>>,
    fields: Vec<(TypePtr, Kind)>,
    /// The positions of the columns that are decoded.
    selected: Vec<usize>,
    line: usize,
    count: u64,
}

/// The crate panics at some damage, and at types that it does not know.
fn guarded<T>(read: impl FnOnce() -> parquet::errors::Result<T>) -> io::Result<T> {
    let cause = match catch_unwind(AssertUnwindSafe(read)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "it is damaged, or has a column of an unknown type".into(),
    };
    let message = format!("this cannot be read as a Parquet file: {cause}");
    Err(io::Error::new(io::ErrorKind::InvalidData, message))
}

pub(super) fn open(file: File) -> io::Result<Opened> {
    let file = guarded(|| SerializedFileReader::new(file))?;
    let metadata = file.metadata().file_metadata();
    let fields = metadata.schema().get_fields().iter();
    let fields = Vec::from_iter(fields.map(|field| (field.clone(), kind_of(field))));
    let columns = fields
        .iter()
        .map(|(field, kind)| Column::new(field.name(), kind.clone()));
    let columns = columns.collect();
    let table = Parquet {
        count: metadata.num_rows().try_into().unwrap_or(0),
        selected: (0..fields.len()).collect(),
        fields,
        file: Some(Box::new(file)),
        rows: None,
        line: 0,
    };
    Ok((columns, Box::new(table)))
}

impl Parquet {
    fn read_row(&mut self) -> parquet::errors::Result<Option<TableRow>> {
        if let Some(file) = self.file.take() {
            let fields = self
                .selected
                .iter()
                .map(|&position| self.fields[position].0.clone());
            let root = Type::group_type_builder(file.metadata().file_metadata().schema().name())
                .with_fields(fields.collect())
                .build()?;
            self.rows = Some(RowIter::from_file_into(file).project(Some(root))?);
        }
        let Some(row) = self.rows.as_mut().and_then(Iterator::next).transpose()? else {
            return Ok(None);
        };
        let mut cells = vec![Cell::Null; self.fields.len()];
        for (&position, (_, field)) in self.selected.iter().zip(row.into_columns()) {
            cells[position] = cell_of(field, &self.fields[position].1);
        }
        self.line += 1;
        Ok(Some(TableRow {
            line: self.line,
            cells,
            ..TableRow::default()
        }))
    }
}

impl RowSource for Parquet {
    fn next_row(&mut self) -> io::Result<Option<TableRow>> {
        guarded(|| self.read_row()).inspect_err(|_| self.rows = None)
    }

    fn select(&mut self, columns: &[usize]) {
        if self.file.is_some() {
            self.selected.retain(|position| columns.contains(position));
        }
    }

    fn count(&self) -> Option<u64> {
        Some(self.count)
    }
}
