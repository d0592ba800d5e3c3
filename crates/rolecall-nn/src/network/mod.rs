//! The encoder and its towers in floating point, forward and backward.

mod activations;
mod backward;
mod forward;
mod layout;
mod model;
mod parameters;
#[cfg(test)]
mod tests;

use model::{Model, Pass};

use crate::cpu::Cpu;
use crate::inference::FrozenMaps;
use crate::kernels::Kernels;
use crate::{Batch, EncoderConfig, Error, NetworkConfig, Result, Update, Weights};

/// What trains, and how.
#[derive(Clone, Debug, Default)]
pub struct Tuning {
    /// On hidden states and attention weights, as in BERT.
    pub encoder_dropout: f32,
    /// On the towers' shared input and on their hidden layers.
    pub tower_dropout: f32,
    /// Has no effect with adapters.
    pub train_word_embeddings: bool,
    /// With 0 the encoder itself trains; otherwise only adapters, biases, norms and towers do.
    pub adapter_rank: usize,
    /// With adapters, multiply by the frozen weights in int8, forward and backward.
    pub int8_base: bool,
    /// So many of the lowest layers, and the embeddings with them, do not train.
    pub frozen_layers: usize,
    /// The learning rate's factor for each layer downwards; 0 or 1 for none.
    pub layer_decay: f32,
    /// For new adapters.
    pub seed: u64,
}

/// A [`Model`] on any back end.
trait AnyModel: Send {
    fn forward(&mut self, batch: &Batch, pass: Pass, output: &mut [f32]) -> Result<()>;
    fn backward(&mut self, pass: Pass, output_gradient: &[f32]) -> Result<()>;
    fn clear_gradients(&mut self) -> Result<()>;
    fn gradient_square_sum(&mut self) -> Result<f64>;
    fn gradients(&mut self) -> Result<Weights>;
    fn update(&mut self, update: &Update) -> Result<()>;
    fn trained(&mut self) -> Result<Weights>;
    fn set_trained(&mut self, weights: &Weights) -> Result<()>;
    fn moments(&mut self) -> Result<Weights>;
    fn set_moments(&mut self, moments: &Weights) -> Result<()>;
}

/// Uses the rayon pool that the caller installed, or else only the calling thread.
pub struct Network {
    model: Box<dyn AnyModel>,
    config: NetworkConfig,
    trains: bool,
    /// The training pass whose activations the model holds.
    pass: Option<Pass>,
}

impl Network {
    /// Without `tuning` the network runs forward only. Adapters in `weights` are folded in,
    /// unless they are to train.
    pub fn new(config: &NetworkConfig, weights: &Weights, tuning: Option<&Tuning>) -> Result<Self> {
        // A forward-only network is the f32 reference.
        let kernels = match tuning {
            None => Kernels::chosen().exact(),
            Some(_) => Kernels::chosen(),
        };
        Self::with_kernels(config, weights, tuning, kernels)
    }

    pub(crate) fn with_kernels(
        config: &NetworkConfig,
        weights: &Weights,
        tuning: Option<&Tuning>,
        kernels: Kernels,
    ) -> Result<Self> {
        check_config(config)?;
        tuning.map_or(Ok(()), |tuning| check_tuning(tuning, &config.encoder))?;
        for (name, shape) in config.shapes() {
            crate::weights::checked_values(weights.get(&name), &name, &shape)?;
        }
        let frozen = (tuning.is_some_and(|tuning| tuning.int8_base))
            .then(|| FrozenMaps::new(&config.encoder, weights))
            .transpose()?;
        let model = Box::new(Model::new(
            Cpu::new(&config.encoder, kernels, frozen),
            config,
            weights,
            tuning,
        )?);
        Ok(Self {
            model,
            config: config.clone(),
            trains: tuning.is_some(),
            pass: None,
        })
    }

    /// Writes `[batch.outputs.len(), config.output_width()]` values. With a seed this is a
    /// training pass, whose dropout the seed alone decides.
    pub fn forward(
        &mut self,
        batch: &Batch,
        dropout_seed: Option<u64>,
        output: &mut Vec<f32>,
    ) -> Result<()> {
        self.pass = None;
        check_batch(batch, &self.config.encoder)?;
        if dropout_seed.is_some() && !self.trains {
            return Err(Error::Batch(
                "a forward-only network cannot run a training pass".to_owned(),
            ));
        }
        let pass = Pass {
            rows: batch.ids.len(),
            outputs: batch.outputs.len(),
            seed: dropout_seed,
        };
        output.resize(pass.outputs * self.config.output_width(), 0.0);
        if pass.outputs > 0 {
            self.model.forward(batch, pass, output)?;
        }
        self.pass = dropout_seed.map(|_| pass);
        Ok(())
    }

    /// Overwrites the gradients with those of the last pass, which must be a training pass.
    pub fn backward(&mut self, output_gradient: &[f32]) -> Result<()> {
        let Some(pass) = self.pass else {
            return Err(Error::Batch(
                "a backward pass must follow a training pass".to_owned(),
            ));
        };
        let (given, expected) = (
            output_gradient.len(),
            pass.outputs * self.config.output_width(),
        );
        if given != expected {
            return Err(Error::Batch(format!(
                "the gradient has {given} values, but the output had {expected}"
            )));
        }
        match pass.outputs {
            0 => self.model.clear_gradients(),
            _ => self.model.backward(pass, output_gradient),
        }
    }

    pub fn gradient_square_sum(&mut self) -> Result<f64> {
        self.model.gradient_square_sum()
    }

    /// The gradient of each trainable tensor, under its name.
    pub fn gradients(&mut self) -> Result<Weights> {
        self.model.gradients()
    }

    /// One AdamW step.
    pub fn update(&mut self, update: &Update) -> Result<()> {
        self.pass = None;
        self.model.update(update)
    }

    /// Just the trainable tensors.
    pub fn trained(&mut self) -> Result<Weights> {
        self.model.trained()
    }

    /// Needs every trainable tensor, and ignores others.
    pub fn set_trained(&mut self, weights: &Weights) -> Result<()> {
        self.pass = None;
        self.model.set_trained(weights)
    }

    /// `NAME.first_moment` and `NAME.second_moment` for each trainable tensor.
    pub fn moments(&mut self) -> Result<Weights> {
        self.model.moments()
    }

    pub fn set_moments(&mut self, moments: &Weights) -> Result<()> {
        self.model.set_moments(moments)
    }
}

pub(crate) fn check_config(config: &NetworkConfig) -> Result<()> {
    let EncoderConfig {
        layers,
        hidden,
        heads,
        intermediate,
        vocabulary,
        positions,
        norm_epsilon,
    } = config.encoder;
    let towers = config
        .towers
        .iter()
        .flat_map(|tower| [tower.hidden, tower.outputs]);
    let mut sizes = [hidden, heads, intermediate, vocabulary, positions]
        .into_iter()
        .chain(towers);
    let problem = if layers > 1000 || sizes.any(|size| size == 0 || size > 1 << 24) {
        "has a size that is zero or absurdly large"
    } else if !hidden.is_multiple_of(heads) {
        "has a hidden size that its attention heads do not divide"
    } else if !(norm_epsilon > 0.0 && norm_epsilon < 1.0) {
        "has a layer norm epsilon outside 0 to 1"
    } else {
        return Ok(());
    };
    Err(Error::Weights(format!(
        "the network's configuration {problem}"
    )))
}

fn check_tuning(tuning: &Tuning, encoder: &EncoderConfig) -> Result<()> {
    let problem = if ![tuning.encoder_dropout, tuning.tower_dropout]
        .iter()
        .all(|rate| (0.0..1.0).contains(rate))
    {
        "dropout must be at least 0 and below 1"
    } else if !(0.0..=1.0).contains(&tuning.layer_decay) {
        "the layer decay must be between 0 and 1"
    } else if tuning.adapter_rank > encoder.hidden {
        "the adapter rank must not exceed the encoder's hidden size"
    } else if tuning.frozen_layers > encoder.layers {
        "`frozen_layers` must not exceed the encoder's layers"
    } else if tuning.int8_base && tuning.adapter_rank == 0 {
        "`int8_base` is for adapters; set `adapter_rank`, or leave it out"
    } else {
        return Ok(());
    };
    Err(Error::Weights(problem.to_owned()))
}

/// Back ends index their buffers by what this check admits.
fn check_batch(batch: &Batch, encoder: &EncoderConfig) -> Result<()> {
    let Batch {
        ids,
        lengths,
        outputs,
    } = batch;
    let problem = if let Some(length) = lengths
        .iter()
        .find(|&&length| length == 0 || length > encoder.positions)
    {
        format!(
            "a sentence has {length} subwords, but the encoder takes 1 to {}",
            encoder.positions
        )
    } else if lengths.iter().sum::<usize>() != ids.len() {
        "the sentences' lengths do not add up to the number of subwords".to_owned()
    } else if let Some(id) = ids.iter().find(|&&id| id as usize >= encoder.vocabulary) {
        format!(
            "subword {id} is outside the encoder's vocabulary of {}",
            encoder.vocabulary
        )
    } else if !outputs.is_sorted_by(|a, b| a < b)
        || outputs.last().is_some_and(|&row| row as usize >= ids.len())
    {
        "the output rows must rise and lie inside the batch".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::Batch(problem))
}
