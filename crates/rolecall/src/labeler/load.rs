//! From a model's name or path to its engine.

use crate::constituent::ConstituentEngine;
use crate::engine::Engine;
use crate::lexical::LexicalEngine;
use crate::store::container::Container;
use crate::store::hub::DownloadProgress;
use crate::store::{self, Card, open};
use crate::{Error, Result};

pub(crate) struct LoadedEngine {
    pub engine: Box<dyn Engine>,
    pub checksum: String,
}

pub(crate) fn load_engine(model: Option<&str>, progress: DownloadProgress) -> Result<LoadedEngine> {
    engine_of(&open(model)?, progress)
}

fn engine_of(container: &Container, progress: DownloadProgress) -> Result<LoadedEngine> {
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub numbered_name: Option<String>,
    pub bytes: usize,
    pub checksum: String,
    pub kernels: &'static str,
}

pub fn describe(model: Option<&str>) -> Result<Description> {
    let container = open(model)?;
    Ok(Description {
        card: container.json(Card::ENTRY)?,
        numbered_name: store::numbered_name(model.unwrap_or(store::DEFAULT)).map(str::to_owned),
        bytes: container.size(),
        checksum: container.checksum(),
        kernels: crate::encoder::kernel_name(),
    })
}
