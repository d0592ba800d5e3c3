//! From a request's body to inputs. A bad item becomes an error record; a bad body fails whole.

use rolecall::Input;
use rolecall::internal::parse_json_input;
use serde_json::value::RawValue;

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
    let is_array = json.starts_with('[');
    let items: serde_json::Result<Vec<&RawValue>> = if is_array {
        serde_json::from_str(json)
    } else {
        serde_json::from_str(json).map(|item| vec![item])
    };
    let items = items.map_err(|error| malformed(&error))?;

    let is_object = json.starts_with('{');
    let (fits, expected) = match query.route {
        Route::Label => (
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

    let input = |(item, position): (&RawValue, u64)| match query.route {
        Route::Label => parse_json_input(item.get(), &query.keys).or_position(position),
        _ => sentence(item.get()),
    };
    let inputs = items.into_iter().zip(1..).map(input).collect();
    Ok(Items { inputs, is_array })
}

/// AllenNLP's input, whose other keys mean nothing.
fn sentence(json: &str) -> Input {
    #[derive(serde::Deserialize)]
    struct Item<'a> {
        #[serde(borrow)]
        sentence: &'a RawValue,
    }
    match serde_json::from_str::<Item>(json) {
        // The shared reader repairs half a surrogate pair, which Python can send.
        Ok(item) if json.starts_with('{') && item.sentence.get().starts_with('"') => {
            Input::from_json(&format!("{{\"sentence\":{}}}", item.sentence))
        }
        _ => Input::unreadable("missing_text", "expected a string under \"sentence\""),
    }
}
