//! Kernels that work on each row alone: LayerNorm, conditioning and rounding to bytes.

use super::vector::Vector;
use crate::inference::linear::{Conditioning, Linear};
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

/// `row = hadamard(gain * (row - centre))`, on each 64 channels and unnormalised.
#[inline(always)]
pub fn condition<V: Vector>(row: &mut [f32], conditioning: &Conditioning) {
    let (centre, gain) = (conditioning.centre.blocks(0), conditioning.gain.blocks(0));
    let fours: &mut [[Block; 4]] = row.as_chunks_mut().0.as_chunks_mut().0;
    for (index, four) in fours.iter_mut().enumerate() {
        let mut mixed = [V::splat(0.0); 4];
        for at in 0..4 {
            let centred = V::load(&four[at]).sub(V::load(&centre[4 * index + at]));
            let value = centred.mul(V::load(&gain[4 * index + at]));
            let value = butterfly::<V, 2>(butterfly::<V, 1>(value));
            mixed[at] = butterfly::<V, 8>(butterfly::<V, 4>(value));
        }
        let [a, b, c, d] = mixed;
        let [a, b, c, d] = [a.add(b), a.sub(b), c.add(d), c.sub(d)];
        *four = [
            a.add(c).to_block(),
            b.add(d).to_block(),
            a.sub(c).to_block(),
            b.sub(d).to_block(),
        ];
    }
}

/// Each two lanes `DISTANCE` apart become their sum and their difference.
#[inline(always)]
fn butterfly<V: Vector, const DISTANCE: usize>(value: V) -> V {
    let mut signs = [1.0; LANES];
    for lane in 0..LANES {
        if lane & DISTANCE != 0 {
            signs[lane] = -1.0;
        }
    }
    value.mul_add(V::load(&signs), value.exchange(DISTANCE))
}

/// Spreads each row's own range over all 256 bytes. Zero stays exact, since most of what follows
/// a GELU is close to it.
#[inline(always)]
pub fn quantize<V: Vector>(values: &[f32], linear: &Linear, output: &mut Quantized) {
    let width = padded(linear.inputs);
    output.reshape(values.len() / width, width);
    for (index, mut row) in values.chunks_exact(width).enumerate() {
        if let Some(conditioning) = &linear.conditioning {
            let copy = output.conditioned.row_mut(0);
            copy.copy_from_slice(row);
            condition::<V>(copy, conditioning);
            row = copy;
        }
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
