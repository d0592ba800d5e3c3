//! AVX2 with FMA. Its results are those of AVX-512, bit for bit.

use std::arch::x86_64::*;

use super::vector::Vector;
use crate::inference::linear::Line;
use crate::inference::matrix::{Block, LANES};

entries!(
    #[target_feature(enable = "avx2,fma")]
    avx2::Ymm,
    rows = 3,
    strips = 1
);

/// Two registers. Private, so its methods run only beneath the entry points above.
#[derive(Clone, Copy)]
struct Ymm([__m256; 2]);

/// For intrinsics that touch no memory.
macro_rules! avx2 {
    ($($code:tt)*) => {
        // SAFETY: `Ymm` is used only by entry points that require AVX2 and FMA.
        unsafe { $($code)* }
    };
}

macro_rules! each_half {
    ($intrinsic:ident($($vector:ident),+)) => {
        avx2!(Self([$intrinsic($($vector.0[0]),+), $intrinsic($($vector.0[1]),+)]))
    };
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn sum_of_eight(eight: __m256) -> f32 {
    let four = _mm_add_ps(
        _mm256_castps256_ps128(eight),
        _mm256_extractf128_ps::<1>(eight),
    );
    let two = _mm_add_ps(four, _mm_movehl_ps(four, four));
    _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)))
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn largest_of_eight(eight: __m256) -> f32 {
    let four = _mm_max_ps(
        _mm256_castps256_ps128(eight),
        _mm256_extractf128_ps::<1>(eight),
    );
    let two = _mm_max_ps(four, _mm_movehl_ps(four, four));
    _mm_cvtss_f32(_mm_max_ss(two, _mm_movehdup_ps(two)))
}

impl Vector for Ymm {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        avx2!(Self([_mm256_set1_ps(value); 2]))
    }

    #[inline(always)]
    fn load(block: &Block) -> Self {
        // SAFETY: the types have one size, and all bit patterns are valid in both.
        Self(unsafe { std::mem::transmute::<Block, [__m256; 2]>(*block) })
    }

    #[inline(always)]
    fn to_block(self) -> Block {
        // SAFETY: as in `load`.
        unsafe { std::mem::transmute::<[__m256; 2], Block>(self.0) }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        each_half!(_mm256_add_ps(self, other))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        each_half!(_mm256_sub_ps(self, other))
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        each_half!(_mm256_mul_ps(self, other))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        each_half!(_mm256_min_ps(self, other))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        each_half!(_mm256_max_ps(self, other))
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        each_half!(_mm256_fmadd_ps(self, factor, addend))
    }

    #[inline(always)]
    fn sum(self) -> f32 {
        avx2!(sum_of_eight(_mm256_add_ps(self.0[0], self.0[1])))
    }

    #[inline(always)]
    fn largest(self) -> f32 {
        avx2!(largest_of_eight(_mm256_max_ps(self.0[0], self.0[1])))
    }

    #[inline(always)]
    fn times_power_of_two(mut self, shifted: Self) -> Self {
        for half in 0..2 {
            self.0[half] = avx2! {
                let exponent = _mm256_slli_epi32::<23>(_mm256_castps_si256(shifted.0[half]));
                _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(self.0[half]), exponent))
            };
        }
        self
    }

    #[inline(always)]
    fn to_bytes(four: [Self; 4]) -> [u8; 4 * LANES] {
        avx2! {
            let mut words = [_mm256_setzero_si256(); 4];
            for at in 0..4 {
                let [low, high] = four[at].0;
                words[at] = _mm256_packs_epi32(_mm256_cvtps_epi32(low), _mm256_cvtps_epi32(high));
            }
            // Packing interleaves its sources within each 128 bits.
            let order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
            std::mem::transmute::<[__m256i; 2], [u8; 4 * LANES]>([
                _mm256_permutevar8x32_epi32(_mm256_packus_epi16(words[0], words[1]), order),
                _mm256_permutevar8x32_epi32(_mm256_packus_epi16(words[2], words[3]), order),
            ])
        }
    }

    #[inline(always)]
    fn exchange(self, distance: usize) -> Self {
        let [low, high] = self.0;
        if distance == 8 {
            return Self([high, low]);
        }
        avx2! {
            let lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
            let order = _mm256_xor_si256(lanes, _mm256_set1_epi32(distance as i32));
            Self([_mm256_permutevar8x32_ps(low, order), _mm256_permutevar8x32_ps(high, order)])
        }
    }

    #[inline(always)]
    fn transpose(rows: [Self; LANES]) -> [Self; LANES] {
        let mut columns = rows;
        for (down, across) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let mut square = [rows[0].0[0]; 8];
            for at in 0..8 {
                square[at] = rows[8 * down + at].0[across];
            }
            let square = avx2!(transpose_eight(square));
            for at in 0..8 {
                columns[8 * across + at].0[down] = square[at];
            }
        }
        columns
    }

    /// Two lines' products are added in 16 bits before they are widened, which `QUAD_LIMIT` makes
    /// exact. That is three multiplications for 64 products, where the usual way takes four.
    #[inline(always)]
    fn dots<const ROWS: usize, const STRIPS: usize>(
        bytes: &[u8],
        lines: &[Line],
        upcoming: *const Line,
    ) -> [[Self; STRIPS]; ROWS] {
        const { assert!(STRIPS == 1) };
        let steps = lines.len();
        assert!(bytes.len() == ROWS * steps * 4 && steps.is_multiple_of(2));
        let (fours, halves) = (
            bytes.as_ptr().cast::<i32>(),
            lines.as_ptr().cast::<__m256i>(),
        );
        // SAFETY: the entry point requires the instructions. `step + 1 < steps`, so reads stay
        // within `steps` lines and `ROWS * steps` groups of four bytes. A prefetch cannot fault.
        unsafe {
            let ones = _mm256_set1_epi16(1);
            let mut sums = [[_mm256_setzero_si256(); 2]; ROWS];
            for step in (0..steps).step_by(2) {
                _mm_prefetch::<_MM_HINT_T1>(upcoming.wrapping_add(step).cast());
                _mm_prefetch::<_MM_HINT_T1>(upcoming.wrapping_add(step + 1).cast());
                let weights = halves.add(2 * step).cast::<[__m256i; 4]>().read_unaligned();
                for row in 0..ROWS {
                    let at = fours.add(row * steps + step);
                    let first = _mm256_set1_epi32(at.read_unaligned());
                    let second = _mm256_set1_epi32(at.add(1).read_unaligned());
                    for half in 0..2 {
                        let quads = _mm256_add_epi16(
                            _mm256_maddubs_epi16(first, weights[half]),
                            _mm256_maddubs_epi16(second, weights[half + 2]),
                        );
                        let eights = _mm256_madd_epi16(quads, ones);
                        sums[row][half] = _mm256_add_epi32(sums[row][half], eights);
                    }
                }
            }
            let mut dots = [[Self::splat(0.0); STRIPS]; ROWS];
            for row in 0..ROWS {
                let [low, high] = sums[row];
                dots[row][0] = Self([_mm256_cvtepi32_ps(low), _mm256_cvtepi32_ps(high)]);
            }
            dots
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn transpose_eight(rows: [__m256; 8]) -> [__m256; 8] {
    let mut square = rows;
    for at in 0..4 {
        square[at] = _mm256_permute2f128_ps::<0x20>(rows[at], rows[at + 4]);
        square[at + 4] = _mm256_permute2f128_ps::<0x31>(rows[at], rows[at + 4]);
    }
    // Two perfect shuffles transpose each square of four by four.
    for _ in 0..2 {
        let old = square;
        for (from, to) in [(0, 0), (1, 2), (4, 4), (5, 6)] {
            square[to] = _mm256_unpacklo_ps(old[from], old[from + 2]);
            square[to + 1] = _mm256_unpackhi_ps(old[from], old[from + 2]);
        }
    }
    square
}
