//! Finding a model by name or path, and loading its engine.

mod builtin;
mod card;
pub(crate) mod container;

use std::path::Path;

pub(crate) use builtin::lasting_name;
pub use card::Card;
use container::Container;

use crate::constituent::ConstituentEngine;
use crate::engine::Engine;
use crate::hub::DownloadProgress;
use crate::lexical::LexicalEngine;
use crate::{Error, Result};

pub(crate) struct LoadedEngine {
    pub engine: Box<dyn Engine>,
    pub checksum: String,
}

/// Opens a built-in model by its name, the embedded one by default, or else a file.
pub(crate) fn open(model: Option<&str>) -> Result<Container> {
    let name = model.unwrap_or("embedded");
    match builtin::find(name) {
        Some(bytes) => Container::parse(name, bytes?.into()),
        // A bare word is more likely a mistyped name than a missing file.
        None if name.chars().all(char::is_alphabetic) && !Path::new(name).exists() => {
            Err(Error::Model(format!(
                "{name}: no such file or built-in model; those are embedded, accurate and constituent"
            )))
        }
        None => Container::open(Path::new(name)),
    }
}

pub(crate) fn load_engine(model: Option<&str>, progress: DownloadProgress) -> Result<LoadedEngine> {
    engine_of(&open(model)?, progress)
}

pub(crate) fn engine_of(container: &Container, progress: DownloadProgress) -> Result<LoadedEngine> {
    let card: Card = container.json(Card::ENTRY)?;
    let engine: Box<dyn Engine> = match card.kind.as_str() {
        "constituent" => Box::new(ConstituentEngine::load(container)?),
        "lexical" => Box::new(LexicalEngine::load(container, progress)?),
        "checkpoint" => {
            return Err(Error::Model(format!(
                "{}: a checkpoint, not a model; finish it with `rolecall train --resume`",
                container.source()
            )));
        }
        other => {
            return Err(Error::Model(format!(
                "{}: this release has no `{other}` engine; upgrade rolecall",
                container.source()
            )));
        }
    };
    Ok(LoadedEngine {
        engine,
        checksum: container.checksum(),
    })
}

/// What `rolecall info` shows.
#[derive(serde::Serialize)]
pub struct Description {
    #[serde(flatten)]
    pub card: Card,
    pub bytes: usize,
    pub checksum: String,
    pub kernels: &'static str,
}

pub fn describe(model: Option<&str>) -> Result<Description> {
    let container = open(model)?;
    Ok(Description {
        card: container.json(Card::ENTRY)?,
        bytes: container.size(),
        checksum: container.checksum(),
        kernels: crate::lexical::kernel_name(),
    })
}
