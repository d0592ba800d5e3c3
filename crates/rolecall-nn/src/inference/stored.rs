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
fn quantize_row(row: &[f32], limit: i8, rounded: &mut [i8]) -> f32 {
    /// Clipping the largest few weights can pay for a finer step.
    const CLIPS: [f32; 5] = [1.0, 0.97, 0.94, 0.9, 0.85];
    let widest = unclipped_scale(row, limit);
    let mut best = (f32::INFINITY, widest);
    for scale in CLIPS.map(|clip| clip * widest) {
        round_row(row, scale, limit, rounded);
        let errors = row.iter().zip(&*rounded);
        let error = errors
            .map(|(value, &q)| (value - f32::from(q) * scale).powi(2))
            .sum();
        if error < best.0 {
            best = (error, scale);
        }
    }
    round_row(row, best.1, limit, rounded);
    best.1
}

/// The finest scale at which no weight, and no quad of a product's weights, is out of range.
pub fn unclipped_scale(row: &[f32], limit: i8) -> f32 {
    let size = |value: f32| value.abs().to_bits();
    // Sizes order as their bits do, and an integer maximum vectorises.
    let largest = f32::from_bits(row.iter().fold(0, |most, &value| most.max(size(value))));
    let mut scale = largest / f32::from(limit.max(1));
    if limit <= PRODUCT_LIMIT {
        let quads = (row.as_chunks::<8>().0.iter())
            .flat_map(|eight| QUADS.map(|quad| quad.map(|at| eight[at])));
        // The sizes and the size of the sum make twice the larger one-signed sum.
        let twice = quads.map(|[a, b, c, d]| {
            size((a.abs() + c.abs()) + (b.abs() + d.abs()) + ((a + c) + (b + d)).abs())
        });
        scale = scale.max(f32::from_bits(twice.fold(0, u32::max)) / (2 * QUAD_LIMIT) as f32);
    }
    scale.max(1e-20)
}

pub fn round_row(row: &[f32], scale: f32, limit: i8, rounded: &mut [i8]) {
    let (inverse, top) = (scale.recip(), f32::from(limit.max(1)));
    for (rounded, value) in rounded.iter_mut().zip(row) {
        *rounded = ((value * inverse).clamp(-top, top) + ROUNDER).to_bits() as i8;
    }
    if limit <= PRODUCT_LIMIT {
        let (eights, rest) = rounded.as_chunks_mut::<8>();
        for eight in eights {
            // Only sizes that add up to more than the limit can break it.
            let size = |at: usize| i32::from(eight[at].unsigned_abs());
            if (QUADS.iter()).any(|quad| quad.map(size).iter().sum::<i32>() > QUAD_LIMIT) {
                trim_quads(eight);
            }
        }
        trim_quads(rest);
    }
}

/// Adding this leaves no bits for a fraction. Unlike `round`, it needs no SSE4 or library call.
pub const ROUNDER: f32 = 12_582_912.0;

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
