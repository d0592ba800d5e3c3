//! The encoder's part of a lexical model's file.

use std::path::PathBuf;

use rolecall_nn::{EncoderConfig, Pretrained, Weights};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::store::container::Container;
use crate::store::hub::{DownloadProgress, Hub};

pub(crate) const NETWORK: &str = "network.";
pub(crate) const TOKENIZER: &str = "tokenizer";
pub(crate) const SETTINGS: &str = "settings";

/// The pretrained encoder that an adapter model leaves out of its file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Base {
    pub name: String,
    /// SHA-256 of its `model.safetensors`.
    pub checksum: String,
}

impl Base {
    /// The folder that holds it.
    pub fn fetch(&self, progress: DownloadProgress) -> Result<PathBuf> {
        Hub::from_environment().fetch(&self.name, Some(&self.checksum), progress)
    }
}

/// The keys of a model's settings that describe its encoder.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct EncoderSettings {
    pub encoder: EncoderConfig,
    pub base: Option<Base>,
}

impl EncoderSettings {
    pub fn read(container: &Container) -> Result<Self> {
        let settings: Self = container.json(SETTINGS)?;
        settings.check(container)?;
        Ok(settings)
    }

    pub fn check(&self, container: &Container) -> Result<()> {
        let EncoderConfig {
            layers,
            hidden,
            heads,
            intermediate,
            vocabulary,
            positions,
            ..
        } = self.encoder;
        let plausible = layers <= 256
            && [hidden, heads, intermediate, vocabulary, positions]
                .iter()
                .all(|size| (1..1 << 24).contains(size));
        plausible
            .then_some(())
            .ok_or_else(|| container.damaged("the encoder's sizes are wrong"))
    }

    /// The whole network in f32: the file's tensors over those of the base, adapters unmerged.
    pub fn read_weights(
        &self,
        container: &Container,
        progress: DownloadProgress,
    ) -> Result<Weights> {
        let mut weights = match &self.base {
            Some(base) => Pretrained::read(&base.fetch(progress)?)?.weights,
            None => Weights::new(),
        };
        weights.extend(container.weights(NETWORK)?);
        Ok(weights)
    }
}
