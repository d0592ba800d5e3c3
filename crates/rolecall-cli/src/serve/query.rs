//! What a request's route and query parameters ask for.

use std::str::FromStr;

use clap::ValueEnum;
use rolecall::internal::{JsonKeys, OutputFormat, engine_of, with_trees};
use rolecall::{EngineKind, Labeler, Options};
use serde::de::DeserializeOwned;

use super::failure::Failure;
use crate::formats::ToFormat;

const NAMES: &str = "engine, predicates, decode, min-confidence, max-words, no-split, no-tokens, \
                     explain, field, id-field and to";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Label,
    Predict,
    PredictBatch,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    /// A record for an object, and an array of them for an array.
    Records,
    /// The same in AllenNLP's shape.
    Predictions,
    /// The records of `--to html` without the page around them.
    HtmlFragment,
    /// What `label --to` writes.
    File(OutputFormat),
}

pub struct Query {
    pub route: Route,
    /// An index into the server's labelers.
    pub engine: usize,
    pub options: Options,
    pub keys: JsonKeys,
    pub output: Output,
}

impl Query {
    pub fn parse(route: Route, query: &str, labelers: &[Labeler]) -> Result<Self, Failure> {
        let mut parsed = Self {
            route,
            engine: 0,
            options: Options::default(),
            keys: JsonKeys::default(),
            output: match route {
                Route::Label => Output::Records,
                _ => Output::Predictions,
            },
        };
        for (name, value) in form_urlencoded::parse(query.as_bytes()) {
            let result = parsed.set(&name.replace('_', "-"), &value, labelers);
            result.map_err(|cause| {
                Failure::invalid("invalid_option", format!("{name}={value}: {cause}"))
            })?;
        }
        parsed.options.validate()?;
        Ok(parsed)
    }

    fn set(&mut self, name: &str, value: &str, labelers: &[Labeler]) -> Result<(), String> {
        let options = &mut self.options;
        match name {
            "engine" => {
                let wanted: EngineKind = choice(value)?;
                let index = labelers.iter().position(|l| engine_of(l) == wanted);
                self.engine = index.ok_or("this server has not loaded that engine")?;
            }
            "predicates" => options.predicates = choice(value)?,
            "decode" => options.decode = choice(value)?,
            "min-confidence" => options.min_confidence = number(value)?,
            "max-words" => options.max_words = number(value)?,
            "no-split" => options.split = !flag(value)?,
            "no-tokens" => options.tokens = !flag(value)?,
            "explain" => options.explain = flag(value)?,
            // As in `label`, the predicates of a JSON record count with it and without it.
            "gold-predicates" => _ = flag(value)?,
            "field" | "id-field" | "to" if self.route != Route::Label => {
                return Err("only /v1/label has this option".into());
            }
            "field" => self.keys.text = Some(value.into()),
            "id-field" => self.keys.id = Some(value.into()),
            "to" => self.output = output(value)?,
            "model" | "frames" | "threads" => {
                return Err(format!("this is set by `rolecall serve --{name}`"));
            }
            _ => return Err(format!("there is no such option; there are {NAMES}")),
        }
        Ok(())
    }

    /// Trees take hundreds of times the space of their text, so only a short one gets them.
    pub fn options_for(&self, body_bytes: usize) -> Options {
        let is_html = matches!(
            self.output,
            Output::HtmlFragment | Output::File(OutputFormat::Html)
        );
        with_trees(self.options.clone(), is_html && body_bytes <= 32_000)
    }
}

fn output(name: &str) -> Result<Output, String> {
    match (name, ToFormat::from_str(name, false)) {
        ("json", _) => Ok(Output::Records),
        ("html-fragment", _) => Ok(Output::HtmlFragment),
        (_, Ok(format)) => Ok(Output::File(format.resolve(false))),
        _ => Err("expected json, html-fragment, or a format of `rolecall label --to`".into()),
    }
}

fn choice<T: DeserializeOwned>(value: &str) -> Result<T, String> {
    serde_json::from_value(value.into()).map_err(|error| error.to_string())
}

fn number<T: FromStr>(value: &str) -> Result<T, String> {
    value.parse().map_err(|_| "expected a number".into())
}

fn flag(value: &str) -> Result<bool, String> {
    match value.to_lowercase().as_str() {
        "" | "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err("expected true or false".into()),
    }
}
