//! Tensors as a model file holds them, and rounding to int8.

use std::borrow::Cow;

use crate::Tensor;

/// The largest weight of a product. AVX2 adds two byte products in 16 bits: 2 * 255 * 63 fits.
pub const PRODUCT_LIMIT: i8 = 63;

/// Our AVX2 kernel goes further, and adds these four of every eight inputs in 16 bits. That is
/// exact while their positive weights, and their negative ones, each sum to at most [`QUAD_LIMIT`].
pub const QUADS: [[usize; 4]; 2] = [[0, 1, 4, 5], [2, 3, 6, 7]];
pub const QUAD_LIMIT: i32 = 128;

#[derive(Clone, Debug, PartialEq)]
pub enum Stored<'a> {
    Float {
        shape: Vec<usize>,
        values: Cow<'a, [f32]>,
    },
    Int8 {
        shape: [usize; 2],
        values: Cow<'a, [i8]>,
        /// One for each row.
        scales: Cow<'a, [f32]>,
    },
}

impl Stored<'_> {
    /// Rounds each row into `-limit..=limit`, with the scale that leaves the least squared error.
    /// With a limit of 63 or less, the result is fit to be the weight of a product.
    pub fn quantize(tensor: &Tensor, limit: i8) -> Stored<'static> {
        let columns = tensor.shape.last().copied().unwrap_or(1);
        let rows = tensor.values.len().checked_div(columns).unwrap_or(0);
        let mut values = vec![0; rows * columns];
        let scales = (tensor.values.chunks_exact(columns.max(1)))
            .zip(values.chunks_exact_mut(columns.max(1)))
            .map(|(row, rounded)| quantize_row(row, limit, rounded))
            .collect();
        Stored::Int8 {
            shape: [rows, columns],
            values: values.into(),
            scales,
        }
    }

    pub fn to_tensor(&self) -> Tensor {
        let values = match self {
            Self::Float { values, .. } => values.to_vec(),
            Self::Int8 {
                shape,
                values,
                scales,
            } => (values.chunks(shape[1].max(1)).zip(scales.iter()))
                .flat_map(|(row, scale)| row.iter().map(move |&value| f32::from(value) * scale))
                .collect(),
        };
        Tensor {
            shape: self.shape().to_vec(),
            values,
        }
    }

    pub fn shape(&self) -> &[usize] {
        match self {
            Self::Float { shape, .. } => shape,
            Self::Int8 { shape, .. } => shape,
        }
    }
}

/// Returns the scale.
pub fn quantize_row(row: &[f32], limit: i8, rounded: &mut [i8]) -> f32 {
    /// Clipping the largest few weights can pay for a finer step.
    const CLIPS: [f32; 5] = [1.0, 0.98, 0.96, 0.93, 0.9];
    let largest = row.iter().fold(0.0, |most, value| value.abs().max(most));
    if largest < 1e-30 {
        rounded.fill(0);
        return 0.0;
    }
    let top = f32::from(limit.max(1));
    let (_, scale) = CLIPS
        .map(|clip| clip * largest / top)
        .map(|scale| (squared_error(row, scale, top), scale))
        .into_iter()
        .fold((f32::INFINITY, largest / top), |best, next| {
            if next.0 < best.0 { next } else { best }
        });
    let inverse = scale.recip();
    for (rounded, value) in rounded.iter_mut().zip(row) {
        *rounded = nearest(value * inverse, top) as i8;
    }
    if limit <= PRODUCT_LIMIT {
        rounded.chunks_mut(8).for_each(trim_quads);
    }
    scale
}

fn squared_error(row: &[f32], scale: f32, top: f32) -> f32 {
    let inverse = scale.recip();
    // Eight sums, so that the loop vectorises.
    let mut sums = [0.0; 8];
    for chunk in row.chunks(8) {
        for (sum, value) in sums.iter_mut().zip(chunk) {
            let error = value - nearest(value * inverse, top) * scale;
            *sum += error * error;
        }
    }
    sums.iter().sum()
}

/// Adding this leaves no bits for a fraction. Unlike `round`, it needs no SSE4 or library call.
pub const ROUNDER: f32 = 12_582_912.0;

fn nearest(value: f32, top: f32) -> f32 {
    (value.clamp(-top, top) + ROUNDER) - ROUNDER
}

/// Shrinks the rare quad that exceeds [`QUAD_LIMIT`], spreading the loss over its weights.
fn trim_quads(eight: &mut [i8]) {
    for quad in QUADS {
        for sign in [1, -1] {
            let size = |eight: &[i8], at: usize| {
                eight.get(at).map_or(0, |&w| (i32::from(w) * sign).max(0))
            };
            let mut excess = quad.iter().map(|&at| size(eight, at)).sum::<i32>() - QUAD_LIMIT;
            while excess > 0 {
                for at in quad {
                    if excess > 0 && size(eight, at) > 0 {
                        eight[at] -= sign as i8;
                        excess -= 1;
                    }
                }
            }
        }
    }
}
