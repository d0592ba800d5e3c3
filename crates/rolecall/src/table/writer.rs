//! Rows as bytes. Each row is written by itself, so any thread can render it, and a resumed run
//! can append to what is there.

use std::borrow::Cow;
use std::io::{self, BufRead, Write};

use serde::Serializer;

use super::{Cell, Column};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    Csv,
    Tsv,
    Jsonl,
    /// It cannot be appended to, so rows are written as JSON arrays for [`Table::pack`].
    Parquet,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub format: TableFormat,
    pub columns: Vec<Column>,
}

impl Table {
    /// What comes before the first row.
    pub fn header(&self) -> String {
        let names = self.columns.iter().map(|column| Cell::from(&*column.name));
        match self.format {
            TableFormat::Csv | TableFormat::Tsv => {
                String::from_utf8_lossy(&self.delimited(names).unwrap_or_default()).into()
            }
            TableFormat::Jsonl | TableFormat::Parquet => String::new(),
        }
    }

    /// Takes a cell for each column.
    pub fn write_row<'a>(
        &self,
        cells: impl IntoIterator<Item = Cell<'a>>,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        let mut json = serde_json::Serializer::new(&mut *output);
        match self.format {
            TableFormat::Csv | TableFormat::Tsv => {
                return output.write_all(&self.delimited(cells)?);
            }
            TableFormat::Jsonl => {
                json.collect_map(self.columns.iter().map(|column| &column.name).zip(cells))?
            }
            TableFormat::Parquet => json.collect_seq(cells)?,
        }
        output.write_all(b"\n")
    }

    fn delimited<'a>(&self, cells: impl IntoIterator<Item = Cell<'a>>) -> io::Result<Vec<u8>> {
        let is_tsv = self.format == TableFormat::Tsv;
        let mut writer = csv::WriterBuilder::new()
            .delimiter(if is_tsv { b'\t' } else { b',' })
            .buffer_capacity(512)
            .from_writer(Vec::new());
        for cell in cells {
            writer.write_field(cell.for_spreadsheet().as_bytes())?;
        }
        writer.write_record(None::<&[u8]>)?;
        writer.into_inner().map_err(|error| error.into_error())
    }

    /// Makes the file from all that [`write_row`](Self::write_row) wrote, in constant memory.
    pub fn pack(&self, mut rows: impl BufRead, mut output: impl Write + Send) -> io::Result<()> {
        match self.format {
            #[cfg(feature = "parquet")]
            TableFormat::Parquet => super::parquet::pack(&self.columns, rows, output),
            #[cfg(not(feature = "parquet"))]
            TableFormat::Parquet => Err(super::missing_feature("parquet")),
            _ => io::copy(&mut rows, &mut output).map(drop),
        }
    }

    /// A whole table, in memory.
    pub fn write_all<'a>(
        &self,
        rows: impl IntoIterator<Item: IntoIterator<Item = Cell<'a>>>,
    ) -> io::Result<Vec<u8>> {
        let (mut written, mut file) = (self.header().into_bytes(), Vec::new());
        for row in rows {
            self.write_row(row, &mut written)?;
        }
        self.pack(&written[..], &mut file)?;
        Ok(file)
    }
}

impl Cell<'_> {
    /// A spreadsheet takes a cell with a leading apostrophe as text, not as a formula.
    fn for_spreadsheet(&self) -> Cow<'_, str> {
        let text = self.text();
        // Every cell of a CSV input is a string, and its numbers must come back as numbers.
        let is_number =
            || !matches!(self, Self::Text(_)) && text.parse::<f64>().is_ok_and(f64::is_finite);
        if is_formula(&text) && !is_number() {
            format!("'{text}").into()
        } else {
            text
        }
    }

    /// Takes off the apostrophe that keeps a text from being a formula.
    pub(crate) fn unguard(&mut self) {
        if let Self::Text(text) = self
            && text.strip_prefix('\'').is_some_and(is_formula)
        {
            text.to_mut().remove(0);
        }
    }
}

fn is_formula(text: &str) -> bool {
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@'])
}
