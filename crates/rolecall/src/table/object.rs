//! JSON objects whose values pass through as they were written.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;

/// An object's keys in their order, repeated ones too.
#[derive(Default)]
pub(crate) struct Object<'a>(pub Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'a> Object<'a> {
    /// Empty unless `json` is an object.
    pub fn of(json: Option<&'a str>) -> Self {
        let object = json.and_then(|json| serde_json::from_str(json).ok());
        object.unwrap_or_default()
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &'a RawValue)> {
        self.0.iter().map(|(key, value)| (&**key, *value))
    }

    /// Of repeated keys the last counts, and `null` counts as absent.
    pub fn get(&self, key: &str) -> Option<&'a RawValue> {
        let (_, value) = self.0.iter().rfind(|(name, _)| name == key)?;
        (value.get() != "null").then_some(value)
    }

    /// Like [`get`](Self::get), and removes the key.
    pub fn take(&mut self, key: &str) -> Option<&'a RawValue> {
        let value = self.get(key);
        self.0.retain(|(name, _)| name != key);
        value
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

        struct Entries;
        impl<'de> Visitor<'de> for Entries {
            type Value = Object<'de>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut entries = Vec::new();
                while let Some((Key(key), value)) = map.next_entry()? {
                    entries.push((key, value));
                }
                Ok(Object(entries))
            }
        }
        deserializer.deserialize_map(Entries)
    }
}

/// The pairs as a JSON object, unless there are none.
pub(crate) fn object<'a>(
    pairs: impl Iterator<Item = (&'a str, impl Serialize)>,
) -> Option<Box<RawValue>> {
    let mut json = Vec::new();
    (&mut serde_json::Serializer::new(&mut json))
        .collect_map(pairs)
        .ok()?;
    RawValue::from_string(String::from_utf8(json).ok().filter(|json| json != "{}")?).ok()
}
