//! A lexical model in its file.

use rolecall_nn::inference::Stored;
use rolecall_nn::{EncoderConfig, NetworkConfig, Tensor, Weights};
use serde::{Deserialize, Serialize};

use super::architecture::{Architecture, Layout};
use super::calibration::Calibration;
use super::heads::Heads;
use crate::Result;
use crate::encoder::file::{Base, EncoderSettings, NETWORK, SETTINGS, TOKENIZER};
use crate::store::Card;
use crate::store::container::{Container, ContainerWriter};
use crate::store::hub::DownloadProgress;

pub(super) const LABELS: &str = "labels";
const ROLE_WEIGHTS: &str = "heads.roles";
const SENSE_VECTORS: &str = "heads.senses";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub encoder: EncoderConfig,
    pub architecture: Architecture,
    pub base: Option<Base>,
    pub calibration: Calibration,
}

impl Settings {
    pub fn read(container: &Container) -> Result<Self> {
        let settings: Self = container.json(SETTINGS)?;
        settings
            .architecture
            .check()
            .map_err(|cause| container.damaged(cause))?;
        settings.of_encoder().check(container)?;
        Ok(settings)
    }

    pub fn of_encoder(&self) -> EncoderSettings {
        EncoderSettings {
            encoder: self.encoder.clone(),
            base: self.base.clone(),
        }
    }

    pub fn network(&self) -> NetworkConfig {
        NetworkConfig {
            encoder: self.encoder.clone(),
            towers: Layout::new(&self.architecture).towers,
        }
    }

    pub(super) fn read_heads(&self, container: &Container) -> Result<Heads> {
        let heads = Heads {
            layout: Layout::new(&self.architecture),
            labels: container.json(LABELS)?,
            role_weights: container.tensor(ROLE_WEIGHTS)?,
            sense_vectors: container.tensor(SENSE_VECTORS)?,
            calibration: self.calibration,
        };
        heads
            .is_consistent()
            .then_some(heads)
            .ok_or_else(|| container.damaged("its labels and weights do not match"))
    }
}

/// A whole model in full precision, as training holds it.
pub(crate) struct LexicalModel {
    pub settings: Settings,
    pub tokenizer: Vec<u8>,
    pub heads: Heads,
    pub weights: Weights,
}

impl LexicalModel {
    pub fn read(container: &Container, progress: DownloadProgress) -> Result<Self> {
        let settings = Settings::read(container)?;
        Ok(Self {
            tokenizer: container.bytes(TOKENIZER)?.to_vec(),
            heads: settings.read_heads(container)?,
            weights: settings.of_encoder().read_weights(container, progress)?,
            settings,
        })
    }

    /// Quantises the model. With a base, the file holds only the tensors in `trained`.
    pub fn write(&self, trained: &Weights, card: &Card) -> Result<ContainerWriter<'static>> {
        let mut writer = ContainerWriter::default();
        writer.json(Card::ENTRY, card)?;
        writer.json(
            SETTINGS,
            &Settings {
                calibration: self.heads.calibration,
                ..self.settings.clone()
            },
        )?;
        writer.json(LABELS, &self.heads.labels)?;
        writer.bytes(TOKENIZER, self.tokenizer.clone());
        writer.floats(
            ROLE_WEIGHTS,
            &self.heads.role_weights.shape,
            &self.heads.role_weights.values,
        );
        writer.stored(
            SENSE_VECTORS,
            &Stored::quantize(&self.heads.sense_vectors, i8::MAX),
        );

        let mut store = |name: &str, tensor: &Tensor| {
            let entry = format!("{NETWORK}{name}");
            match quantisation_limit(name, tensor) {
                Some(limit) => writer.stored(&entry, &Stored::quantize(tensor, limit)),
                None => writer.floats(&entry, &tensor.shape, &tensor.values),
            }
        };
        let frozen = |name: &String| {
            self.weights
                .get(name)
                .filter(|_| self.settings.base.is_none())
        };
        for (name, _) in self.settings.network().shapes() {
            if let Some(tensor) = trained.get(&name).or_else(|| frozen(&name)) {
                store(&name, tensor);
            }
        }
        for (name, tensor) in trained
            .iter()
            .filter(|(name, _)| name.contains(".adapter_"))
        {
            store(name, tensor);
        }
        Ok(writer)
    }
}

/// Weights that meet int8 activations stay within ±63, since AVX2's `maddubs` would saturate beyond.
fn quantisation_limit(name: &str, tensor: &Tensor) -> Option<i8> {
    if tensor.shape.len() != 2 || name == "embeddings.positions" {
        None
    } else if name.ends_with(".weight") {
        Some(63)
    } else {
        Some(i8::MAX)
    }
}
