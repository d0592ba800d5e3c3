//! The JSON input object, which the command line, the server and Python all take.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::repair::tidy;
use super::{Content, Input, whole_table};
use crate::Problem;
use crate::input::limits::{MAX_RECORD_BYTES, MAX_STORED_BYTES, record_too_large};
use crate::record::stored;
use crate::table::{self, object::Object};

/// Other names for the keys `text` and `id`.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct JsonKeys {
    /// From `--field`.
    pub text: Option<String>,
    /// From `--id-field`.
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

/// Like [`parse`], but a record that `label` wrote stands for itself, and needs no model.
pub fn parse_text_or_record(json: String, keys: &JsonKeys) -> Input {
    let fits = json.len() <= MAX_STORED_BYTES;
    // Parts of it are copied to the output, so they must be on one line.
    let tidied = (fits && json.contains('\n'))
        .then(|| tidy(&json).ok())
        .flatten();
    let json = tidied.map_or(json, |(json, _)| json);
    let record = Object::of(fits.then_some(&json));
    if !stored::is_record(&record) {
        return parse(&json, keys);
    }
    let header = stored::header(&record);
    Input {
        header,
        ..Input::new(Ok(Content::Stored(json)))
    }
}

fn invalid(message: impl Into<String>) -> Problem {
    Problem::new("invalid_input", message)
}

fn fill(input: &mut Input, json: &str, keys: &JsonKeys) -> Result<(), Problem> {
    if json.len() > MAX_RECORD_BYTES {
        return Err(whole_table::explain(
            record_too_large(),
            whole_table::starts_like_one(json),
        ));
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
        let wrong = || whole_table::explain(invalid(expected), json.starts_with('['));
        input.content = Ok(Content::Text(typed(value).ok_or_else(wrong)?));
        return Ok(());
    }
    let object = serde_json::from_str(&json).map_err(syntax)?;
    let is_table = || whole_table::is_one(&Object::of(Some(&json)));
    fill_from_object(input, object, keys).map_err(|it| whole_table::explain(it, is_table()))
}

fn fill_from_object(input: &mut Input, mut object: Object, keys: &JsonKeys) -> Result<(), Problem> {
    input.header.id = object
        .take(keys.id.as_deref().unwrap_or("id"))
        .map(ToOwned::to_owned);
    let text_key = match &keys.text {
        Some(key) => key,
        None if object.get("text").is_none() && object.get("sentence").is_some() => "sentence",
        None => "text",
    };
    let has_key = object.entries().any(|(key, _)| key == text_key);
    let text = object.take(text_key);
    // Beside a text, `"tokens": 57` is somebody's count, and goes back to them.
    let counted = text.is_some() && object.get("tokens").and_then(typed::<f64>).is_some();
    let tokens = if counted { None } else { object.take("tokens") };
    let predicates = object.take("predicates");
    input.header.meta = table::object::object(object.entries());

    let text: Option<String> = field(text, text_key, "a string")?;
    input.predicates = predicates.map(indices).transpose()?;
    input.content = Ok(
        match (field(tokens, "tokens", "an array of strings")?, text) {
            (Some(tokens), text) => Content::Tokens { tokens, text },
            (None, Some(text)) if text_key == "sentence" => Content::Sentence(text),
            (None, Some(text)) => Content::Text(text),
            (None, None) => return Err(missing_text(text_key, has_key, &object)),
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

/// A key that is there, but null, is the right one, so no other is suggested.
fn missing_text(key: &str, has_key: bool, object: &Object) -> Problem {
    let mut message = format!("the record has no {key:?}, or it is null");
    if let Some((other, _)) = object
        .entries()
        .find(|(_, value)| !has_key && value.get().starts_with('"'))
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
