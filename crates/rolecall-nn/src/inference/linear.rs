//! A linear map, packed in the order that the product kernels read it.

use super::matrix::{LANES, Matrix, padded};
use super::stored::{PRODUCT_LIMIT, QUAD_LIMIT, QUADS};

/// One cache line. Interleaved, it has four inputs' weights for each of sixteen outputs.
pub type Line = [i8; 4 * LANES];

/// The order of weights within a strip of sixteen outputs.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// `[inputs / 4][16][4]`, for instructions that add four byte products in each lane.
    Interleaved,
    /// `[16][inputs]`, each raised by [`RAISE`], since compilers vectorise unsigned dot products.
    RaisedRows,
}

pub const RAISE: i8 = 64;

pub struct Linear {
    /// One row for each strip.
    strips: Matrix<i8>,
    pub scales: Matrix,
    /// Each output's integer weights summed, which a row's offset multiplies.
    pub sums: Matrix,
    pub bias: Matrix,
    pub conditioning: Option<Conditioning>,
    pub inputs: usize,
    pub outputs: usize,
}

/// Inputs become `hadamard(gain * (input - centre))` before they are rounded.
pub struct Conditioning {
    pub centre: Matrix,
    pub gain: Matrix,
}

impl Linear {
    /// `weights` is `[outputs, inputs]`. Gives `None` if one is too large for the kernels.
    pub fn pack(
        layout: Layout,
        weights: &[i8],
        inputs: usize,
        scales: &[f32],
        bias: &[f32],
    ) -> Option<Self> {
        let outputs = scales.len();
        let mut strips = Matrix::zeros(padded(outputs) / LANES, padded(inputs) * LANES);
        let mut sums = Matrix::zeros(1, outputs);
        for (index, rows) in weights.chunks(inputs * LANES).enumerate() {
            let (lines, _) = strips.row_mut(index).as_chunks_mut::<{ 4 * LANES }>();
            for (lane, row) in rows.chunks_exact(inputs).enumerate() {
                let (fours, rest) = row.as_chunks::<4>();
                for (line, four) in lines.iter_mut().zip(fours) {
                    line.as_chunks_mut().0[lane % LANES] = *four;
                }
                if !rest.is_empty() {
                    lines[fours.len()][4 * lane..][..rest.len()].copy_from_slice(rest);
                }
            }
            sums.row_mut(0).as_chunks_mut().0[index] = checked_sums(lines)?;
            if layout == Layout::RaisedRows {
                let strip = strips.row_mut(index);
                strip.fill(0);
                for (padded, row) in strip.chunks_mut(padded(inputs)).zip(rows.chunks(inputs)) {
                    padded[..inputs].copy_from_slice(row);
                }
                strip.iter_mut().for_each(|weight| *weight += RAISE);
            }
        }
        Some(Self {
            strips,
            scales: Matrix::from_row(scales),
            sums,
            bias: Matrix::from_row(bias),
            conditioning: None,
            inputs,
            outputs,
        })
    }

    #[inline(always)]
    pub fn strips(&self) -> usize {
        self.strips.rows()
    }

    /// The lines of `count` strips from `first` on, one strip after another.
    #[inline(always)]
    pub fn lines(&self, first: usize, count: usize) -> &[Line] {
        self.strips.span(first..first + count).as_chunks().0
    }
}

/// Sums a strip's weights for each output, or gives `None` if a weight or a quad is out of range.
fn checked_sums(lines: &[Line]) -> Option<[f32; LANES]> {
    const { assert!(matches!(QUADS, [[0, 1, 4, 5], [2, 3, 6, 7]])) };
    // Little-endian pairs of weights: a quad is the same pair in two lines running.
    let halves = |pair: &[i8; 2]| {
        let pair = i16::from_le_bytes(pair.map(i8::cast_unsigned));
        [(pair << 8) >> 8, pair >> 8]
    };
    let mut sums = [0i32; 2 * LANES];
    let mut excess = [0i16; 2 * LANES];
    for [first, second] in lines.as_chunks().0 {
        let (first, second) = (first.as_chunks().0, second.as_chunks().0);
        for at in 0..2 * LANES {
            let ([a, b], [c, d]) = (halves(&first[at]), halves(&second[at]));
            let sum = a + b + c + d;
            let sizes = [a, b, c, d].map(|weight| weight.max(-weight));
            let largest = sizes[0].max(sizes[1]).max(sizes[2].max(sizes[3]));
            // The sizes and the size of the sum make twice the larger one-signed sum.
            let twice = sizes[0] + sizes[1] + sizes[2] + sizes[3] + sum.max(-sum);
            excess[at] = excess[at]
                .max(largest - i16::from(PRODUCT_LIMIT))
                .max(twice - 2 * QUAD_LIMIT as i16);
            sums[at] += i32::from(sum);
        }
    }
    (excess == [0; 2 * LANES])
        .then(|| std::array::from_fn(|lane| (sums[2 * lane] + sums[2 * lane + 1]) as f32))
}
