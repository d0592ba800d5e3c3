//! Positive numbers with an `f32`'s precision and an `i32` for an exponent.
//!
//! Weights within one cell can differ by more than an `f64` spans, so no shared scale is safe, and
//! logarithms cost an exponential for each term. These add with a few integer instructions. Nothing
//! here is fused or reordered, so every processor gives the same bits.

use crate::semiring::{Block, LANES, Semiring};

const MANTISSA_BITS: u32 = 23;
const BIAS: i32 = 127;

/// `mantissa · 2^exponent`. Stored mantissas are in [1, 2).
#[derive(Clone, Copy)]
pub(crate) struct Weight {
    pub mantissa: f32,
    pub exponent: i32,
}

impl Weight {
    pub fn ln(self) -> f64 {
        if self.exponent < Self::ZERO.exponent / 2 {
            return f64::NEG_INFINITY;
        }
        f64::from(self.mantissa).ln() + f64::from(self.exponent) * std::f64::consts::LN_2
    }

    /// `factor · self / divisor`, whose mantissa has the factor's sign: fit only for `times` and
    /// `to_f32`.
    #[inline(always)]
    pub fn share_of(self, divisor: Self, factor: f32) -> Self {
        Self {
            mantissa: factor * self.mantissa / divisor.mantissa,
            exponent: self.exponent - divisor.exponent,
        }
    }

    /// For probabilities. Tiny ones become 0, because subnormal numbers are slow.
    #[inline(always)]
    pub fn to_f32(self) -> f32 {
        let bits = (self.exponent.min(60) + BIAS) << MANTISSA_BITS;
        self.mantissa * f32::from_bits(if self.exponent < -60 { 0 } else { bits as u32 })
    }

    /// The mantissa under a larger exponent. It stops shrinking where a sum no longer feels it.
    #[inline(always)]
    fn mantissa_at(self, exponent: i32) -> f32 {
        let shift = ((exponent - self.exponent).min(64) as u32) << MANTISSA_BITS;
        f32::from_bits(self.mantissa.to_bits() - shift)
    }
}

impl Semiring for Weight {
    /// Far below any tree's weight, and three such exponents still add without overflow.
    const ZERO: Self = Self {
        mantissa: 1.0,
        exponent: -(1 << 29),
    };
    const ONE: Self = Self {
        mantissa: 1.0,
        exponent: 0,
    };

    /// `e^score = e^r · 2^k` with `|r| ≤ ln 2 / 2`.
    #[inline(always)]
    fn from_score(score: f32) -> Self {
        // Adding 1.5 · 2^23 rounds to an integer, and leaves that integer in the low bits.
        const ROUND: f32 = 12_582_912.0;
        // ln 2 in two parts, the first so short that its product with k is exact.
        const LN_2_HIGH: f32 = 355.0 / 512.0;
        const LN_2_LOW: f32 = -2.121_944_4e-4;
        let rounded = score * std::f32::consts::LOG2_E + ROUND;
        let k = rounded - ROUND;
        let r = score - k * LN_2_HIGH - k * LN_2_LOW;
        let square = r * r;
        let high = (1.0 / 24.0 + r * (1.0 / 120.0)) + square * (1.0 / 720.0);
        let middle = 0.5 + r * (1.0 / 6.0);
        Self {
            mantissa: (1.0 + r) + square * (middle + square * high),
            exponent: rounded.to_bits() as i32 - ROUND.to_bits() as i32,
        }
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        Self {
            mantissa: self.mantissa_at(exponent) + other.mantissa_at(exponent),
            exponent,
        }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self {
            mantissa: self.mantissa * other.mantissa,
            exponent: self.exponent + other.exponent,
        }
    }

    #[inline(always)]
    fn normalized(self) -> Self {
        let bits = self.mantissa.to_bits();
        Self {
            mantissa: f32::from_bits(bits & ((1 << MANTISSA_BITS) - 1) | 1f32.to_bits()),
            exponent: self.exponent + (bits >> MANTISSA_BITS) as i32 - BIAS,
        }
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Weights {
    mantissas: [f32; LANES],
    exponents: [i32; LANES],
}

impl Block for Weights {
    type Value = Weight;

    #[inline(always)]
    fn splat(value: Weight) -> Self {
        Self {
            mantissas: [value.mantissa; LANES],
            exponents: [value.exponent; LANES],
        }
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> Weight {
        Weight {
            mantissa: self.mantissas[lane],
            exponent: self.exponents[lane],
        }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, value: Weight) {
        self.mantissas[lane] = value.mantissa;
        self.exponents[lane] = value.exponent;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_logarithm_undoes_the_exponential() {
        for step in -80_000..=80_000 {
            let score = step as f32 * 0.374_9;
            let error = Weight::from_score(score).normalized().ln() - f64::from(score);
            assert!(error.abs() < 2e-6, "{score}: {error}");
        }
    }

    #[test]
    fn zero_absorbs_products_and_leaves_sums() {
        let small = Weight::from_score(-29_000.0);
        assert_eq!(Weight::ZERO.times(small).ln(), f64::NEG_INFINITY);
        assert_eq!(Weight::ZERO.plus(small).ln(), small.ln());
    }
}
