//! Tables: typed columns, cells, and the formats in which rows are written.

mod carried;
mod cell;
pub(crate) mod object;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
#[cfg(test)]
mod tests;
mod writer;

pub use carried::{Carried, Survey};
pub use cell::Cell;
pub use writer::{Table, TableFormat};

/// More columns than a spreadsheet holds.
pub(crate) const MAX_COLUMNS: usize = 20_000;

/// The type of a column. Dates and times travel as ISO 8601 text, and decimals as JSON numbers
/// with all their digits, so a kind is all that Parquet needs to store them as they came.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// No value has been seen.
    #[default]
    Empty,
    Text,
    Boolean,
    /// Signed, of 64 bits.
    Integer,
    /// Any other integer.
    SizedInteger {
        bits: i8,
        signed: bool,
    },
    Float,
    Float32,
    Decimal {
        precision: i32,
        scale: i32,
    },
    Date,
    /// A time of day; `digits` of a second are 3, 6 or 9.
    Time {
        digits: u32,
    },
    Timestamp {
        digits: u32,
        utc: bool,
    },
    /// Of values that are no lists themselves.
    List(Box<Kind>),
    /// Any other nested value.
    Json,
}

impl Kind {
    /// The kind that holds the values of both.
    pub(crate) fn widened(&self, other: &Self) -> Self {
        use Kind::{Date, Empty, Float, Float32, Integer, SizedInteger, Text, Timestamp};
        match (self, other) {
            _ if self == other => self.clone(),
            (Empty, kind) | (kind, Empty) => kind.clone(),
            (Integer | SizedInteger { .. }, Integer | SizedInteger { .. }) => Integer,
            (
                Integer | SizedInteger { .. } | Float | Float32,
                Integer | SizedInteger { .. } | Float | Float32,
            ) => Float,
            (Date, moment @ Timestamp { .. }) | (moment @ Timestamp { .. }, Date) => moment.clone(),
            _ => Text,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: String,
    pub kind: Kind,
}

impl Column {
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        let name = name.into();
        Self { name, kind }
    }
}

/// The first few names in quotes, for a message.
pub(crate) fn listing<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let short = |name: &str| format!("{:?}", String::from_iter(name.chars().take(40)));
    Vec::from_iter(names.into_iter().take(40).map(short)).join(", ")
}

/// The error of a build that was made without the feature for a format.
#[cfg(not(all(feature = "parquet", feature = "xlsx")))]
pub(crate) fn missing_feature(name: &str) -> std::io::Error {
    let message = format!("this build of rolecall lacks the cargo feature `{name}`");
    std::io::Error::new(std::io::ErrorKind::Unsupported, message)
}
