//! The register tile's instructions on x86-64.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::tile::{Simd, Strip};

struct Avx2;

impl Simd for Avx2 {
    type Vector = __m256;
    const LANES: usize = 8;

    #[inline(always)]
    unsafe fn splat(lane: f32) -> __m256 {
        // SAFETY: the caller has AVX2.
        unsafe { _mm256_set1_ps(lane) }
    }

    #[inline(always)]
    unsafe fn load(source: *const f32) -> __m256 {
        // SAFETY: the caller has AVX2 and gives eight lanes.
        unsafe { _mm256_loadu_ps(source) }
    }

    #[inline(always)]
    unsafe fn multiply_add(a: __m256, b: __m256, sum: __m256) -> __m256 {
        // SAFETY: the caller has FMA.
        unsafe { _mm256_fmadd_ps(a, b, sum) }
    }

    #[inline(always)]
    unsafe fn store(mut sum: __m256, target: *mut f32, count: usize, accumulate: bool) {
        // SAFETY: the caller has AVX2 and gives `count` lanes; the mask covers no others.
        unsafe {
            // Masked stores are slow on AMD processors, so whole vectors avoid them.
            if count == 8 {
                if accumulate {
                    sum = _mm256_add_ps(sum, _mm256_loadu_ps(target));
                }
                return _mm256_storeu_ps(target, sum);
            }
            let lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
            let mask = _mm256_cmpgt_epi32(_mm256_set1_epi32(count as i32), lanes);
            if accumulate {
                sum = _mm256_add_ps(sum, _mm256_maskload_ps(target, mask));
            }
            _mm256_maskstore_ps(target, mask, sum);
        }
    }
}

struct Avx512<const BF16: bool>;

impl<const BF16: bool> Simd for Avx512<BF16> {
    type Vector = __m512;
    const LANES: usize = 16;

    #[inline(always)]
    unsafe fn splat(lane: f32) -> __m512 {
        // SAFETY: the caller has AVX-512.
        unsafe { _mm512_set1_ps(lane) }
    }

    #[inline(always)]
    unsafe fn load(source: *const f32) -> __m512 {
        // SAFETY: the caller has AVX-512 and gives sixteen lanes.
        unsafe { _mm512_loadu_ps(source) }
    }

    #[inline(always)]
    unsafe fn multiply_add(a: __m512, b: __m512, sum: __m512) -> __m512 {
        // SAFETY: the caller has AVX-512, with bf16 if `BF16`; any bits are valid bf16 pairs.
        unsafe {
            if BF16 {
                let pairs = transmute::<__m512, __m512bh>;
                _mm512_dpbf16_ps(sum, pairs(a), pairs(b))
            } else {
                _mm512_fmadd_ps(a, b, sum)
            }
        }
    }

    #[inline(always)]
    unsafe fn store(mut sum: __m512, target: *mut f32, count: usize, accumulate: bool) {
        let mask = ((1u32 << count) - 1) as u16;
        // SAFETY: the caller has AVX-512 and gives `count` lanes; the mask covers no others.
        unsafe {
            if accumulate {
                sum = _mm512_add_ps(sum, _mm512_maskz_loadu_ps(mask, target));
            }
            _mm512_mask_storeu_ps(target, mask, sum);
        }
    }
}

/// # Safety
/// As for [`Strip::tiles`].
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn strip_avx2(strip: Strip) {
    // SAFETY: passed on from the caller, with the number of vectors that fits.
    unsafe {
        match strip.columns.div_ceil(8) {
            1 => strip.tiles::<Avx2, 1>(),
            _ => strip.tiles::<Avx2, 2>(),
        }
    }
}

#[inline(always)]
unsafe fn strip_wide<const BF16: bool>(strip: Strip) {
    // SAFETY: passed on from the caller, with the number of vectors that fits.
    unsafe {
        match strip.columns.div_ceil(16) {
            1 => strip.tiles::<Avx512<BF16>, 1>(),
            2 => strip.tiles::<Avx512<BF16>, 2>(),
            3 => strip.tiles::<Avx512<BF16>, 3>(),
            _ => strip.tiles::<Avx512<BF16>, 4>(),
        }
    }
}

/// # Safety
/// As for [`Strip::tiles`].
#[target_feature(enable = "avx512f")]
pub(super) unsafe fn strip_avx512(strip: Strip) {
    // SAFETY: passed on from the caller.
    unsafe { strip_wide::<false>(strip) }
}

/// # Safety
/// As for [`Strip::tiles`].
#[target_feature(enable = "avx512f,avx512bf16")]
pub(super) unsafe fn strip_bf16(strip: Strip) {
    // SAFETY: passed on from the caller.
    unsafe { strip_wide::<true>(strip) }
}

/// Transposes eight rows of eight lanes.
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn transpose_block(rows: [[f32; 8]; 8]) -> [[f32; 8]; 8] {
    // SAFETY: eight f32 and `__m256` have the same size, and any bits are valid in both.
    let r = unsafe { transmute::<[[f32; 8]; 8], [__m256; 8]>(rows) };
    // Four columns of four rows in each half of a vector.
    let quarter = |a, b, c, d| {
        let (low, high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        let (next_low, next_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
        [
            _mm256_shuffle_ps::<0x44>(low, next_low),
            _mm256_shuffle_ps::<0xee>(low, next_low),
            _mm256_shuffle_ps::<0x44>(high, next_high),
            _mm256_shuffle_ps::<0xee>(high, next_high),
        ]
    };
    let (top, bottom) = (
        quarter(r[0], r[1], r[2], r[3]),
        quarter(r[4], r[5], r[6], r[7]),
    );
    let mut columns = r;
    for column in 0..4 {
        columns[column] = _mm256_permute2f128_ps::<0x20>(top[column], bottom[column]);
        columns[column + 4] = _mm256_permute2f128_ps::<0x31>(top[column], bottom[column]);
    }
    // SAFETY: as above.
    unsafe { transmute::<[__m256; 8], [[f32; 8]; 8]>(columns) }
}
