//! Kernels that work on each row alone: LayerNorm and rounding to bytes.

use super::vector::Vector;
use crate::inference::linear::Linear;
use crate::inference::matrix::{Block, Grid, LANES, Quantized, padded};
use crate::inference::network::Norm;
use crate::inference::stored::ROUNDER;

#[inline(always)]
pub fn normalize<V: Vector>(values: &mut [f32], norm: &Norm) {
    let (weight, bias) = (norm.weight.blocks(0), norm.bias.blocks(0));
    for row in values.as_chunks_mut().0.chunks_exact_mut(weight.len()) {
        // The padding is zero, and adds nothing to either sum.
        let mut sums = [V::splat(0.0); 2];
        let mut squares = sums;
        for pair in row.as_chunks::<2>().0 {
            for at in 0..2 {
                let value = V::load(&pair[at]);
                sums[at] = sums[at].add(value);
                squares[at] = value.mul_add(value, squares[at]);
            }
        }
        let mean = sums[0].add(sums[1]).sum() / norm.width as f32;
        let variance = squares[0].add(squares[1]).sum() / norm.width as f32 - mean * mean;
        let inverse = (variance.max(0.0) + norm.epsilon).sqrt().recip();
        let (factor, shift) = (V::splat(inverse), V::splat(-mean * inverse));
        for ((block, weight), bias) in row.iter_mut().zip(weight).zip(bias) {
            let standard = V::load(block).mul_add(factor, shift);
            *block = standard.mul_add(V::load(weight), V::load(bias)).to_block();
        }
    }
}

/// Spreads each row's own range over all 256 bytes. Zero stays exact, since most of what follows
/// a GELU is close to it.
#[inline(always)]
pub fn quantize<V: Vector>(values: &[f32], linear: &Linear, output: &mut Quantized) {
    let width = padded(linear.inputs);
    output.reshape(values.len() / width, width);
    for (index, row) in values.chunks_exact(width).enumerate() {
        let fours: &[[Block; 4]] = row.as_chunks().0.as_chunks().0;
        let (mut low, mut high) = (V::splat(0.0), V::splat(0.0));
        for [a, b, c, d] in fours {
            let [a, b, c, d] = [V::load(a), V::load(b), V::load(c), V::load(d)];
            low = low.min(a.min(b).min(c.min(d)));
            high = high.max(a.max(b).max(c.max(d)));
        }
        let below = V::splat(0.0).sub(low).largest();
        let step = ((high.largest() + below) / 255.0).max(1e-20);
        let inverse = step.recip();
        let zero = (below * inverse + ROUNDER) - ROUNDER;
        output.grids[index] = Grid {
            step,
            offset: -zero * step,
        };
        let (inverse, zero) = (V::splat(inverse), V::splat(zero));
        let bytes = output
            .bytes
            .row_mut(index)
            .as_chunks_mut::<{ 4 * LANES }>()
            .0;
        for (bytes, four) in bytes.iter_mut().zip(fours) {
            let mut scaled = [zero; 4];
            for at in 0..4 {
                scaled[at] = V::load(&four[at]).mul_add(inverse, zero);
            }
            *bytes = V::to_bytes(scaled);
        }
    }
}
