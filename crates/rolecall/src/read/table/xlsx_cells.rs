//! Excel's values, as cells with their kinds.

use calamine::{DataRef, ExcelDateTime};
use chrono::{Datelike, NaiveTime};

use crate::table::{Cell, Kind};

/// Excel keeps milliseconds.
const DIGITS: u32 = 3;

pub(super) fn convert(value: &DataRef) -> (Cell<'static>, Kind) {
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
    // calamine adds a day for Excel's 29 February 1900, but whoever writes earlier dates has none.
    let is_early = moment.as_f64() < 0.0 && date.year() < 1900;
    let date = date.pred_opt().filter(|_| is_early).unwrap_or(date);
    if (0.0..1.0).contains(&moment.as_f64()) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_before_1900_stays_a_date() {
        for (serial, expected) in [
            (-13190.0, "1863-11-19"),
            (-13189.5, "1863-11-19T12:00:00"),
            (0.5, "12:00:00"),
            (25404.0, "1969-07-20"),
        ] {
            let moment = ExcelDateTime::new(serial, calamine::ExcelDateTimeType::DateTime, false);
            assert_eq!(date_or_time(&moment).0.text(), expected);
        }
    }
}
