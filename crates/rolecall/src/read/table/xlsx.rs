//! The rows of one sheet of an Excel workbook. Its cells have types of their own, so the sheet is
//! read whole before the columns' types are known.

use std::fs::File;
use std::io::{self, BufReader};

use calamine::{Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use zip::ZipArchive;

use super::header::{self, MAX_TITLE_ROWS, Search, Verdict};
use super::xlsx_cells::convert;
use super::{Opened, RowSource, TableRow};
use crate::read::ReadOptions;
use crate::table::{Cell, Column, Kind, MAX_COLUMNS, listing};

/// What a sheet's cells may take in memory. A workbook is a zip archive, so its size says little.
const MAX_SHEET_BYTES: usize = 500_000_000;

type Workbook = Xlsx<BufReader<File>>;

/// A row's number from 1, and its filled cells, each with its column and type.
type Row = (usize, Vec<(usize, Cell<'static>, Kind)>);

struct Sheet {
    rows: std::vec::IntoIter<Row>,
    count: u64,
    width: usize,
    hint: Option<String>,
}

fn invalid(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message)
}

fn damaged(error: XlsxError) -> io::Error {
    invalid(format!("this cannot be read as an Excel workbook: {error}"))
}

/// Without `--sheet`, takes the first visible sheet that has a header.
pub(super) fn open(file: File, wanted: &[&str], options: &ReadOptions) -> io::Result<Opened> {
    check_shared_strings(&file)?;
    let mut workbook = Workbook::new(BufReader::new(file)).map_err(damaged)?;
    let names = candidates(&workbook, options.sheet.as_deref())?;
    let mut first_failure = None::<Opened>;
    for name in &names {
        let mut search = Search::new(wanted, options);
        if let Some((header, rows)) = split_at_header(read_sheet(&mut workbook, name)?, &mut search)
        {
            let hint = format!("reading only the sheet {name:?}; --sheet chooses another");
            return Ok(table(header, rows, (names.len() > 1).then_some(hint)));
        }
        if first_failure
            .as_ref()
            .is_none_or(|(columns, _)| columns.len() < 2)
        {
            first_failure = Some(search.give_up());
        }
    }
    first_failure.ok_or_else(|| invalid("the workbook has no visible sheet".into()))
}

/// All sheets' texts are in one part of the archive, which is loaded before any cell is.
fn check_shared_strings(file: &File) -> io::Result<()> {
    let mut archive = ZipArchive::new(file).map_err(|error| damaged(XlsxError::Zip(error)))?;
    match archive.by_name("xl/sharedStrings.xml") {
        Ok(part) if part.size() > MAX_SHEET_BYTES as u64 => Err(too_large()),
        _ => Ok(()),
    }
}

fn too_large() -> io::Error {
    let megabytes = MAX_SHEET_BYTES / 1_000_000;
    invalid(format!(
        "the workbook is over the limit of {megabytes} MB of cells or {MAX_COLUMNS} columns; \
         save the sheet as CSV"
    ))
}

/// The names of the columns, and the rows of data.
fn split_at_header(mut rows: Vec<Row>, search: &mut Search) -> Option<(Vec<String>, Vec<Row>)> {
    for index in 0..rows.len().min(MAX_TITLE_ROWS) {
        let (line, mut first) = (rows[index].0, texts(&rows[index]));
        if index > 0 && rows[index - 1].0 + 1 < line {
            search.judge(&[], line - 1);
        }
        let verdict = search.judge(&first, line);
        let mut data = match verdict {
            Verdict::Above => continue,
            Verdict::Header => rows.split_off(index + 1),
            Verdict::Data => rows.split_off(index),
        };
        if let Some((_, header)) = rows.get(index).filter(|(_, cells)| cells.len() > 1) {
            data.retain(|(_, cells)| cells != header);
        }
        first.resize(
            data.iter().map(width).fold(first.len(), usize::max),
            String::new(),
        );
        return Some((header::names(&first, &verdict), data));
    }
    None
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
            return Err(too_large());
        }
        match rows.last_mut() {
            Some((last, cells)) if *last == line => cells.push((column, cell, kind)),
            _ => rows.push((line, vec![(column, cell, kind)])),
        }
    }
    Ok(rows)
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

fn table(names: Vec<String>, rows: Vec<Row>, hint: Option<String>) -> Opened {
    let mut columns = Vec::from_iter(names.into_iter().map(|name| Column::new(name, Kind::Empty)));
    for (column, _, kind) in rows.iter().flat_map(|(_, cells)| cells) {
        columns[*column].kind = columns[*column].kind.widened(kind);
    }
    let sheet = Sheet {
        count: rows.len() as u64,
        rows: rows.into_iter(),
        width: columns.len(),
        hint,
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

    fn hint(&self) -> Option<String> {
        self.hint.clone()
    }

    fn count(&self) -> Option<u64> {
        Some(self.count)
    }
}
