//! Between cells and Parquet's values.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, Timelike};
use parquet::record::Field;
use serde::Serialize;

use crate::table::object::object;
use crate::table::{Cell, Kind};

const NANOSECOND_DIGITS: u32 = 9;

pub(crate) fn cell_of(field: Field, kind: &Kind) -> Cell<'static> {
    match field {
        Field::Str(text) => text.into(),
        _ => borrowed_cell(&field, kind),
    }
}

fn borrowed_cell(field: &Field, kind: &Kind) -> Cell<'static> {
    fn json(value: impl Serialize) -> Cell<'static> {
        match serde_json::to_string(&value) {
            Ok(json) if json != "null" => Cell::Json(json.into()),
            _ => Cell::Null,
        }
    }
    let nested = |field| borrowed_cell(field, &Kind::Json);
    match (field, kind) {
        (Field::Null, _) => Cell::Null,
        (
            Field::Long(ticks) | Field::TimestampMillis(ticks) | Field::TimestampMicros(ticks),
            &Kind::Timestamp { digits, utc },
        ) => timestamp(*ticks, digits, utc),
        (Field::Long(ticks), &Kind::Time { digits }) => time(*ticks, digits),
        (Field::TimestampMillis(ticks), _) => timestamp(*ticks, 3, true),
        (Field::TimestampMicros(ticks), _) => timestamp(*ticks, 6, true),
        (Field::TimeMillis(ticks), _) => time((*ticks).into(), 3),
        (Field::TimeMicros(ticks), _) => time(*ticks, 6),
        (Field::Date(days), _) => NaiveDate::from_epoch_days(*days)
            .map(|it| it.to_string())
            .into(),
        (Field::Bool(value), _) => Cell::Boolean(*value),
        (Field::Byte(number), _) => Cell::Integer((*number).into()),
        (Field::Short(number), _) => Cell::Integer((*number).into()),
        (Field::Int(number), _) => Cell::Integer((*number).into()),
        (Field::Long(number), _) => Cell::Integer(*number),
        (Field::UByte(number), _) => Cell::Integer((*number).into()),
        (Field::UShort(number), _) => Cell::Integer((*number).into()),
        (Field::UInt(number), _) => Cell::Integer((*number).into()),
        (Field::ULong(number), _) => json(number),
        (Field::Float16(number), _) => json(number.to_f32()),
        (Field::Float(number), _) => json(number),
        (Field::Double(number), _) => (*number).into(),
        (Field::Decimal(_), _) => {
            Cell::Json(field.to_string().trim_end_matches('.').to_owned().into())
        }
        (Field::Str(text), _) => text.clone().into(),
        (Field::Bytes(bytes), _) => match str::from_utf8(bytes.data()) {
            Ok(text) => text.to_owned().into(),
            Err(_) => String::from_iter(bytes.data().iter().map(|b| format!("{b:02x}"))).into(),
        },
        (Field::ListInternal(list), Kind::List(kind)) => {
            let items = list.elements().iter().map(|item| borrowed_cell(item, kind));
            json(Vec::from_iter(items))
        }
        (Field::ListInternal(list), _) => json(Vec::from_iter(list.elements().iter().map(nested))),
        (Field::Group(row), _) => {
            let fields = row.get_column_iter();
            json(object(
                fields.map(|(key, value)| (key.as_str(), nested(value))),
            ))
        }
        (Field::MapInternal(map), _) => {
            let keys = map
                .entries()
                .iter()
                .map(|(key, _)| nested(key).text().into_owned());
            let keys = Vec::from_iter(keys);
            let values = map.entries().iter().map(|(_, value)| nested(value));
            json(object(keys.iter().map(String::as_str).zip(values)))
        }
    }
}

/// `ticks` count from 1970, in 10^-digits seconds.
fn moment(ticks: i64, digits: u32) -> Option<NaiveDateTime> {
    let second = 10_i64.pow(digits);
    let nanoseconds = ticks.rem_euclid(second) as u32 * 10_u32.pow(NANOSECOND_DIGITS - digits);
    DateTime::from_timestamp(ticks.div_euclid(second), nanoseconds).map(|it| it.naive_utc())
}

fn timestamp(ticks: i64, digits: u32, utc: bool) -> Cell<'static> {
    let zone = if utc { "Z" } else { "" };
    let text = |it: NaiveDateTime| format!("{}T{}{zone}", it.date(), it.time());
    moment(ticks, digits).map(text).into()
}

fn time(ticks: i64, digits: u32) -> Cell<'static> {
    moment(ticks, digits).map(|it| it.time().to_string()).into()
}

/// The integer that Parquet stores for this text in a column of this kind.
pub(super) fn integer(text: &str, kind: &Kind) -> Option<i128> {
    let ticks = |seconds: i64, time: NaiveTime, digits: u32| {
        let fraction = time.nanosecond() / 10_u32.pow(NANOSECOND_DIGITS - digits);
        i128::from(seconds) * 10_i128.pow(digits) + i128::from(fraction)
    };
    Some(match *kind {
        Kind::Date => text.parse::<NaiveDate>().ok()?.to_epoch_days().into(),
        Kind::Time { digits } => {
            let time: NaiveTime = text.parse().ok()?;
            ticks(time.num_seconds_from_midnight().into(), time, digits)
        }
        Kind::Timestamp { digits, .. } => {
            let midnight = |_| text.parse::<NaiveDate>().map(NaiveDateTime::from);
            let moment = text.trim_end_matches('Z').parse().or_else(midnight).ok()?;
            ticks(moment.and_utc().timestamp(), moment.time(), digits)
        }
        Kind::Decimal { scale, .. } => {
            let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
            let scale = usize::try_from(scale).ok()?;
            format!("{whole}{fraction:0<scale$.scale$}").parse().ok()?
        }
        _ => text.parse().ok()?,
    })
}
