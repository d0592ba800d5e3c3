//! The network and heads under training, and one step of AdamW on them.

use rayon::prelude::*;
use rolecall_nn::{Batch, Network, NetworkConfig, Tensor, Tuning, Update, Weights, adamw};

use super::example::Example;
use super::loss::{LossScratch, Objective, SentenceLoss};
use super::recipe::{Optimizer, Recipe};
use super::schedule::{DROPOUT, random};
use crate::encoder::spares::Spares;
use crate::lexical::architecture::{RowGradients, Rows};
use crate::lexical::file::LexicalModel;
use crate::lexical::heads::Heads;
use crate::vector::{add_scaled, reset};
use crate::{Error, Result};

/// The names of the heads' tensors among the network's.
const HEAD_TENSORS: [&str; 2] = ["heads.roles", "heads.senses"];
const HEAD_MOMENTS: [[&str; 2]; 2] = [
    ["heads.roles.first", "heads.roles.second"],
    ["heads.senses.first", "heads.senses.second"],
];

pub(super) struct Learner {
    pub network: Network,
    pub heads: Heads,
    pub objective: Objective,
    optimizer: Optimizer,
    seed: u64,
    mask: u32,
    /// For the role weights, then the sense vectors.
    head_gradients: [Vec<f32>; 2],
    head_moments: [[Tensor; 2]; 2],
    batch: Batch,
    rows: Vec<f32>,
    row_gradients: Vec<f32>,
    scratch: Spares<LossScratch>,
}

impl Learner {
    /// Gives `model` random weights for the towers that it lacks.
    pub fn new(
        model: &mut LexicalModel,
        objective: Objective,
        recipe: &Recipe,
        mask: u32,
    ) -> Result<Self> {
        let optimizer = recipe.optimizer.clone();
        let config = NetworkConfig {
            encoder: model.settings.encoder.clone(),
            towers: model.heads.layout.towers.clone(),
        };
        rolecall_nn::initialize_missing(&config, &mut model.weights, recipe.seed);
        let tuning = Tuning {
            encoder_dropout: optimizer.encoder_dropout,
            tower_dropout: optimizer.head_dropout,
            train_word_embeddings: optimizer.train_word_embeddings,
            adapter_rank: optimizer.adapter_rank,
            int8_base: optimizer.int8_base,
            frozen_layers: optimizer.frozen_layers,
            layer_decay: optimizer.layer_decay,
            seed: recipe.seed,
        };
        let heads = model.heads.clone();
        Ok(Self {
            network: Network::new(&config, &model.weights, Some(&tuning))?,
            head_moments: [&heads.role_weights, &heads.sense_vectors]
                .map(|tensor| [(); 2].map(|()| Tensor::zeros(&tensor.shape))),
            heads,
            objective,
            optimizer,
            seed: recipe.seed,
            mask,
            head_gradients: Default::default(),
            batch: Batch::default(),
            rows: Vec::new(),
            row_gradients: Vec::new(),
            scratch: Spares::default(),
        })
    }

    /// Leaves a batch's gradients in place, and returns its summed loss.
    pub fn differentiate(&mut self, examples: &[Example], step: usize) -> Result<f64> {
        let mut random = random(self.seed, DROPOUT, step);
        self.pack(examples, &mut random);
        self.network
            .forward(&self.batch, Some(random.u64(..)), &mut self.rows)?;
        let loss = self.head_pass(examples);
        self.network.backward(&self.row_gradients)?;
        Ok(loss)
    }

    /// Learns from a batch, and returns its loss per word. `step` counts from 0.
    pub fn step(&mut self, examples: &[Example], step: usize, rate_share: f32) -> Result<f64> {
        let loss = self.differentiate(examples, step)?;

        // A short last batch counts for less, so the divisor is the nominal size.
        let words = self.batch.outputs.len();
        let per_word = 1.0 / words.max(self.optimizer.batch_words.unwrap_or(0)) as f32;
        let head_squares: f64 = self
            .head_gradients
            .iter()
            .map(|values| f64::from(square_sum(values)))
            .sum();
        let norm = (self.network.gradient_square_sum()? + head_squares).sqrt() as f32 * per_word;
        if !norm.is_finite() || !loss.is_finite() {
            return Err(Error::Options(format!(
                "training diverged at step {}; lower encoder_rate and head_rate",
                step + 1
            )));
        }
        let update = Update {
            step: step as u64 + 1,
            encoder_rate: self.optimizer.encoder_rate.unwrap_or(0.0) * rate_share,
            tower_rate: self.optimizer.head_rate.unwrap_or(0.0) * rate_share,
            weight_decay: self.optimizer.weight_decay,
            gradient_scale: per_word * (self.optimizer.clip / norm).min(1.0),
        };
        self.network.update(&update)?;
        let tensors = [&mut self.heads.role_weights, &mut self.heads.sense_vectors];
        for ((tensor, gradients), [first, second]) in tensors
            .into_iter()
            .zip(&self.head_gradients)
            .zip(&mut self.head_moments)
        {
            adamw(
                &mut tensor.values,
                gradients,
                &mut first.values,
                &mut second.values,
                update.tower_rate,
                &update,
            );
        }
        Ok(loss / words as f64)
    }

    fn pack(&mut self, examples: &[Example], random: &mut fastrand::Rng) {
        self.batch.clear();
        for example in examples {
            let start = self.batch.ids.len();
            self.batch
                .push(&example.encoded.ids, &example.encoded.firsts);
            if let [_, inner @ .., _] = &mut self.batch.ids[start..] {
                inner
                    .iter_mut()
                    .filter(|_| random.f32() < self.optimizer.word_dropout)
                    .for_each(|id| *id = self.mask);
            }
        }
    }

    /// Fills the gradients of the rows and of the heads' tensors, and returns the summed loss.
    fn head_pass(&mut self, examples: &[Example]) -> f64 {
        let (heads, width) = (&self.heads, self.heads.layout.width);
        self.row_gradients.resize(self.rows.len(), 0.0);
        let sentences = Rows::split(&self.rows, width, examples.iter().map(Example::words));
        let mut losses: Vec<_> = examples.iter().map(|_| SentenceLoss::default()).collect();
        let mut rest = &mut self.row_gradients[..];
        let mut jobs = Vec::new();
        for ((example, &rows), loss) in examples.iter().zip(&sentences).zip(&mut losses) {
            let values;
            (values, rest) = rest.split_at_mut(rows.values.len());
            jobs.push((example, rows, RowGradients { values, width }, loss));
        }
        // The chart is quartic, so the longest sentences start first.
        jobs.sort_by_key(|job| std::cmp::Reverse(job.1.len()));
        jobs.into_iter()
            .par_bridge()
            .for_each(|(example, rows, mut out, loss)| {
                *loss = self
                    .scratch
                    .with(|scratch| self.objective.loss(heads, example, rows, scratch, &mut out));
            });

        // Summed in the batch's order, so that the number of threads changes nothing.
        let [roles, senses] = &mut self.head_gradients;
        reset(roles, heads.role_weights.values.len());
        reset(senses, heads.sense_vectors.values.len());
        let slot = heads.layout.sense;
        for (loss, rows) in losses.iter().zip(sentences) {
            add_scaled(roles, 1.0, &loss.role_gradients);
            for &(row, word, scale) in &loss.sense_gradients {
                add_scaled(
                    &mut senses[row * slot.width..][..slot.width],
                    scale,
                    rows.get(word, slot),
                );
            }
        }
        losses.iter().map(|loss| loss.loss).sum()
    }

    /// Every tensor that training changes.
    pub fn trained(&mut self) -> Result<Weights> {
        let mut weights = self.network.trained()?;
        let tensors = [&self.heads.role_weights, &self.heads.sense_vectors];
        weights.extend(
            HEAD_TENSORS
                .into_iter()
                .zip(tensors)
                .map(|(name, tensor)| (name.to_owned(), tensor.clone())),
        );
        Ok(weights)
    }

    pub fn set_trained(&mut self, mut weights: Weights) -> Result<()> {
        take_head_weights(&mut weights, &mut self.heads)?;
        Ok(self.network.set_trained(&weights)?)
    }

    pub fn moments(&mut self) -> Result<Weights> {
        let mut moments = self.network.moments()?;
        let pairs = HEAD_MOMENTS
            .as_flattened()
            .iter()
            .zip(self.head_moments.as_flattened());
        moments.extend(pairs.map(|(&name, tensor)| (name.to_owned(), tensor.clone())));
        Ok(moments)
    }

    pub fn set_moments(&mut self, mut moments: Weights) -> Result<()> {
        for (name, tensor) in HEAD_MOMENTS
            .as_flattened()
            .iter()
            .zip(self.head_moments.as_flattened_mut())
        {
            take(&mut moments, name, tensor)?;
        }
        Ok(self.network.set_moments(&moments)?)
    }
}

/// Moves the heads' tensors out of what [`Learner::trained`] gave.
pub(super) fn take_head_weights(weights: &mut Weights, heads: &mut Heads) -> Result<()> {
    take(weights, HEAD_TENSORS[0], &mut heads.role_weights)?;
    take(weights, HEAD_TENSORS[1], &mut heads.sense_vectors)
}

fn take(weights: &mut Weights, name: &str, into: &mut Tensor) -> Result<()> {
    let found = weights
        .remove(name)
        .filter(|found| found.shape == into.shape);
    *into =
        found.ok_or_else(|| Error::Model(format!("`{name}` is missing or has the wrong shape")))?;
    Ok(())
}

/// In eight lanes, since a single running sum would not vectorise.
fn square_sum(values: &[f32]) -> f32 {
    let mut lanes = [0.0; 8];
    for chunk in values.chunks(8) {
        lanes
            .iter_mut()
            .zip(chunk)
            .for_each(|(sum, value)| *sum += value * value);
    }
    lanes.iter().sum()
}
