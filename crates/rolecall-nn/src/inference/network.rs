//! Checks stored tensors and packs them into a network.

use std::borrow::Cow;

use super::instructions::Instructions;
use super::kernels::Kernels;
use super::linear::Linear;
use super::matrix::Matrix;
use super::stored::{PRODUCT_LIMIT, Stored, quantize_row};
use crate::{EncoderConfig, Error, NetworkConfig, Result};

type Lookup<'a> = &'a (dyn Fn(&str) -> Option<Stored<'static>> + Sync);

/// An immutable network that any number of threads can run, each with its own scratch space.
pub struct Int8Network {
    pub(super) config: NetworkConfig,
    pub(super) kernels: Kernels,
    pub(super) words: Stored<'static>,
    pub(super) positions: Stored<'static>,
    pub(super) embedding_norm: Norm,
    pub(super) layers: Vec<Layer>,
    pub(super) towers: Vec<Tower>,
}

pub struct Layer {
    pub qkv: Linear,
    pub attention_output: Linear,
    pub attention_norm: Norm,
    pub expand: Linear,
    pub contract: Linear,
    pub output_norm: Norm,
}

pub struct Tower {
    pub hidden: Linear,
    pub output: Linear,
}

pub struct Norm {
    pub weight: Matrix,
    pub bias: Matrix,
    pub width: usize,
    pub epsilon: f32,
}

impl Int8Network {
    /// `tensor(name)` gives each tensor of `config.shapes()`. The weights of products are
    /// quantised if they come as floats; the embedding tables are kept as they come.
    pub fn new(config: &NetworkConfig, tensor: Lookup) -> Result<Self> {
        Self::with_instructions(config, tensor, Instructions::chosen())
    }

    pub fn with_instructions(
        config: &NetworkConfig,
        tensor: Lookup,
        instructions: Instructions,
    ) -> Result<Self> {
        check_config(config)?;
        let kernels = Kernels::new(instructions).ok_or_else(|| {
            Error::Device(format!("this processor lacks {}", instructions.name()))
        })?;
        let encoder = &config.encoder;
        let source = Source { encoder, tensor };
        let hidden = encoder.hidden;
        let towers = config.towers.iter().enumerate().map(|(index, tower)| {
            let name = |part| format!("towers.{index}.{part}");
            Ok(Tower {
                hidden: source.linear(&name("hidden"), tower.hidden, hidden)?,
                output: source.linear(&name("output"), tower.outputs, tower.hidden)?,
            })
        });
        Ok(Self {
            config: config.clone(),
            kernels,
            words: source.checked("embeddings.words", &[encoder.vocabulary, hidden])?,
            positions: source.checked("embeddings.positions", &[encoder.positions, hidden])?,
            embedding_norm: source.norm("embeddings.norm")?,
            layers: (0..encoder.layers)
                .map(|index| source.layer(index))
                .collect::<Result<_>>()?,
            towers: towers.collect::<Result<_>>()?,
        })
    }

    pub fn config(&self) -> &NetworkConfig {
        &self.config
    }
}

fn check_config(config: &NetworkConfig) -> Result<()> {
    /// Keeps the sum of a row's byte products within 32 bits.
    const WIDEST: usize = 1 << 16;
    let encoder = &config.encoder;
    let mut widths = [encoder.hidden, encoder.heads, encoder.intermediate]
        .into_iter()
        .chain(config.towers.iter().flat_map(|t| [t.hidden, t.outputs]));
    let sound = widths.all(|width| (1..=WIDEST).contains(&width))
        && encoder.hidden.is_multiple_of(encoder.heads)
        && (0.0..1.0).contains(&encoder.norm_epsilon);
    if sound {
        Ok(())
    } else {
        Err(Error::Weights(format!(
            "no network has this shape: {config:?}"
        )))
    }
}

struct Source<'a> {
    encoder: &'a EncoderConfig,
    tensor: Lookup<'a>,
}

impl Source<'_> {
    fn layer(&self, index: usize) -> Result<Layer> {
        let name = |part| format!("layers.{index}.{part}");
        let (hidden, intermediate) = (self.encoder.hidden, self.encoder.intermediate);
        Ok(Layer {
            qkv: self.linear(&name("qkv"), 3 * hidden, hidden)?,
            attention_output: self.linear(&name("attention_output"), hidden, hidden)?,
            attention_norm: self.norm(&name("attention_norm"))?,
            expand: self.linear(&name("expand"), intermediate, hidden)?,
            contract: self.linear(&name("contract"), hidden, intermediate)?,
            output_norm: self.norm(&name("output_norm"))?,
        })
    }

    fn linear(&self, name: &str, outputs: usize, inputs: usize) -> Result<Linear> {
        let bias = self.vector(&format!("{name}.bias"), outputs)?;
        let (values, scales) = match self.checked(&format!("{name}.weight"), &[outputs, inputs])? {
            Stored::Int8 { values, scales, .. } => (values, scales),
            Stored::Float { values, .. } => {
                let mut rounded = vec![0; values.len()];
                let scales = (values.chunks(inputs).zip(rounded.chunks_mut(inputs)))
                    .map(|(row, rounded)| quantize_row(row, PRODUCT_LIMIT, rounded))
                    .collect();
                (Cow::Owned(rounded), scales)
            }
        };
        Linear::pack(&values, inputs, &scales, &bias).ok_or_else(|| {
            Error::Weights(format!(
                "tensor {name}.weight has integers out of the range of int8 products"
            ))
        })
    }

    fn norm(&self, name: &str) -> Result<Norm> {
        let width = self.encoder.hidden;
        Ok(Norm {
            weight: Matrix::from_row(&self.vector(&format!("{name}.weight"), width)?),
            bias: Matrix::from_row(&self.vector(&format!("{name}.bias"), width)?),
            width,
            epsilon: self.encoder.norm_epsilon,
        })
    }

    fn vector(&self, name: &str, length: usize) -> Result<Vec<f32>> {
        Ok(self.checked(name, &[length])?.to_tensor().values)
    }

    fn checked(&self, name: &str, shape: &[usize]) -> Result<Stored<'static>> {
        let fault = |what: String| Error::Weights(format!("tensor {name} {what}"));
        let stored = (self.tensor)(name).ok_or_else(|| fault("is missing".into()))?;
        if stored.shape() != shape {
            let found = stored.shape();
            return Err(fault(format!("has shape {found:?}, not {shape:?}")));
        }
        let size = shape
            .iter()
            .try_fold(1usize, |size, &n| size.checked_mul(n));
        let (complete, floats) = match &stored {
            Stored::Float { values, .. } => (Some(values.len()) == size, values),
            Stored::Int8 { values, scales, .. } => (
                Some(values.len()) == size && scales.len() == shape[0],
                scales,
            ),
        };
        if !complete {
            return Err(fault(format!("does not fill its shape {shape:?}")));
        }
        // No early exit, so that the loop vectorises.
        if !floats.iter().fold(true, |all, v| all & v.is_finite()) {
            return Err(fault("holds a value that is not a finite number".into()));
        }
        Ok(stored)
    }
}
