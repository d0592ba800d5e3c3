//! Writes a Parquet file from rows that are JSON arrays, a row group at a time.

use std::io::{self, BufRead, Write};

use parquet::basic::Compression;
use parquet::column::writer::{ColumnWriter, ColumnWriterImpl};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use serde_json::value::RawValue;

use super::{schema, values};
use crate::table::{Cell, Column, Kind};

/// The JSON of one row group, which bounds memory: about 50,000 statements.
const GROUP_BYTES: usize = 16 << 20;

pub(in crate::table) fn pack(
    columns: &[Column],
    rows: impl BufRead,
    output: impl Write + Send,
) -> io::Result<()> {
    // A closed pipe or a full disk must stay what it is.
    write_file(columns, rows, output).map_err(|error| match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |it| *it),
        other => io::Error::other(other),
    })
}

fn write_file(columns: &[Column], mut rows: impl BufRead, output: impl Write + Send) -> Result<()> {
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
    let schema = schema::schema(columns)?;
    let mut file = SerializedFileWriter::new(output, schema.into(), properties.build().into())?;
    loop {
        let mut text = String::new();
        while text.len() < GROUP_BYTES && rows.read_line(&mut text)? > 0 {}
        if text.is_empty() {
            return file.close().map(drop);
        }
        let rows = serde_json::Deserializer::from_str(&text).into_iter::<Vec<&RawValue>>();
        let rows: Vec<_> = rows.collect::<Result<_, _>>().map_err(io::Error::from)?;
        let mut group = file.next_row_group()?;
        for (index, column) in columns.iter().enumerate() {
            let values = rows
                .iter()
                .map(|row| row.get(index).map_or("null", |it| it.get()));
            if let Some(mut writer) = group.next_column()? {
                write_column(writer.untyped(), &column.kind, values)?;
                writer.close()?;
            }
        }
        group.close()?;
    }
}

fn write_column<'a>(
    writer: &mut ColumnWriter,
    kind: &Kind,
    rows: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let (kind, is_list) = match kind {
        Kind::List(item) => (&**item, true),
        _ => (kind, false),
    };
    let integer = |text: &str| values::integer(text, kind);
    // Unsigned integers are stored by their bits, so the casts wrap.
    match writer {
        ColumnWriter::BoolColumnWriter(it) => write(it, rows, is_list, |text| text.parse().ok()),
        ColumnWriter::FloatColumnWriter(it) => write(it, rows, is_list, |text| text.parse().ok()),
        ColumnWriter::DoubleColumnWriter(it) => write(it, rows, is_list, |text| text.parse().ok()),
        ColumnWriter::Int32ColumnWriter(it) => {
            write(it, rows, is_list, |text| Some(integer(text)? as i32))
        }
        ColumnWriter::Int64ColumnWriter(it) => {
            write(it, rows, is_list, |text| Some(integer(text)? as i64))
        }
        ColumnWriter::FixedLenByteArrayColumnWriter(it) => write(it, rows, is_list, |text| {
            Some(integer(text)?.to_be_bytes().to_vec().into())
        }),
        ColumnWriter::ByteArrayColumnWriter(it) => {
            write(it, rows, is_list, |text| Some(ByteArray::from(text)))
        }
        ColumnWriter::Int96ColumnWriter(_) => Err(ParquetError::NYI("INT96".into())),
    }
}

/// A value's definition level counts the optional and repeated fields above it that are there:
/// for a list, 1 is an empty one, 2 a null item and 3 an item.
fn write<'a, T: DataType>(
    writer: &mut ColumnWriterImpl<T>,
    rows: impl Iterator<Item = &'a str>,
    is_list: bool,
    parse: impl Fn(&str) -> Option<T::T>,
) -> Result<()> {
    let (mut values, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
    let mut push = |json: &str, level_if_null: i16, is_later_item: bool| {
        let value = (json != "null")
            .then(|| parse(&Cell::json(json).text()))
            .flatten();
        definitions.push(level_if_null + i16::from(value.is_some()));
        repetitions.push(i16::from(is_later_item));
        values.extend(value);
    };
    for json in rows {
        if !is_list {
            push(json, 0, false);
            continue;
        }
        match serde_json::from_str::<Vec<&RawValue>>(json).as_deref() {
            Err(_) => push("null", 0, false),
            Ok([]) => push("null", 1, false),
            Ok(items) => (0..)
                .zip(items)
                .for_each(|(at, item)| push(item.get(), 2, at > 0)),
        }
    }
    let repetitions = is_list.then_some(&repetitions[..]);
    writer
        .write_batch(&values, Some(&definitions), repetitions)
        .map(drop)
}
