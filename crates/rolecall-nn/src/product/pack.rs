//! Copies operands into the order and precision that the register tile reads.

use super::Matrix;
use super::tile::{ROWS, Rows};
use crate::aligned::{Aligned, LINE, prefetch};
#[cfg(target_arch = "x86_64")]
use crate::inference::Instructions;
use crate::kernels::Kernels;

/// How far ahead of the row being copied to prefetch.
pub(super) const ROWS_AHEAD: usize = 16;

/// Two values rounded to the nearest bf16, in one lane.
#[inline(always)]
fn pair(even: f32, odd: f32) -> f32 {
    let round = |value: f32| value.to_bits().wrapping_add(0x8000);
    f32::from_bits(round(even) >> 16 | round(odd) & 0xffff_0000)
}

/// Lanes that hold `depth` values.
pub(super) fn lanes(kernels: Kernels, depth: usize) -> usize {
    if kernels.has_bf16() {
        depth.div_ceil(2)
    } else {
        depth
    }
}

/// Writes `source[depth, columns]` as rows of `width` lanes. Lanes past `columns` are zero.
pub(super) fn panel(kernels: Kernels, source: Matrix, width: usize, target: &mut [f32]) {
    let target = &mut target[..lanes(kernels, source.rows) * width];
    if source.columns < width {
        target.fill(0.0);
    }
    let bf16 = kernels.has_bf16();
    kernels.vectorized(
        #[inline(always)]
        || match (source.is_transposed, bf16) {
            (false, _) => copy_rows(source, bf16, width, target),
            (true, false) => transpose::<false>(kernels, source, width, target),
            (true, true) => transpose::<true>(kernels, source, width, target),
        },
    );
}

#[inline(always)]
fn copy_rows(source: Matrix, bf16: bool, width: usize, target: &mut [f32]) {
    let row = |index: usize| {
        prefetch(
            source.values,
            (index + ROWS_AHEAD) * source.stride,
            source.columns,
        );
        &source.values[index * source.stride..][..source.columns]
    };
    for (step, target) in target.chunks_exact_mut(width).enumerate() {
        let target = &mut target[..source.columns];
        if !bf16 {
            target.copy_from_slice(row(step));
        } else if 2 * step + 1 < source.rows {
            for ((lane, &even), &odd) in target.iter_mut().zip(row(2 * step)).zip(row(2 * step + 1))
            {
                *lane = pair(even, odd);
            }
        } else {
            for (lane, &even) in target.iter_mut().zip(row(2 * step)) {
                *lane = pair(even, 0.0);
            }
        }
    }
}

/// Lane `step` of values that are contiguous along the depth.
#[inline(always)]
fn lane<const BF16: bool>(values: &[f32], step: usize) -> f32 {
    if BF16 {
        pair(
            values[2 * step],
            values.get(2 * step + 1).copied().unwrap_or(0.0),
        )
    } else {
        values[step]
    }
}

#[inline(always)]
fn transpose<const BF16: bool>(kernels: Kernels, source: Matrix, width: usize, target: &mut [f32]) {
    let per_lane = if BF16 { 2 } else { 1 };
    let column = |index: usize| &source.values[index * source.stride..][..source.rows];
    let block_steps = source.rows / per_lane / 8 * 8;
    let block_columns = source.columns / 8 * 8;
    for first in (0..block_columns).step_by(8) {
        for step in (0..block_steps).step_by(8) {
            let mut block = [[0.0; 8]; 8];
            for (index, lanes) in block.iter_mut().enumerate() {
                prefetch(
                    source.values,
                    (first + index + 8) * source.stride + step * per_lane,
                    1,
                );
                let values = &column(first + index)[step * per_lane..][..8 * per_lane];
                for (offset, target) in lanes.iter_mut().enumerate() {
                    *target = lane::<BF16>(values, offset);
                }
            }
            for (offset, lanes) in transpose_block(kernels, block).iter().enumerate() {
                target[(step + offset) * width + first..][..8].copy_from_slice(lanes);
            }
        }
    }
    for index in 0..source.columns {
        let done = if index < block_columns {
            block_steps
        } else {
            0
        };
        let values = column(index);
        for step in done..source.rows.div_ceil(per_lane) {
            target[step * width + index] = lane::<BF16>(values, step);
        }
    }
}

#[inline(always)]
#[allow(unsafe_code)]
fn transpose_block(kernels: Kernels, block: [[f32; 8]; 8]) -> [[f32; 8]; 8] {
    match kernels.instructions() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: both choices include AVX2.
        Instructions::Avx2 | Instructions::Avx512 => unsafe { super::x86::transpose_block(block) },
        _ => std::array::from_fn(|row| std::array::from_fn(|column| block[column][row])),
    }
}

/// Prepares a block of A, in `scratch` unless the tile can read it well where it is.
pub(super) fn rows<'a>(kernels: Kernels, a: Matrix<'a>, scratch: &'a mut Aligned) -> Rows<'a> {
    let bf16 = kernels.has_bf16();
    if !bf16 && !a.is_transposed {
        return a.into();
    }
    let depth = lanes(kernels, a.columns);
    if a.is_transposed {
        // An odd number of cache lines between steps spreads a tile over all cache sets.
        let width = (a.rows.div_ceil(LINE) | 1) * LINE;
        let target = scratch.take(depth * width);
        kernels.vectorized(
            #[inline(always)]
            || copy_rows(a.transposed(), bf16, width, target),
        );
        return Rows {
            lanes: target,
            count: a.rows,
            depth,
            tile: ROWS,
            row: 1,
            step: width,
        };
    }
    let target = scratch.take(a.rows * depth);
    kernels.vectorized(
        #[inline(always)]
        || {
            for (row, target) in target.chunks_exact_mut(depth).enumerate() {
                prefetch(a.values, (row + 2) * a.stride, a.columns);
                let (pairs, rest) = a.values[row * a.stride..][..a.columns].as_chunks();
                for (lane, &[even, odd]) in target.iter_mut().zip(pairs) {
                    *lane = pair(even, odd);
                }
                if let &[even] = rest {
                    target[depth - 1] = pair(even, 0.0);
                }
            }
        },
    );
    Matrix::dense(&*target, a.rows, depth).into()
}
