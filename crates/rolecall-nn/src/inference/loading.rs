//! Checks stored tensors and packs them into a network.

use super::conditioning::{Place, Probe, sample_batch};
use super::embeddings::Embeddings;
use super::instructions::Instructions;
use super::kernels::Kernels;
use super::linear::{Layout, Linear};
use super::matrix::Matrix;
use super::network::{Int8Network, Layer, Norm, Tower};
use super::stored::{PRODUCT_LIMIT, Stored};
use crate::{EncoderConfig, Error, NetworkConfig, Result, TowerConfig};

type Lookup<'a> = &'a (dyn Fn(&str) -> Option<Stored<'static>> + Sync);

impl Int8Network {
    /// `tensor(name)` gives each tensor of `config.shapes()`. The weights of products are
    /// quantised if they come as floats, on the caller's rayon pool if it is in one. The embedding
    /// tables are kept as they come.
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
        let mut loader = Loader {
            encoder,
            tensor,
            layout: kernels.layout(),
            probe: None,
        };
        let table = |name, rows| loader.checked(name, &[rows, encoder.hidden]);
        let embeddings = Embeddings {
            words: table("embeddings.words", encoder.vocabulary)?,
            positions: table("embeddings.positions", encoder.positions)?,
            norm: loader.norm("embeddings.norm")?,
        };
        if let Some(Stored::Float { .. }) = tensor("layers.0.qkv.weight") {
            let (sample, mut states) = (sample_batch(encoder), Matrix::default());
            embeddings.embed(&kernels, &sample, &mut states);
            loader.probe = Some(Probe::new(&kernels, encoder, sample.lengths, states));
        }
        let layers = (0..encoder.layers)
            .map(|index| loader.layer(index))
            .collect::<Result<_>>()?;
        let towers = (config.towers.iter().enumerate())
            .map(|(index, tower)| loader.tower(index, tower))
            .collect::<Result<_>>()?;
        Ok(Self {
            config: config.clone(),
            kernels,
            embeddings,
            layers,
            towers,
        })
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
        && (1..=u32::MAX as usize).contains(&encoder.vocabulary)
        && encoder.positions > 0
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

struct Loader<'a> {
    encoder: &'a EncoderConfig,
    tensor: Lookup<'a>,
    layout: Layout,
    /// Present if the encoder comes as floats. It needs the products in the order that they run.
    probe: Option<Probe<'a>>,
}

impl Loader<'_> {
    fn layer(&mut self, index: usize) -> Result<Layer> {
        let name = |part| format!("layers.{index}.{part}");
        let (hidden, wide) = (self.encoder.hidden, self.encoder.intermediate);
        let attention_norm = self.norm(&name("attention_norm"))?;
        let output_norm = self.norm(&name("output_norm"))?;
        let (first, second) = (
            Place::Residual(&attention_norm),
            Place::Residual(&output_norm),
        );
        Ok(Layer {
            qkv: self.linear(&name("qkv"), [3 * hidden, hidden], Place::Attention)?,
            attention_output: self.linear(&name("attention_output"), [hidden, hidden], first)?,
            expand: self.linear(&name("expand"), [wide, hidden], Place::Expansion)?,
            contract: self.linear(&name("contract"), [hidden, wide], second)?,
            attention_norm,
            output_norm,
        })
    }

    fn tower(&mut self, index: usize, tower: &TowerConfig) -> Result<Tower> {
        let name = |part| format!("towers.{index}.{part}");
        let shape = [tower.hidden, self.encoder.hidden];
        Ok(Tower {
            hidden: self.linear(&name("hidden"), shape, Place::Expansion)?,
            output: self.linear(
                &name("output"),
                [tower.outputs, tower.hidden],
                Place::Output,
            )?,
        })
    }

    fn linear(&mut self, name: &str, shape: [usize; 2], place: Place) -> Result<Linear> {
        let bias = self.vector(&format!("{name}.bias"), shape[0])?;
        let mut weights = self.checked(&format!("{name}.weight"), &shape)?;
        if self.probe.is_none() && matches!(weights, Stored::Float { .. }) {
            weights = Stored::quantize(&weights.to_tensor(), PRODUCT_LIMIT);
        }
        let linear = match &weights {
            Stored::Int8 { values, scales, .. } => {
                Linear::pack(self.layout, values, shape[1], scales, &bias)
            }
            Stored::Float { values, .. } => {
                (self.probe.as_ref()).and_then(|probe| probe.fit(values, &bias, place))
            }
        };
        let linear = linear.ok_or_else(|| {
            Error::Weights(format!(
                "tensor {name}.weight has values out of the range of int8 products"
            ))
        })?;
        if let Some(probe) = &mut self.probe {
            probe.advance(&linear, place);
        }
        Ok(linear)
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
