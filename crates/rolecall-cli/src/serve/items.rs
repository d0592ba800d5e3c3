//! From a request's body to inputs. A bad item becomes an error record; a bad body fails whole.

use rolecall::Input;
use rolecall::internal::{parse_json_input, parse_text_or_record, repair_json, split_json_array};
use serde::de::IgnoredAny;

use super::failure::Failure;
use super::query::{Query, Route};

pub struct Items {
    pub inputs: Vec<Input>,
    pub is_array: bool,
}

/// An item takes hundreds of bytes of memory however short it is. Real ones are longer than this,
/// so they reach the limit on the body first.
const BYTES_PER_ITEM: usize = 16;

pub fn parse(body: &[u8], query: &Query, max_body: usize) -> Result<Items, Failure> {
    let malformed = |cause: &dyn std::fmt::Display| {
        Failure::invalid("invalid_json", format!("the body is not JSON: {cause}"))
    };
    let json = str::from_utf8(body).map_err(|error| malformed(&error))?;
    let json = json.trim_start_matches('\u{feff}').trim_ascii();
    check_syntax(json).map_err(|error| malformed(&error))?;
    let array = split_json_array(json);
    let (is_array, items) = (array.is_some(), array.unwrap_or_else(|| vec![json]));

    let is_object = json.starts_with('{');
    let (fits, expected) = match query.route {
        Route::Label | Route::Statements => (
            is_object || is_array,
            r#"an object such as {"text": "Ada left."}, or an array of them"#,
        ),
        Route::Predict => (is_object, r#"an object such as {"sentence": "Ada left."}"#),
        Route::PredictBatch => (is_array, r#"an array such as [{"sentence": "Ada left."}]"#),
    };
    if !fits {
        let message = format!("expected {expected}");
        return Err(Failure::invalid("invalid_input", message));
    }
    let most = max_body.max(1_000_000) / BYTES_PER_ITEM;
    if items.len() > most {
        return Err(Failure::too_large(format!(
            "the request is over the limit of {most} items; split it, or raise --max-body"
        )));
    }

    let input = |(item, position): (&str, u64)| match query.route {
        Route::Label => parse_json_input(item, &query.keys).or_position(position),
        Route::Statements => parse_text_or_record(item.into(), &query.keys).or_position(position),
        Route::Predict | Route::PredictBatch => sentence(item),
    };
    let inputs = items.into_iter().zip(1..).map(input).collect();
    Ok(Items { inputs, is_array })
}

/// What is repaired in a file passes, such as `NaN`. Each item is then repaired by itself, so that
/// it has its own warning.
fn check_syntax(json: &str) -> serde_json::Result<()> {
    let check = |json: &str| serde_json::from_str::<IgnoredAny>(json).map(drop);
    check(json).or_else(|error| match repair_json(json) {
        Ok((repaired, _)) if check(&repaired).is_ok() => Ok(()),
        _ => Err(error),
    })
}

/// AllenNLP's input, whose other keys mean nothing.
fn sentence(json: &str) -> Input {
    #[derive(serde::Deserialize)]
    struct Item {
        sentence: String,
    }
    let object = repair_json(json).ok().filter(|_| json.starts_with('{'));
    match object.and_then(|(json, _)| serde_json::from_str::<Item>(&json).ok()) {
        Some(item) => Input::sentence(item.sentence),
        None => Input::unreadable("missing_text", "expected a string under \"sentence\""),
    }
}
