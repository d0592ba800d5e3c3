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
        self.mul(factor).add(addend)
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
        let totals = rows.map(|row| row.iter().map(|&byte| i32::from(byte)).sum::<i32>());
        let mut dots = [[Self::splat(0.0); STRIPS]; ROWS];
        for (lane, weights) in weights.chunks_exact(inputs).enumerate() {
            let sums = unsigned_dots(rows, weights);
            for row in 0..ROWS {
                dots[row][0].0[lane] = (sums[row] - i32::from(RAISE) * totals[row]) as f32;
            }
        }
        dots
    }
}

#[inline(never)]
fn unsigned_dots<const ROWS: usize>(rows: [&[u8]; ROWS], weights: &[u8]) -> [i32; ROWS] {
    let rows = rows.map(|row| &row[..weights.len()]);
    let mut sums = [0; ROWS];
    for at in 0..weights.len() {
        for row in 0..ROWS {
            sums[row] += i32::from(rows[row][at]) * i32::from(weights[at]);
        }
    }
    sums
}
