//! Between kinds and Parquet's types.

use std::sync::Arc;

use parquet::basic::{ConvertedType, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::errors::Result;
use parquet::schema::types::Type;

use crate::table::{Column, Kind};

/// The digits of a decimal that fit an `i128`, and its bytes.
const MAX_PRECISION: i32 = 38;
const DECIMAL_BYTES: i32 = 16;

pub(crate) fn kind_of(field: &Type) -> Kind {
    let info = field.get_basic_info();
    if info.has_repetition() && info.repetition() == Repetition::REPEATED {
        return Kind::Json;
    } else if field.is_group() {
        return list_item(field).map_or(Kind::Json, |item| Kind::List(kind_of(item).into()));
    }
    let digits = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => 3,
        TimeUnit::MICROS => 6,
        TimeUnit::NANOS => 9,
    };
    let timestamp = |digits, utc| Kind::Timestamp { digits, utc };
    match info.logical_type_ref() {
        Some(LogicalType::Timestamp(it)) => {
            return timestamp(digits(&it.unit), it.is_adjusted_to_u_t_c);
        }
        Some(LogicalType::Time(it)) => {
            let digits = digits(&it.unit);
            return Kind::Time { digits };
        }
        Some(LogicalType::Float16) => return Kind::Float32,
        Some(LogicalType::Unknown) => return Kind::Empty,
        _ => {}
    }
    let integer = |bits, signed| Kind::SizedInteger { bits, signed };
    match (info.converted_type(), field.get_physical_type()) {
        (ConvertedType::DECIMAL, _) if field.get_precision() > MAX_PRECISION => Kind::Text,
        (ConvertedType::DECIMAL, _) => Kind::Decimal {
            precision: field.get_precision(),
            scale: field.get_scale(),
        },
        (ConvertedType::DATE, _) => Kind::Date,
        (ConvertedType::TIME_MILLIS, _) => Kind::Time { digits: 3 },
        (ConvertedType::TIME_MICROS, _) => Kind::Time { digits: 6 },
        (ConvertedType::TIMESTAMP_MILLIS, _) => timestamp(3, true),
        (ConvertedType::TIMESTAMP_MICROS, _) => timestamp(6, true),
        (ConvertedType::INT_8, _) => integer(8, true),
        (ConvertedType::INT_16, _) => integer(16, true),
        (ConvertedType::UINT_8, _) => integer(8, false),
        (ConvertedType::UINT_16, _) => integer(16, false),
        (ConvertedType::UINT_32, _) => integer(32, false),
        (ConvertedType::UINT_64, _) => integer(64, false),
        (_, Physical::INT32) => integer(32, true),
        (_, Physical::INT64) => Kind::Integer,
        // Spark's timestamps.
        (_, Physical::INT96) => timestamp(3, true),
        (_, Physical::BOOLEAN) => Kind::Boolean,
        (_, Physical::FLOAT) => Kind::Float32,
        (_, Physical::DOUBLE) => Kind::Float,
        (_, Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY) => Kind::Text,
    }
}

/// The item of a list of plain values, in the standard three levels.
fn list_item(group: &Type) -> Option<&Type> {
    fn only_field(group: &Type) -> Option<&Type> {
        match group.is_group().then(|| group.get_fields())? {
            [field] => Some(field),
            _ => None,
        }
    }
    let is_list = group.get_basic_info().converted_type() == ConvertedType::LIST;
    only_field(only_field(group)?).filter(|item| is_list && item.is_primitive())
}

/// Every column and every item of a list may be null.
pub(super) fn schema(columns: &[Column]) -> Result<Type> {
    let fields = columns
        .iter()
        .map(|it| field(&it.name, &it.kind).map(Arc::new));
    let fields = fields.collect::<Result<_>>()?;
    Type::group_type_builder("schema")
        .with_fields(fields)
        .build()
}

fn field(name: &str, kind: &Kind) -> Result<Type> {
    let unit = |digits| match digits {
        3 => TimeUnit::MILLIS,
        6 => TimeUnit::MICROS,
        _ => TimeUnit::NANOS,
    };
    let plain = |physical| Type::primitive_type_builder(name, physical);
    let typed = |physical, logical| plain(physical).with_logical_type(Some(logical));
    let sized = |is_long| {
        if is_long {
            Physical::INT64
        } else {
            Physical::INT32
        }
    };
    let builder = match *kind {
        Kind::Empty | Kind::Text | Kind::Json => typed(Physical::BYTE_ARRAY, LogicalType::String),
        Kind::Boolean => plain(Physical::BOOLEAN),
        Kind::Integer => plain(Physical::INT64),
        Kind::SizedInteger { bits, signed } => {
            typed(sized(bits == 64), LogicalType::integer(bits, signed))
        }
        Kind::Float => plain(Physical::DOUBLE),
        Kind::Float32 => plain(Physical::FLOAT),
        Kind::Decimal { precision, scale } => {
            let decimal = LogicalType::decimal(scale, precision);
            typed(Physical::FIXED_LEN_BYTE_ARRAY, decimal)
                .with_length(DECIMAL_BYTES)
                .with_precision(precision)
                .with_scale(scale)
        }
        Kind::Date => typed(Physical::INT32, LogicalType::Date),
        Kind::Time { digits } => typed(sized(digits > 3), LogicalType::time(false, unit(digits))),
        Kind::Timestamp { digits, utc } => {
            typed(Physical::INT64, LogicalType::timestamp(utc, unit(digits)))
        }
        Kind::List(ref item) => {
            let items = Type::group_type_builder("list")
                .with_repetition(Repetition::REPEATED)
                .with_fields(vec![field("element", item)?.into()]);
            return Type::group_type_builder(name)
                .with_repetition(Repetition::OPTIONAL)
                .with_logical_type(Some(LogicalType::List))
                .with_fields(vec![items.build()?.into()])
                .build();
        }
    };
    builder.with_repetition(Repetition::OPTIONAL).build()
}
