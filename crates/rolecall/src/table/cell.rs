//! One value of a table.

use std::borrow::Cow;

use serde::ser::{Error, Serialize, Serializer};
use serde_json::value::RawValue;

use super::Kind;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell<'a> {
    #[default]
    Null,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    Text(Cow<'a, str>),
    /// One of the input's own values as JSON, so that `1.50` and twenty-digit numbers keep their
    /// digits.
    Json(Cow<'a, str>),
}

impl<'a> Cell<'a> {
    /// A record's id, from its JSON.
    pub fn id(json: &'a str) -> Self {
        unquoted(json).map_or_else(|| Self::json(json), Self::Text)
    }

    pub(crate) fn json(json: &'a str) -> Self {
        match json {
            "null" => Self::Null,
            _ => Self::Json(json.into()),
        }
    }

    /// As a person would write it: a string without its quotes, and nothing for null.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Null => "".into(),
            Self::Text(text) => Cow::Borrowed(text),
            Self::Json(json) => unquoted(json).unwrap_or(Cow::Borrowed(json)),
            _ => serde_json::to_string(self).unwrap_or_default().into(),
        }
    }

    /// The number that it is, or that its text spells.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(*number as f64),
            Self::Float(number) => Some(*number),
            _ => self.text().trim().parse().ok(),
        }
    }

    /// The truth value that it is, or that its text spells as JSON, Python, R or Excel do.
    pub fn boolean(&self) -> Option<bool> {
        match self.text().trim() {
            "true" | "True" | "TRUE" | "1" => Some(true),
            "false" | "False" | "FALSE" | "0" => Some(false),
            _ => None,
        }
    }

    /// Whether it is null, or only spaces.
    pub fn is_empty(&self) -> bool {
        self.text().trim().is_empty()
    }

    /// The narrowest kind of column that holds it.
    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Null => Kind::Empty,
            Self::Boolean(_) => Kind::Boolean,
            Self::Integer(_) => Kind::Integer,
            Self::Float(_) => Kind::Float,
            Self::Text(_) => Kind::Text,
            Self::Json(json) => match json.as_bytes().first() {
                Some(b'"') => Kind::Text,
                Some(b't' | b'f') => Kind::Boolean,
                Some(b'[' | b'{') => Kind::Json,
                _ if json.contains(['.', 'e', 'E']) => Kind::Float,
                _ if json.parse::<i64>().is_ok() => Kind::Integer,
                // A float would lose the last digits of so long an id.
                _ => Kind::Text,
            },
        }
    }
}

/// The text of a JSON string.
fn unquoted(json: &str) -> Option<Cow<'_, str>> {
    let inside = json.strip_prefix('"')?.strip_suffix('"')?;
    if inside.contains('\\') {
        serde_json::from_str::<String>(json).ok().map(Into::into)
    } else {
        Some(inside.into())
    }
}

impl Serialize for Cell<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Boolean(value) => value.serialize(serializer),
            Self::Integer(number) => number.serialize(serializer),
            Self::Float(number) => number.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::Json(json) => serde_json::from_str::<&RawValue>(json)
                .map_err(S::Error::custom)?
                .serialize(serializer),
        }
    }
}

macro_rules! cell_from {
    ($($type:ty: $value:ident => $cell:expr;)*) => {$(
        impl<'a> From<$type> for Cell<'a> {
            fn from($value: $type) -> Self {
                $cell
            }
        }
    )*};
}

cell_from! {
    &'a str: text => Self::Text(text.into());
    String: text => Self::Text(text.into());
    Cow<'a, str>: text => Self::Text(text);
    bool: value => Self::Boolean(value);
    i64: number => Self::Integer(number);
    usize: number => Self::Integer(number as i64);
    f64: number => if number.is_finite() { Self::Float(number) } else { Self::Null };
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
