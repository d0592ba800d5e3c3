//! The JSON input object, which the command line, the server and Python all take.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Content, Input};
use crate::Problem;
use crate::input::limits::{MAX_JSON_DEPTH, MAX_RECORD_BYTES, record_too_large};

/// Other names for the keys `text` and `id`.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct JsonKeys {
    pub text: Option<String>,
    pub id: Option<String>,
}

/// Reads an object, or a string as its text. What cannot be used yields an error record.
pub fn parse(json: &str, keys: &JsonKeys) -> Input {
    let mut input = Input::text("");
    if let Err(problem) = fill(&mut input, json, keys) {
        input.content = Err(problem);
    }
    input
}

fn invalid(message: impl Into<String>) -> Problem {
    Problem::new("invalid_input", message)
}

fn fill(input: &mut Input, json: &str, keys: &JsonKeys) -> Result<(), Problem> {
    if json.len() > MAX_RECORD_BYTES {
        return Err(record_too_large());
    }
    let (json, repair) = tidy(json)?;
    input
        .warnings
        .extend(repair.map(|message| Problem::new("repaired_json", message)));
    let syntax = |error: serde_json::Error| {
        // The position is one in the tidied text, which the user never sees.
        let error = error.to_string();
        let cause = error.split(" at line ").next().unwrap_or_default();
        Problem::new("invalid_json", format!("this is not valid JSON: {cause}"))
    };
    if !json.starts_with('{') {
        let value: &RawValue = serde_json::from_str(&json).map_err(syntax)?;
        let expected = "expected an object with \"text\", \"sentence\" or \"tokens\"";
        input.content = Ok(Content::Text(
            typed(value).ok_or_else(|| invalid(expected))?,
        ));
        return Ok(());
    }
    let mut object: Object = serde_json::from_str(&json).map_err(syntax)?;
    input.header.id = object
        .take(keys.id.as_deref().unwrap_or("id"))
        .map(ToOwned::to_owned);
    let text_key = match &keys.text {
        Some(key) => key,
        None if !object.has("text") && object.has("sentence") => "sentence",
        None => "text",
    };
    let text = object.take(text_key);
    // Beside a text, `"tokens": 57` is somebody's count, and goes back to them.
    let is_count =
        |(key, value): &(String, &RawValue)| key == "tokens" && typed::<f64>(value).is_some();
    let counted = text.is_some() && object.0.iter().any(is_count);
    let tokens = if counted { None } else { object.take("tokens") };
    let predicates = object.take("predicates");
    input.header.meta = meta(object.0.iter().map(|(key, value)| (key.as_str(), *value)));

    let text: Option<String> = field(text, text_key, "a string")?;
    input.predicates = predicates.map(indices).transpose()?;
    input.content = Ok(
        match (field(tokens, "tokens", "an array of strings")?, text) {
            (Some(tokens), text) => Content::Tokens { tokens, text },
            (None, Some(text)) if text_key == "sentence" => Content::Sentence(text),
            (None, Some(text)) => Content::Text(text),
            (None, None) => return Err(missing_text(text_key, &object)),
        },
    );
    Ok(())
}

/// Data frames write 1 as `1.0`.
fn indices(value: &RawValue) -> Result<Vec<usize>, Problem> {
    let index = |number: f64| (number >= 0.0 && number.fract() == 0.0).then_some(number as usize);
    let indices =
        typed::<Vec<f64>>(value).and_then(|numbers| numbers.into_iter().map(index).collect());
    indices.ok_or_else(|| invalid("\"predicates\" must be an array of token indices, from 0"))
}

fn missing_text(key: &str, object: &Object) -> Problem {
    let mut message = format!("the record has no {key:?}, or it is null");
    if let Some((other, _)) = object
        .0
        .iter()
        .find(|(_, value)| value.get().starts_with('"'))
    {
        message += &format!("; to label another key, such as {other:.40?}, name it with --field");
    }
    Problem::new("missing_text", message)
}

fn typed<'a, T: Deserialize<'a>>(value: &'a RawValue) -> Option<T> {
    serde_json::from_str(value.get()).ok()
}

fn field<'a, T: Deserialize<'a>>(
    value: Option<&'a RawValue>,
    key: &str,
    expected: &str,
) -> Result<Option<T>, Problem> {
    let wrong = || invalid(format!("{key:?} must be {expected}"));
    value
        .map(|value| typed(value).ok_or_else(wrong))
        .transpose()
}

/// The pairs as a JSON object, unless there are none.
pub(crate) fn meta<'a>(
    pairs: impl Iterator<Item = (&'a str, impl serde::Serialize)>,
) -> Option<Box<RawValue>> {
    let mut json = Vec::new();
    serde::Serializer::collect_map(&mut serde_json::Serializer::new(&mut json), pairs).ok()?;
    RawValue::from_string(String::from_utf8(json).ok().filter(|json| json != "{}")?).ok()
}

/// An object's keys in their order, with their values as they were written.
struct Object<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Object<'a> {
    fn has(&self, key: &str) -> bool {
        self.0
            .iter()
            .any(|(name, value)| name == key && value.get() != "null")
    }

    /// Removes a key. Of repeated ones the last counts, and `null` counts as absent.
    fn take(&mut self, key: &str) -> Option<&'a RawValue> {
        let (_, value) = self.0.extract_if(.., |(name, _)| name == key).last()?;
        (value.get() != "null").then_some(value)
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries;
        impl<'de> Visitor<'de> for Entries {
            type Value = Object<'de>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let entries = std::iter::from_fn(|| map.next_entry().transpose());
                entries.collect::<Result<_, _>>().map(Object)
            }
        }
        deserializer.deserialize_map(Entries)
    }
}

/// Puts JSON on one line, since parts of it are copied to the output, and checks its depth. Also
/// repairs what Python and hand editing leave in it, and says what that was.
fn tidy(json: &str) -> Result<(String, Option<&'static str>), Problem> {
    let mut tidy = String::with_capacity(json.len());
    let (mut in_string, mut depth, mut repair) = (false, 0usize, None);
    let mut rest = json.trim_start_matches('\u{feff}').trim();
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        let mut replacement = None;
        match (in_string, c) {
            (_, '"') => in_string = !in_string,
            (true, '\\') => match (code_unit(rest), rest.get(6..).and_then(code_unit)) {
                (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => length = 12,
                (Some(0xd800..0xe000), _) => {
                    repair = Some("half of a surrogate pair became U+FFFD");
                    (length, replacement) = (6, Some("\u{fffd}".to_owned()));
                }
                _ => length += rest[1..].chars().next().map_or(0, char::len_utf8),
            },
            (true, '\0'..' ') => {
                repair = Some("a control character in a string was not escaped");
                replacement = Some(format!("\\u{:04x}", u32::from(c)));
            }
            (false, '[' | '{') if depth == MAX_JSON_DEPTH => {
                let message =
                    format!("the JSON is nested over the limit of {MAX_JSON_DEPTH} levels");
                return Err(Problem::new("too_deep", message));
            }
            (false, '[' | '{') => depth += 1,
            (false, ']' | '}') => depth = depth.saturating_sub(1),
            // A space stays between two values, so that `[1 2]` does not turn into `[12]`.
            (false, ' ' | '\t' | '\n' | '\r') => {
                let next = rest.trim_ascii_start();
                let joins =
                    tidy.ends_with(char::is_alphanumeric) && !next.starts_with([',', ']', '}']);
                (length, replacement) = (
                    rest.len() - next.len(),
                    Some(if joins { " " } else { "" }.into()),
                );
            }
            (false, 'N' | 'I' | '-') => {
                if let Some(word) = ["NaN", "Infinity", "-Infinity"]
                    .iter()
                    .find(|w| rest.starts_with(**w))
                {
                    repair = Some("NaN or Infinity, which JSON does not have, became null");
                    (length, replacement) = (word.len(), Some("null".into()));
                }
            }
            _ => {}
        }
        tidy.push_str(replacement.as_deref().unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
    Ok((tidy, repair))
}

/// The value of a leading `\uXXXX`.
fn code_unit(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("\\u")?.get(..4)?;
    u16::from_str_radix(digits, 16).ok()
}
