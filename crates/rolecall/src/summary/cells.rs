//! A row's values, as spreadsheets and data frames spell them.

use super::clipped;
use crate::table::Cell;
use crate::{Error, Result, Status};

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
            .unwrap_or(value),
    }
}
