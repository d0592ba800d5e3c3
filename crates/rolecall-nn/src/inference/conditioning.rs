//! Quantises a network that arrives in f32, so that a few huge channels do not drown the rest.
//!
//! RoBERTa has such channels. A product `W x + b` is therefore computed as
//! `(W G⁻¹ H / 64) · H G (x - c) + (b + W c)`: `c` is the inputs' mean, the diagonal `G` evens out
//! their spread, and the Hadamard matrix `H` mixes each 64 channels. `c` and `G` come from a small
//! sample that runs through each product as soon as it is packed.

use rayon::prelude::*;

use super::kernels::{Attention, AttentionSpace, Finish, Kernels};
use super::linear::{Conditioning, Linear};
use super::matrix::{Matrix, PANEL, Quantized, padded};
use super::network::Norm;
use super::stored::{PRODUCT_LIMIT, round_row, unclipped_scale};
use crate::{Batch, EncoderConfig};

/// Made-up sentences serve as well as real ones, since the huge channels hardly depend on the text.
pub fn sample_batch(config: &EncoderConfig) -> Batch {
    let mut batch = Batch::default();
    let mut random = fastrand::Rng::with_seed(0);
    for length in [8, 16, 24, 32, 48] {
        // Low ids are the common subwords and the special tokens.
        let ids = (0..config.positions.min(length))
            .map(|_| (config.vocabulary as f64).powf(random.f64()) as u32)
            .map(|id| id.clamp(1, config.vocabulary as u32) - 1);
        batch.push(&ids.collect::<Vec<_>>(), &[]);
    }
    batch
}

/// The sample's activations at the point that loading has reached.
pub struct Probe<'a> {
    kernels: &'a Kernels,
    config: &'a EncoderConfig,
    lengths: Vec<usize>,
    states: Matrix,
    inner: Matrix,
}

/// A product's place in the network, which says what it reads and what follows it.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    /// From the states into attention.
    Attention,
    /// From the states into a GELU.
    Expansion,
    /// From either of those back into the states, then this norm.
    Residual(&'a Norm),
    /// From a GELU out of the network.
    Output,
}

impl<'a> Probe<'a> {
    pub fn new(
        kernels: &'a Kernels,
        config: &'a EncoderConfig,
        lengths: Vec<usize>,
        states: Matrix,
    ) -> Self {
        Self {
            kernels,
            config,
            lengths,
            states,
            inner: Matrix::default(),
        }
    }

    fn input(&self, place: Place) -> &Matrix {
        match place {
            Place::Attention | Place::Expansion => &self.states,
            Place::Residual(_) | Place::Output => &self.inner,
        }
    }

    /// Takes the sample through `linear`.
    pub fn advance(&mut self, linear: &Linear, place: Place) {
        let (kernels, rows) = (self.kernels, 0..self.states.rows());
        let mut input = Quantized::default();
        kernels.quantize(self.input(place).span(rows.clone()), linear, &mut input);
        match place {
            Place::Attention => {
                let mut qkv = Matrix::zeros(rows.len(), linear.outputs);
                kernels.product(&input, linear, Finish::Store, qkv.span_mut(rows.clone()));
                let task = Attention {
                    qkv: &qkv,
                    lengths: &self.lengths,
                    queries: &Vec::from_iter(0..rows.len() as u32),
                    hidden: self.config.hidden,
                    heads: self.config.heads,
                };
                kernels.attend(&task, &mut AttentionSpace::default(), &mut self.inner);
            }
            Place::Expansion => {
                self.inner.reshape(rows.len(), linear.outputs);
                kernels.product(&input, linear, Finish::Gelu, self.inner.span_mut(rows));
            }
            Place::Residual(norm) => {
                let states = self.states.span_mut(rows);
                kernels.product(&input, linear, Finish::Add, states);
                kernels.normalize(states, norm);
            }
            Place::Output => {}
        }
    }

    /// Quantises `weights`, `[bias.len(), inputs]`, to suit the inputs that it will see at `place`.
    pub fn fit(&self, weights: &[f32], bias: &[f32], place: Place) -> Option<Linear> {
        let inputs = weights.len() / bias.len();
        let (centre, spread) = moments(self.input(place), inputs);
        let gain = match place {
            Place::Attention | Place::Expansion => balancing_gain(&spread, weights),
            // Most GELUs are silent on a sample this small, so their spread says nothing.
            Place::Residual(_) | Place::Output => vec![1.0; inputs],
        };
        pack_conditioned(self.kernels, weights, bias, &centre, &gain)
    }
}

/// Quantises `weights`, `[bias.len(), gain.len()]`, for inputs with this centre and gain.
pub fn pack_conditioned(
    kernels: &Kernels,
    weights: &[f32],
    bias: &[f32],
    centre: &[f32],
    gain: &[f32],
) -> Option<Linear> {
    let inputs = gain.len();
    let inverse: Vec<f32> = gain
        .iter()
        .map(|gain| 1.0 / (gain * PANEL as f32))
        .collect();
    let inverse = Conditioning {
        centre: Matrix::zeros(1, inputs),
        gain: Matrix::from_row(&inverse),
    };
    let width = padded(inputs);
    let mut rounded = vec![0; bias.len() * width];
    let convert = |((row, rounded), bias): ((&[f32], &mut [i8]), &f32)| {
        let mut mixed = row.to_vec();
        mixed.resize(width, 0.0);
        kernels.condition(&mut mixed, &inverse);
        // Mixed weights are close to normal, so clipping gains nothing.
        let scale = unclipped_scale(&mixed, PRODUCT_LIMIT);
        round_row(&mixed, scale, PRODUCT_LIMIT, rounded);
        (scale, bias + dot(row, centre))
    };
    // Outside a pool, rayon would start its global one.
    let (scales, bias): (Vec<f32>, Vec<f32>) = if rayon::current_thread_index().is_some() {
        let rows = weights
            .par_chunks(inputs)
            .zip(rounded.par_chunks_mut(width));
        rows.zip(bias).map(convert).unzip()
    } else {
        let rows = weights.chunks(inputs).zip(rounded.chunks_mut(width));
        rows.zip(bias).map(convert).unzip()
    };
    let mut linear = Linear::pack(kernels.layout(), &rounded, width, &scales, &bias)?;
    linear.conditioning = Some(Conditioning {
        centre: Matrix::from_row(centre),
        gain: Matrix::from_row(gain),
    });
    Some(linear)
}

/// Each column's mean and standard deviation.
fn moments(matrix: &Matrix, width: usize) -> (Vec<f32>, Vec<f32>) {
    let share = 1.0 / matrix.rows() as f32;
    let (mut mean, mut variance) = (vec![0.0; width], vec![0.0; width]);
    for row in 0..matrix.rows() {
        for (mean, value) in mean.iter_mut().zip(matrix.row(row)) {
            *mean += value * share;
        }
    }
    for row in 0..matrix.rows() {
        for ((variance, mean), value) in variance.iter_mut().zip(&mean).zip(matrix.row(row)) {
            *variance += (value - mean).powi(2) * share;
        }
    }
    (mean, variance.into_iter().map(f32::sqrt).collect())
}

/// `sqrt(weights' size / inputs' spread)` leaves each channel as large in one as in the other.
fn balancing_gain(spread: &[f32], weights: &[f32]) -> Vec<f32> {
    let mut squares = vec![0.0f32; spread.len()];
    for row in weights.chunks_exact(spread.len()) {
        for (square, weight) in squares.iter_mut().zip(row) {
            *square += weight * weight;
        }
    }
    let sizes: Vec<f32> = squares.into_iter().map(f32::sqrt).collect();
    // A floor keeps a dead channel's gain in bounds.
    let floor = |all: &[f32]| 0.05 * all.iter().sum::<f32>() / all.len() as f32 + 1e-12;
    let (least_size, least_spread) = (floor(&sizes), floor(spread));
    (sizes.iter().zip(spread))
        .map(|(size, spread)| (size.max(least_size) / spread.max(least_spread)).sqrt())
        .collect()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|at| sums[at] + a[at] * b[at]);
    }
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a * b);
    sums.into_iter().chain(rest).sum()
}
