//! The arguments of `load`, and the options of a call.

use pyo3::prelude::*;
use rolecall::internal::Stop;
use rolecall::{EngineKind, LabelerBuilder, Options, Predicates};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::errors::{OptionsError, exception};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    model: Option<String>,
    engine: Option<EngineKind>,
    threads: Option<usize>,
    frames: Option<String>,
    cache: bool,
}

pub fn builder(settings: &str) -> PyResult<LabelerBuilder> {
    let settings: Settings = parse(settings)?;
    let mut builder = LabelerBuilder::default()
        .cache(settings.cache)
        .on_download(rolecall_cli::progress::download());
    if let Some(model) = settings.model {
        builder = builder.model(model);
    }
    if let Some(engine) = settings.engine {
        builder = builder.engine(engine);
    }
    if let Some(threads) = settings.threads {
        builder = builder.threads(threads);
    }
    if let Some(frames) = settings.frames {
        builder = builder.frames(frames);
    }
    Ok(builder)
}

/// The options of one call or pipe. Its work stops when it is interrupted or dropped.
#[pyclass(frozen, module = "rolecall._native")]
pub struct Job {
    pub options: Options,
    /// The kinds of predicates to list, if the answer is in AllenNLP's shape instead of records.
    pub allennlp: Option<Predicates>,
    pub stop: Stop,
}

#[pymethods]
impl Job {
    #[new]
    fn new(options: &str, allennlp: bool) -> PyResult<Self> {
        let mut options: Options = parse(options)?;
        options.validate().map_err(exception)?;
        // A light verb takes its arguments from a noun, which is labelled but not listed.
        let allennlp =
            allennlp.then(|| std::mem::replace(&mut options.predicates, Predicates::All));
        let stop = Stop::attach(&mut options);
        Ok(Self {
            options,
            allennlp,
            stop,
        })
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop.request();
    }
}

/// Reads an object whose keys are all optional. It tries them one by one to name a wrong one.
pub fn parse<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    let wrong = |name: &str, error| OptionsError::new_err(format!("{name}: {error}"));
    let object: Map<String, Value> = serde_json::from_str(json)
        .map_err(|_| OptionsError::new_err("options must be finite numbers or valid Unicode"))?;
    for (name, value) in &object {
        T::deserialize(json!({ name: value })).map_err(|error| wrong(name, error))?;
    }
    T::deserialize(object).map_err(|error| wrong("options", error))
}
