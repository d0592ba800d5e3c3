//! Plain loops for any processor, which the compiler vectorises as far as its target allows.

use super::vector::Vector;
use crate::inference::linear::{Layout, Line, RAISE};
use crate::inference::matrix::{Block, LANES};
use crate::inference::stored::ROUNDER;

entries!(portable::Plain, rows = 4, strips = 1);

#[derive(Clone, Copy)]
struct Plain(Block);

impl Plain {
    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    fn reduce(mut self, combine: impl Fn(f32, f32) -> f32) -> f32 {
        for half in [8, 4, 2, 1] {
            for lane in 0..half {
                self.0[lane] = combine(self.0[lane], self.0[lane + half]);
            }
        }
        self.0[0]
    }
}

impl Vector for Plain {
    const LAYOUT: Layout = Layout::RaisedRows;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn load(block: &Block) -> Self {
        Self(*block)
    }

    #[inline(always)]
    fn to_block(self) -> Block {
        self.0
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a - b)
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.zip(other, |a, b| a * b)
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        // Without the instruction, `mul_add` is a slow library call.
        if cfg!(target_arch = "aarch64") {
            Self(std::array::from_fn(|at| {
                self.0[at].mul_add(factor.0[at], addend.0[at])
            }))
        } else {
            self.mul(factor).add(addend)
        }
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.zip(other, |a, b| if a < b { a } else { b })
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.zip(other, |a, b| if a > b { a } else { b })
    }

    #[inline(always)]
    fn sum(self) -> f32 {
        self.reduce(|a, b| a + b)
    }

    #[inline(always)]
    fn largest(self) -> f32 {
        self.reduce(f32::max)
    }

    #[inline(always)]
    fn times_power_of_two(self, shifted: Self) -> Self {
        self.zip(shifted, |value, shifted| {
            f32::from_bits(value.to_bits().wrapping_add(shifted.to_bits() << 23))
        })
    }

    #[inline(always)]
    fn to_bytes(four: [Self; 4]) -> [u8; 4 * LANES] {
        let mut bytes = [0; 4 * LANES];
        for (bytes, values) in bytes.as_chunks_mut().0.iter_mut().zip(four) {
            let clamped = values.max(Self::splat(0.0)).min(Self::splat(255.0));
            *bytes = clamped.0.map(|value| (value + ROUNDER).to_bits() as u8);
        }
        bytes
    }

    #[inline(always)]
    fn exchange(self, distance: usize) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane ^ distance]))
    }

    #[inline(always)]
    fn transpose(rows: [Self; LANES]) -> [Self; LANES] {
        std::array::from_fn(|column| Self(std::array::from_fn(|row| rows[row].0[column])))
    }

    #[inline(always)]
    fn dots<const ROWS: usize, const STRIPS: usize>(
        bytes: &[u8],
        lines: &[Line],
        _upcoming: *const Line,
    ) -> [[Self; STRIPS]; ROWS] {
        const { assert!(STRIPS == 1) };
        let weights: &[u8] = bytemuck::cast_slice(lines.as_flattened());
        let inputs = weights.len() / LANES;
        let rows: [&[u8]; ROWS] = std::array::from_fn(|row| &bytes[row * inputs..][..inputs]);
        let sums = unsigned_dots(rows, weights);
        std::array::from_fn(|row| {
            let total: u32 = rows[row].iter().map(|&byte| u32::from(byte)).sum();
            let raised = total * RAISE as u32;
            [Self(sums[row].map(|sum| sum.wrapping_sub(raised).cast_signed() as f32)); STRIPS]
        })
    }
}

/// Each row's dot product with the sixteen rows of `weights`.
#[inline(never)]
fn unsigned_dots<const ROWS: usize>(rows: [&[u8]; ROWS], weights: &[u8]) -> [[u32; LANES]; ROWS] {
    #[cfg(target_arch = "aarch64")]
    if let Some(dots) = super::neon::unsigned_dots(rows, weights) {
        return dots;
    }
    rows.map(|row| std::array::from_fn(|lane| dot(row, &weights[lane * row.len()..])))
}

/// The weights are below 128, so two products fit 16 bits, where vectors have the most lanes.
fn dot(bytes: &[u8], weights: &[u8]) -> u32 {
    let half = bytes.len() / 2;
    let products = |range: std::ops::Range<usize>| {
        let pairs = bytes[range.clone()].iter().zip(&weights[range]);
        pairs.map(|(&byte, &weight)| u16::from(byte) * u16::from(weight))
    };
    let pairs = products(0..half).zip(products(half..2 * half));
    pairs.map(|(first, second)| u32::from(first + second)).sum()
}
