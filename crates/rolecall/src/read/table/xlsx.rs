//! The rows of one sheet of an Excel workbook. Its cells have types of their own, so the sheet is
//! read whole before the columns' types are known.

use std::fs::File;
use std::io::{self, BufReader};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use chrono::NaiveTime;

use super::header::{self, MAX_TITLE_ROWS, Search, Verdict};
use super::{NoRows, Opened, RowSource, TableRow};
use crate::read::ReadOptions;
use crate::table::{Cell, Column, Kind, MAX_COLUMNS, listing};

/// What a sheet's cells may take in memory. A workbook is a zip archive, so its size says little.
const MAX_SHEET_BYTES: usize = 500_000_000;

/// Excel keeps milliseconds.
const DIGITS: u32 = 3;

type Workbook = Xlsx<BufReader<File>>;

/// A row's number from 1, and its filled cells, each with its column and type.
type Row = (usize, Vec<(usize, Cell<'static>, Kind)>);

struct Sheet {
    rows: std::vec::IntoIter<Row>,
    count: u64,
    width: usize,
}

fn invalid(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message)
}

fn damaged(error: XlsxError) -> io::Error {
    invalid(format!("this cannot be read as an Excel workbook: {error}"))
}

/// Without `--sheet`, takes the first visible sheet that has a header.
pub(super) fn open(file: File, wanted: &[&str], options: &ReadOptions) -> io::Result<Opened> {
    let mut workbook = Workbook::new(BufReader::new(file)).map_err(damaged)?;
    let mut likeliest = Vec::new();
    for name in candidates(&workbook, options.sheet.as_deref())? {
        let mut rows = read_sheet(&mut workbook, &name)?;
        let mut search = Search::new(wanted, options);
        for index in 0..rows.len().min(MAX_TITLE_ROWS) {
            if index > 0 && rows[index - 1].0 + 1 < rows[index].0 {
                search.judge(&[]);
            }
            let verdict = search.judge(&texts(&rows[index]));
            if verdict != Verdict::Above {
                let mut first = texts(&rows[index]);
                let mut data = rows.split_off(index + usize::from(verdict == Verdict::Header));
                if verdict == Verdict::Header && rows[index].1.len() > 1 {
                    data.retain(|(_, cells)| *cells != rows[index].1);
                }
                first.resize(
                    data.iter().map(width).fold(first.len(), usize::max),
                    String::new(),
                );
                return Ok(table(header::names(&first, &verdict), data));
            }
        }
        if likeliest.is_empty() {
            likeliest = search.likeliest();
        }
    }
    let columns = likeliest
        .iter()
        .map(|name| Column::new(name.trim(), Kind::Text));
    Ok((columns.collect(), Box::new(NoRows)))
}

/// `choice` is a sheet's name in any case, or else its number from 1.
fn candidates(workbook: &Workbook, choice: Option<&str>) -> io::Result<Vec<String>> {
    let sheets = workbook.sheets_metadata().iter();
    let Some(choice) = choice else {
        let sheets = sheets.filter(|it| it.typ == SheetType::WorkSheet);
        let visible = sheets.filter(|sheet| sheet.visible == SheetVisible::Visible);
        return Ok(visible.map(|sheet| sheet.name.clone()).collect());
    };
    let names = Vec::from_iter(sheets.map(|sheet| sheet.name.as_str()));
    let numbered = || choice.parse::<usize>().ok()?.checked_sub(1);
    let position = header::columns_called(&names, choice.trim())
        .first()
        .copied()
        .or_else(numbered);
    match position.and_then(|position| names.get(position)) {
        Some(&name) => Ok(vec![name.into()]),
        None => Err(invalid(format!(
            "there is no sheet {choice:?}; the sheets are {}",
            listing(names)
        ))),
    }
}

fn read_sheet(workbook: &mut Workbook, name: &str) -> io::Result<Vec<Row>> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut rows, mut bytes) = (Vec::<Row>::new(), 0);
    while let Some(stored) = reader.next_cell().map_err(damaged)? {
        let (row, column) = stored.get_position();
        let (line, column) = (row as usize + 1, column as usize);
        let (cell, kind) = convert(stored.get_value());
        if cell.is_empty() {
            continue;
        }
        bytes += cell.text().len() + size_of::<(usize, Cell, Kind)>();
        if bytes > MAX_SHEET_BYTES || column >= MAX_COLUMNS {
            return Err(invalid(format!(
                "the sheet {name:?} is over the limit of {} MB of cells or {MAX_COLUMNS} columns; \
                 save it as CSV",
                MAX_SHEET_BYTES / 1_000_000
            )));
        }
        match rows.last_mut() {
            Some((last, cells)) if *last == line => cells.push((column, cell, kind)),
            _ => rows.push((line, vec![(column, cell, kind)])),
        }
    }
    Ok(rows)
}

fn convert(value: &DataRef) -> (Cell<'static>, Kind) {
    // Excel has only floats, which hold whole numbers exactly up to 2^53.
    let is_whole = |number: f64| number.fract() == 0.0 && number.abs() <= 2_f64.powi(53);
    let cell = match value {
        DataRef::DateTime(moment) if moment.is_datetime() => return date_or_time(moment),
        DataRef::DateTime(duration) => duration.as_f64().into(),
        DataRef::Int(number) => Cell::Integer(*number),
        DataRef::Float(number) if is_whole(*number) => Cell::Integer(*number as i64),
        DataRef::Float(number) => (*number).into(),
        DataRef::Bool(value) => Cell::Boolean(*value),
        DataRef::SharedString(text) => (*text).to_owned().into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone().into()
        }
        DataRef::Error(_) | DataRef::Empty => Cell::Null,
    };
    let kind = cell.kind();
    (cell, kind)
}

fn date_or_time(moment: &ExcelDateTime) -> (Cell<'static>, Kind) {
    let Some((date, time)) = moment.as_datetime().map(|it| (it.date(), it.time())) else {
        return (moment.as_f64().into(), Kind::Float);
    };
    let digits = DIGITS;
    if moment.as_f64() < 1.0 {
        (time.to_string().into(), Kind::Time { digits })
    } else if time == NaiveTime::MIN {
        (date.to_string().into(), Kind::Date)
    } else {
        (
            format!("{date}T{time}").into(),
            Kind::Timestamp { digits, utc: false },
        )
    }
}

fn width((_, cells): &Row) -> usize {
    cells
        .iter()
        .map(|(column, ..)| column + 1)
        .max()
        .unwrap_or(0)
}

fn texts(row: &Row) -> Vec<String> {
    let mut texts = vec![String::new(); width(row)];
    for (column, cell, _) in &row.1 {
        texts[*column] = cell.text().into();
    }
    texts
}

fn table(names: Vec<String>, rows: Vec<Row>) -> Opened {
    let mut columns = Vec::from_iter(names.into_iter().map(|name| Column::new(name, Kind::Empty)));
    for (column, _, kind) in rows.iter().flat_map(|(_, cells)| cells) {
        columns[*column].kind = columns[*column].kind.widened(kind);
    }
    let sheet = Sheet {
        count: rows.len() as u64,
        rows: rows.into_iter(),
        width: columns.len(),
    };
    (columns, Box::new(sheet))
}

impl RowSource for Sheet {
    fn next_row(&mut self) -> io::Result<Option<TableRow>> {
        Ok(self.rows.next().map(|(line, filled)| {
            let mut cells = vec![Cell::Null; self.width];
            for (column, cell, _) in filled {
                cells[column] = cell;
            }
            TableRow {
                line,
                cells,
                ..TableRow::default()
            }
        }))
    }

    fn count(&self) -> Option<u64> {
        Some(self.count)
    }
}
