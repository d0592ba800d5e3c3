//! ARM's `udot`, which the portable kernels use for their products where the processor has it.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use crate::inference::matrix::LANES;

/// Each row's dot product with the sixteen rows of `weights`, or `None` without the instruction.
#[inline(always)]
pub fn unsigned_dots<const ROWS: usize>(
    rows: [&[u8]; ROWS],
    weights: &[u8],
) -> Option<[[u32; LANES]; ROWS]> {
    // SAFETY: it runs only once the instruction has been found.
    is_aarch64_feature_detected!("dotprod").then(|| unsafe { with_udot(rows, weights) })
}

#[target_feature(enable = "dotprod")]
fn with_udot<const ROWS: usize>(rows: [&[u8]; ROWS], weights: &[u8]) -> [[u32; LANES]; ROWS] {
    let steps = weights.len() / LANES / 16;
    let rows = rows.map(|row| &row.as_chunks::<16>().0[..steps]);
    let weights = weights.as_chunks::<16>().0;
    let mut dots = [[0; LANES]; ROWS];
    for four in 0..LANES / 4 {
        let outputs = [0, 1, 2, 3].map(|at| &weights[(4 * four + at) * steps..][..steps]);
        let mut sums = [[vdupq_n_u32(0); 4]; ROWS];
        for step in 0..steps {
            for row in 0..ROWS {
                for at in 0..4 {
                    sums[row][at] = udot(sums[row][at], &rows[row][step], &outputs[at][step]);
                }
            }
        }
        for row in 0..ROWS {
            for at in 0..4 {
                dots[row][4 * four + at] = vaddvq_u32(sums[row][at]);
            }
        }
    }
    dots
}

/// `vdotq_u32`, which is not yet stable.
#[inline]
#[target_feature(enable = "dotprod")]
fn udot(mut sums: uint32x4_t, a: &[u8; 16], b: &[u8; 16]) -> uint32x4_t {
    // SAFETY: each load reads its sixteen bytes, and the instruction touches only registers.
    unsafe {
        asm!(
            "udot {sums:v}.4s, {a:v}.16b, {b:v}.16b",
            sums = inout(vreg) sums,
            a = in(vreg) vld1q_u8(a.as_ptr()),
            b = in(vreg) vld1q_u8(b.as_ptr()),
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}
