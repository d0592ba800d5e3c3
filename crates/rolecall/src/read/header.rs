//! Finds a table's delimiter, its header, and the columns of the text and the id.

use std::io;

use super::ReadOptions;
use super::rows::{Row, Rows};

pub(super) const DELIMITERS: [char; 4] = ['|', ';', ',', '\t'];

/// How many rows may stand above the header.
const MAX_TITLE_ROWS: usize = 50;

pub(super) struct Header {
    /// `None` for one column, whose commas need no quotes.
    pub delimiter: Option<char>,
    pub names: Vec<String>,
    pub text: usize,
    pub id: Option<usize>,
    /// Whether the header has spaces around its names, so that cells will have them too.
    pub padded: bool,
}

/// The columns called `name`: exactly so if there are any, or else in any case.
fn columns(names: &[String], name: &str) -> Vec<usize> {
    let those = |same: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..names.len())
            .filter(|&column| same(names[column].trim()))
            .collect()
    };
    let exact = those(&|cell| cell == name);
    if exact.is_empty() {
        those(&|cell| cell.to_lowercase() == name.to_lowercase())
    } else {
        exact
    }
}

pub(super) fn text_columns(names: &[String], options: &ReadOptions) -> Vec<usize> {
    match &options.keys.text {
        Some(name) => columns(names, name),
        None => Some(columns(names, "text"))
            .filter(|c| !c.is_empty())
            .unwrap_or_else(|| columns(names, "sentence")),
    }
}

/// Passes the rows up to the header. Gives nothing for an empty file, and a message that names the
/// flag to use for one whose text column is not clear.
pub(super) fn find(
    rows: &mut Rows,
    options: &ReadOptions,
) -> io::Result<Result<Option<Header>, String>> {
    let delimiters = options
        .delimiter
        .as_ref()
        .map_or(&DELIMITERS[..], std::slice::from_ref);
    let mut likeliest: Option<Row> = None;
    for _ in 0..MAX_TITLE_ROWS {
        let mut readings = Vec::new();
        for &delimiter in delimiters {
            readings.extend(rows.peek(Some(delimiter))?.map(|row| (delimiter, row)));
        }
        let has_text = |row: &Row| !text_columns(&row.cells, options).is_empty();
        let best = readings
            .into_iter()
            .max_by_key(|(_, row)| (has_text(row), row.cells.len()));
        let Some((delimiter, row)) = best else {
            break;
        };
        let filled = |row: &Row| {
            row.cells
                .iter()
                .filter(|cell| !cell.trim().is_empty())
                .count()
        };
        if options.no_header && filled(&row) > 0 {
            let names = (1..=row.cells.len())
                .map(|number| number.to_string())
                .collect();
            return Ok(describe(names, delimiter, options).map(Some));
        }
        rows.pass(&row);
        if has_text(&row) {
            return Ok(describe(row.cells, delimiter, options).map(Some));
        }
        // The first row of several cells; a wider one below it is more likely ragged data.
        if filled(&row).min(2) > likeliest.as_ref().map_or(0, filled) {
            likeliest = Some(row);
        }
    }
    Ok(likeliest.map_or(Ok(None), |row| Err(no_text_column(&row.cells, options))))
}

fn describe(cells: Vec<String>, delimiter: char, options: &ReadOptions) -> Result<Header, String> {
    let text = match text_columns(&cells, options)[..] {
        [text] => text,
        [] if cells.len() == 1 && options.keys.text.is_none() => 0,
        [] => return Err(no_text_column(&cells, options)),
        [first, ..] => {
            return Err(format!(
                "several columns are called {:?}; rename all but one",
                cells[first]
            ));
        }
    };
    let id = columns(&cells, options.keys.id.as_deref().unwrap_or("id"))
        .first()
        .copied();
    if let (Some(name), None) = (&options.keys.id, id) {
        return Err(format!(
            "no column is called {name:?}, as --id-field says; {}",
            listing(&cells)
        ));
    }
    Ok(Header {
        delimiter: (cells.len() > 1).then_some(delimiter),
        names: cells.iter().map(|cell| cell.trim().to_owned()).collect(),
        text,
        id,
        padded: cells.iter().any(|cell| cell.trim() != cell),
    })
}

fn no_text_column(cells: &[String], options: &ReadOptions) -> String {
    let name = options.keys.text.as_deref().unwrap_or("text");
    format!(
        "no column is called {name:?}; {}. Name the text column with --field, \
         or number it with --no-header --field N if the file has no header",
        listing(cells)
    )
}

fn listing(cells: &[String]) -> String {
    let short = |cell: &String| format!("{:?}", cell.trim().chars().take(40).collect::<String>());
    format!(
        "the columns are {}",
        cells
            .iter()
            .take(20)
            .map(short)
            .collect::<Vec<_>>()
            .join(", ")
    )
}
