//! What a request's route and query parameters ask for.

use std::str::FromStr;

use clap::ValueEnum;
use rolecall::internal::{JsonKeys, OutputFormat, engine_of, has_descriptions};
use rolecall::{EngineKind, Labeler, Options, Predicates, StatementOptions};
use serde::de::DeserializeOwned;

use super::Settings;
use super::failure::Failure;
use crate::formats::{ToFormat, ToTable};

const NAMES: &str = "engine, predicates, decode, min-confidence, max-words, no-split, no-tokens, \
                     explain, abbreviations, field, id-field, to, keep, nouns and speaker-field";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Label,
    Statements,
    Predict,
    PredictBatch,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    /// A record for an object, and an array of them for an array.
    Records,
    /// The same in AllenNLP's shape.
    Predictions,
    /// The records of `--to html` without the page around them.
    HtmlFragment,
    /// What `label --to` writes.
    File(OutputFormat),
    /// One array of all the statements.
    Statements,
    /// What `statements --to` writes.
    StatementFile(ToTable),
    /// All that the web page shows and downloads.
    Page,
}

pub struct Query {
    pub route: Route,
    /// An index into the server's labelers.
    pub engine: usize,
    /// Whether that labeler adds descriptions.
    pub described: bool,
    pub options: Options,
    pub statements: StatementOptions,
    pub keys: JsonKeys,
    pub output: Output,
    pub keep: Vec<String>,
}

impl Query {
    pub fn parse(route: Route, query: &str, settings: &Settings) -> Result<Self, Failure> {
        let mut parsed = Self {
            route,
            engine: 0,
            described: false,
            options: Options::default(),
            statements: StatementOptions::default(),
            keys: JsonKeys::default(),
            output: match route {
                Route::Label => Output::Records,
                Route::Statements => Output::Statements,
                Route::Predict | Route::PredictBatch => Output::Predictions,
            },
            keep: Vec::new(),
        };
        for (name, value) in form_urlencoded::parse(query.as_bytes()) {
            let result = parsed.set(&name.replace('_', "-"), &value, &settings.labelers);
            result.map_err(|cause| {
                Failure::invalid("invalid_option", format!("{name}={value}: {cause}"))
            })?;
        }
        parsed.options.validate()?;
        parsed.described = has_descriptions(&settings.labelers[parsed.engine]);
        match parsed.output {
            Output::Statements | Output::StatementFile(_) | Output::Page => {
                parsed.statements.aliases = settings.aliases.clone();
            }
            // A JSON record has all that can be kept.
            Output::Records | Output::File(OutputFormat::Jsonl) => {}
            Output::File(format) if format.table().is_some() => {}
            _ if parsed.keep.is_empty() => {}
            _ => {
                let message = "keep is for the formats csv, tsv and parquet";
                return Err(Failure::invalid("invalid_option", message));
            }
        }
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
            "abbreviations" => options.abbreviations = value.split(',').collect(),
            // As in `label`, the predicates of a JSON record count with it and without it.
            "gold-predicates" => _ = flag(value)?,
            "field" | "id-field" | "to" if self.output == Output::Predictions => {
                return Err("only /v1/label and /v1/statements have this option".into());
            }
            "field" => self.keys.text = Some(value.into()),
            "id-field" => self.keys.id = Some(value.into()),
            "to" if self.route == Route::Label => self.output = output(value)?,
            "to" => self.output = statements_output(value)?,
            "keep" if self.route == Route::Label => {
                self.keep.extend(value.split(',').map(Into::into))
            }
            "keep" => return Err("only /v1/label has this option".into()),
            "nouns" | "speaker-field" if self.route != Route::Statements => {
                return Err("only /v1/statements has this option".into());
            }
            "nouns" => self.statements.nouns = flag(value)?,
            "speaker-field" => self.statements.speaker_field = Some(value.into()),
            "model" | "frames" | "threads" | "aliases" => {
                return Err(format!("this is set by `rolecall serve --{name}`"));
            }
            _ => return Err(format!("there is no such option; there are {NAMES}")),
        }
        Ok(())
    }

    pub fn wants_trees(&self) -> bool {
        use Output::{File, HtmlFragment, Page};
        matches!(self.output, HtmlFragment | File(OutputFormat::Html) | Page)
    }

    /// A light verb gets its roles from its noun, in statements and in AllenNLP's shape. So these
    /// outputs have every predicate labelled, and leave out for themselves what is not wanted.
    pub fn labelling_options(&self) -> Options {
        let mut options = self.options.clone();
        if let (Output::Page, _)
        | (Output::Predictions | Output::File(OutputFormat::AllenNlp), Predicates::Verbs) =
            (self.output, options.predicates)
        {
            options.predicates = Predicates::All;
        }
        options
    }
}

fn output(name: &str) -> Result<Output, String> {
    match (name, ToFormat::from_str(name, false)) {
        ("json", _) => Ok(Output::Records),
        ("html-fragment", _) => Ok(Output::HtmlFragment),
        ("page", _) => Ok(Output::Page),
        (_, Ok(format)) => Ok(Output::File(format.resolve(false))),
        _ => Err("expected json, html-fragment, or a format of `rolecall label --to`".into()),
    }
}

fn statements_output(name: &str) -> Result<Output, String> {
    match (name, ToTable::from_str(name, false)) {
        ("json", _) => Ok(Output::Statements),
        (_, Ok(format)) => Ok(Output::StatementFile(format)),
        _ => Err("expected json, jsonl, csv, tsv, parquet or pretty".into()),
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
