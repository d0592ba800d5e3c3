//! A row's values, as spreadsheets and data frames spell them.

use super::clipped;
use crate::table::Cell;
use crate::{Error, Result, Status};

/// R writes `NA` for a missing value, and no key is made in capitals.
pub(super) fn present<'a>(cell: &'a Cell<'a>) -> &'a Cell<'a> {
    if cell.text() == "NA" {
        &Cell::Null
    } else {
        cell
    }
}

pub(super) fn negated(cell: &Cell) -> Result<bool> {
    let negated = parsed(cell, "negated", "true or false", |it| it.boolean())?;
    Ok(negated.unwrap_or(false))
}

pub(super) fn status(cell: &Cell) -> Result<Status> {
    let parse = |cell: &Cell| cell.text().parse().ok();
    Ok(parsed(cell, "status", "a status such as asserted", parse)?.unwrap_or_default())
}

pub(super) fn confidence(cell: &Cell) -> Result<f64> {
    let parse = |cell: &Cell| {
        let with_comma = || cell.text().trim().replace(',', ".").parse().ok();
        cell.number()
            .or_else(with_comma)
            .filter(|it| (0.0..=1.0).contains(it))
    };
    Ok(parsed(cell, "confidence", "a number from 0 to 1", parse)?.unwrap_or(1.0))
}

/// The value of a cell that is not empty.
fn parsed<T>(
    cell: &Cell,
    column: &str,
    expected: &str,
    parse: impl Fn(&Cell) -> Option<T>,
) -> Result<Option<T>> {
    let refusal = || {
        Error::Input(format!(
            "{column} is {:?}, but must be {expected}",
            clipped(&cell.text(), 40)
        ))
    };
    (!cell.is_empty())
        .then(|| parse(cell).ok_or_else(refusal))
        .transpose()
}

/// The year of a date such as `2019-03-01T09:00` or `1/3/2019`, and else the value itself.
pub(super) fn group(value: &str) -> &str {
    let is_digits = |part: &str, lengths: &[usize]| {
        lengths.contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit())
    };
    let date = value.split(['T', ' ']).next().unwrap_or_default();
    let mut parts = date.split(['-', '/', '.']);
    match [parts.next(), parts.next(), parts.next(), parts.next()] {
        [Some(year), Some(a), Some(b), None] | [Some(a), Some(b), Some(year), None]
            if is_digits(year, &[4]) && is_digits(a, &[1, 2]) && is_digits(b, &[1, 2]) =>
        {
            year
        }
        // A data frame makes floats of a column of years that has a gap.
        _ => value
            .strip_suffix(".0")
            .filter(|year| is_digits(year, &[4]))
            .or_else(|| year_in_words(value))
            .unwrap_or(value),
    }
}

/// The year of `4 March 2020`, `Mar. 4th, 2020` or a date in an e-mail.
fn year_in_words(value: &str) -> Option<&str> {
    let parts = || value.split([' ', ',', '.', '-', '/']);
    let number = |part: &str| {
        part.trim_end_matches(char::is_alphabetic)
            .parse::<u32>()
            .ok()
    };
    let year = parts().find(|part| part.len() == 4 && matches!(part.parse(), Ok(1000..=2999)))?;
    let has_day = parts().any(|part| matches!(number(part), Some(1..=31)));
    (has_day && parts().any(|part| part.parse::<chrono::Month>().is_ok())).then_some(year)
}
