//! AVX-512 with VNNI: `vpdpbusd` does 64 byte products at a time.

use std::arch::x86_64::*;

use super::avx2::{largest_of_eight, sum_of_eight};
use super::vector::Vector;
use crate::inference::linear::Line;
use crate::inference::matrix::{Block, LANES};

// 24 registers of sums, four of weights, and one for a row's bytes.
entries!(
    #[target_feature(enable = "avx2,fma,avx512f,avx512bw,avx512dq,avx512vl,avx512vnni")]
    avx512::Zmm,
    rows = 6,
    strips = 4
);

/// Private, so its methods run only beneath the entry points above.
#[derive(Clone, Copy)]
struct Zmm(__m512);

/// For intrinsics that touch no memory.
macro_rules! avx512 {
    ($($code:tt)*) => {
        // SAFETY: `Zmm` is used only by entry points that require AVX-512 and VNNI.
        unsafe { $($code)* }
    };
}

impl Vector for Zmm {
    const ROOMY: bool = true;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        avx512!(Self(_mm512_set1_ps(value)))
    }

    #[inline(always)]
    fn load(block: &Block) -> Self {
        // SAFETY: the types have one size, and all bit patterns are valid in both.
        Self(unsafe { std::mem::transmute::<Block, __m512>(*block) })
    }

    #[inline(always)]
    fn to_block(self) -> Block {
        // SAFETY: as in `load`.
        unsafe { std::mem::transmute::<__m512, Block>(self.0) }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        avx512!(Self(_mm512_add_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        avx512!(Self(_mm512_sub_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        avx512!(Self(_mm512_mul_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        avx512!(Self(_mm512_min_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        avx512!(Self(_mm512_max_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        avx512!(Self(_mm512_fmadd_ps(self.0, factor.0, addend.0)))
    }

    #[inline(always)]
    fn sum(self) -> f32 {
        avx512! {
            let upper = _mm512_extractf32x8_ps::<1>(self.0);
            sum_of_eight(_mm256_add_ps(_mm512_castps512_ps256(self.0), upper))
        }
    }

    #[inline(always)]
    fn largest(self) -> f32 {
        avx512! {
            let upper = _mm512_extractf32x8_ps::<1>(self.0);
            largest_of_eight(_mm256_max_ps(_mm512_castps512_ps256(self.0), upper))
        }
    }

    #[inline(always)]
    fn times_power_of_two(self, shifted: Self) -> Self {
        avx512! {
            let exponent = _mm512_slli_epi32::<23>(_mm512_castps_si512(shifted.0));
            Self(_mm512_castsi512_ps(_mm512_add_epi32(_mm512_castps_si512(self.0), exponent)))
        }
    }

    #[inline(always)]
    fn to_bytes([a, b, c, d]: [Self; 4]) -> [u8; 4 * LANES] {
        avx512! {
            let ab = _mm512_packs_epi32(_mm512_cvtps_epi32(a.0), _mm512_cvtps_epi32(b.0));
            let cd = _mm512_packs_epi32(_mm512_cvtps_epi32(c.0), _mm512_cvtps_epi32(d.0));
            // Packing interleaves its sources within each 128 bits.
            let order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
            let bytes = _mm512_permutexvar_epi32(order, _mm512_packus_epi16(ab, cd));
            std::mem::transmute::<__m512i, [u8; 4 * LANES]>(bytes)
        }
    }

    #[inline(always)]
    fn exchange(self, distance: usize) -> Self {
        avx512! {
            let lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
            let order = _mm512_xor_si512(lanes, _mm512_set1_epi32(distance as i32));
            Self(_mm512_permutexvar_ps(order, self.0))
        }
    }

    /// Four perfect shuffles rotate the eight bits of an element's place by four.
    #[inline(always)]
    fn transpose(mut rows: [Self; LANES]) -> [Self; LANES] {
        avx512! {
            let low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            let high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
            for _ in 0..4 {
                let old = rows;
                for at in 0..8 {
                    rows[2 * at].0 = _mm512_permutex2var_ps(old[at].0, low, old[at + 8].0);
                    rows[2 * at + 1].0 = _mm512_permutex2var_ps(old[at].0, high, old[at + 8].0);
                }
            }
        }
        rows
    }

    #[inline(always)]
    fn dots<const ROWS: usize, const STRIPS: usize>(
        bytes: &[u8],
        lines: &[Line],
        upcoming: *const Line,
    ) -> [[Self; STRIPS]; ROWS] {
        let steps = lines.len() / STRIPS;
        assert_eq!(bytes.len(), ROWS * steps * 4);
        let (fours, lines) = (bytes.as_ptr().cast::<i32>(), lines.as_ptr());
        // SAFETY: the entry point requires the instructions. `step < steps`, so reads stay within
        // `STRIPS * steps` lines and `ROWS * steps` groups of four bytes. A prefetch cannot fault.
        unsafe {
            let mut sums = [[_mm512_setzero_si512(); STRIPS]; ROWS];
            for step in 0..steps {
                _mm_prefetch::<_MM_HINT_T1>(upcoming.wrapping_add(step).cast());
                let mut weights = [_mm512_setzero_si512(); STRIPS];
                for strip in 0..STRIPS {
                    weights[strip] = _mm512_loadu_si512(lines.add(strip * steps + step).cast());
                }
                for row in 0..ROWS {
                    let four = _mm512_set1_epi32(fours.add(row * steps + step).read_unaligned());
                    for strip in 0..STRIPS {
                        sums[row][strip] =
                            _mm512_dpbusd_epi32(sums[row][strip], four, weights[strip]);
                    }
                }
            }
            let mut dots = [[Self::splat(0.0); STRIPS]; ROWS];
            for row in 0..ROWS {
                for strip in 0..STRIPS {
                    dots[row][strip] = Self(_mm512_cvtepi32_ps(sums[row][strip]));
                }
            }
            dots
        }
    }
}
