//! Sixteen floats, whatever the registers' width, so that every instruction set adds in one order.

use crate::inference::linear::{Layout, Line};
use crate::inference::matrix::{Block, LANES};
use crate::inference::stored::ROUNDER;

pub trait Vector: Copy {
    /// What `dots` reads.
    const LAYOUT: Layout = Layout::Interleaved;
    /// Whether the registers hold eight vectors of sums, and what feeds them.
    const ROOMY: bool = false;

    fn splat(value: f32) -> Self;
    fn load(block: &Block) -> Self;
    fn to_block(self) -> Block;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    /// `self * factor + addend`
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// Adds the upper half to the lower, until one lane is left.
    fn sum(self) -> f32;
    fn largest(self) -> f32;
    /// `self * 2^n`, given `n + ROUNDER`, whose low bits are `n`.
    fn times_power_of_two(self, shifted: Self) -> Self;
    /// Rounds to nearest and clamps to `0..=255`.
    fn to_bytes(four: [Self; 4]) -> [u8; 4 * LANES];
    /// Lane `i` gets lane `i ^ distance`, for a power of two.
    fn exchange(self, distance: usize) -> Self;
    fn transpose(rows: [Self; LANES]) -> [Self; LANES];

    /// Exact dot products of `ROWS` rows of bytes with `STRIPS` strips of weights, each laid end to
    /// end. The memory from `upcoming` on may be prefetched, one line for every four inputs.
    fn dots<const ROWS: usize, const STRIPS: usize>(
        bytes: &[u8],
        lines: &[Line],
        upcoming: *const Line,
    ) -> [[Self; STRIPS]; ROWS];

    /// Within 2e-4 of `x * Φ(x)`, far less than the step of the bytes that it becomes.
    #[inline(always)]
    fn gelu(self) -> Self {
        /// A minimax fit of `(Φ(x) - 1/2) / x` in `x²`, which reaches 0 and 1 at -4 and 4.
        const FIT: [f32; 7] = [
            0.397_870_27,
            -0.064_554_416,
            0.008_763_691,
            -0.000_812_187_56,
            4.776_389_7e-5,
            -1.588_827_7e-6,
            2.258_822e-8,
        ];
        let floored = self.max(Self::splat(-4.0));
        let clamped = floored.min(Self::splat(4.0));
        let slope = clamped.mul(clamped).polynomial(FIT);
        floored.mul(clamped.mul_add(slope, Self::splat(0.5)))
    }

    /// `2^x` for `x <= 0`, within 5e-6 of its size. It stops at `2^-60`, clear of slow subnormals.
    #[inline(always)]
    fn exp2(self) -> Self {
        const FIT: [f32; 5] = [
            0.999_999_17,
            0.693_121_9,
            0.240_249_83,
            0.055_917_37,
            0.009_560_55,
        ];
        let x = self.max(Self::splat(-60.0));
        let shifted = x.add(Self::splat(ROUNDER));
        let fraction = x.sub(shifted.sub(Self::splat(ROUNDER)));
        fraction.polynomial(FIT).times_power_of_two(shifted)
    }

    /// The constant term comes first.
    #[inline(always)]
    fn polynomial<const TERMS: usize>(self, coefficients: [f32; TERMS]) -> Self {
        let mut value = Self::splat(coefficients[TERMS - 1]);
        for term in (0..TERMS - 1).rev() {
            value = value.mul_add(self, Self::splat(coefficients[term]));
        }
        value
    }
}
