//! The register tile: up to six rows of a product, a few vectors wide.
//!
//! Operands are 32-bit lanes. A lane is one f32, or two bf16 that follow each other along the
//! depth, so one loop serves both precisions.

#![allow(unsafe_code)]

use super::Matrix;
use crate::aligned::prefetch;
use crate::inference::Instructions;
use crate::kernels::Kernels;

pub(super) const ROWS: usize = 6;

/// Vector instructions. The methods are unsafe because they need the implementor's processor
/// features, and pointers to as many lanes as they touch.
pub(super) trait Simd {
    type Vector: Copy;
    const LANES: usize;
    unsafe fn splat(lane: f32) -> Self::Vector;
    unsafe fn load(source: *const f32) -> Self::Vector;
    /// `sum + a · b`
    unsafe fn multiply_add(a: Self::Vector, b: Self::Vector, sum: Self::Vector) -> Self::Vector;
    /// Writes or adds the first `count` lanes, at most `LANES`.
    unsafe fn store(sum: Self::Vector, target: *mut f32, count: usize, accumulate: bool);
}

/// Rows of A: lane (row, step) is `lanes[row / 6 * tile + row % 6 * row + step * step]`.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub lanes: &'a [f32],
    pub count: usize,
    pub depth: usize,
    pub tile: usize,
    pub row: usize,
    pub step: usize,
}

impl<'a> From<Matrix<'a>> for Rows<'a> {
    fn from(matrix: Matrix<'a>) -> Self {
        let (row, step) = matrix.steps();
        Self {
            lanes: matrix.values,
            count: matrix.rows,
            depth: matrix.columns,
            tile: ROWS * row,
            row,
            step,
        }
    }
}

/// `c[a.count, columns] (+)= a · b`, where a row of `b` is `columns` rounded up to whole vectors.
pub(super) struct Strip<'a> {
    pub a: Rows<'a>,
    pub b: &'a [f32],
    pub columns: usize,
    pub c: &'a mut [f32],
    pub c_stride: usize,
    pub accumulate: bool,
}

/// Lanes in a vector, and columns in a full panel of B.
pub(super) fn geometry(kernels: Kernels) -> (usize, usize) {
    match kernels.instructions() {
        Instructions::Portable => (4, 8),
        Instructions::Avx2 => (8, 16),
        Instructions::Avx512 => (16, 64),
    }
}

impl Strip<'_> {
    pub(super) fn multiply(self, kernels: Kernels) {
        let (lanes, panel) = geometry(kernels);
        let Self { a, columns, .. } = self;
        assert!(a.count > 0 && a.depth > 0 && columns > 0 && columns <= panel);
        assert!(a.tile >= (ROWS - 1) * a.row);
        let last = a.count - 1;
        assert!(
            last / ROWS * a.tile + last % ROWS * a.row + (a.depth - 1) * a.step < a.lanes.len()
        );
        assert!(a.depth * columns.next_multiple_of(lanes) <= self.b.len());
        assert!(last * self.c_stride + columns <= self.c.len());
        // SAFETY: the assertions bound every access, and `Kernels` names only instructions
        // that the processor has.
        unsafe {
            match kernels.instructions() {
                #[cfg(target_arch = "x86_64")]
                Instructions::Avx512 if kernels.has_bf16() => super::x86::strip_bf16(self),
                #[cfg(target_arch = "x86_64")]
                Instructions::Avx512 => super::x86::strip_avx512(self),
                #[cfg(target_arch = "x86_64")]
                Instructions::Avx2 => super::x86::strip_avx2(self),
                _ if columns <= lanes => self.tiles::<Portable, 1>(),
                _ => self.tiles::<Portable, 2>(),
            }
        }
    }

    /// # Safety
    /// The bounds of [`Self::multiply`] hold, `columns` needs exactly `VECTORS` vectors, and the
    /// processor has the instructions of `S`.
    #[inline(always)]
    pub(super) unsafe fn tiles<S: Simd, const VECTORS: usize>(mut self) {
        for first in (0..self.a.count).step_by(ROWS) {
            // SAFETY: passed on from the caller; the tile ends at or before the last row.
            unsafe {
                match self.a.count - first {
                    1 => self.tile::<S, 1, VECTORS>(first),
                    2 => self.tile::<S, 2, VECTORS>(first),
                    3 => self.tile::<S, 3, VECTORS>(first),
                    4 => self.tile::<S, 4, VECTORS>(first),
                    5 => self.tile::<S, 5, VECTORS>(first),
                    _ => self.tile::<S, ROWS, VECTORS>(first),
                }
            }
        }
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop)] // Plain counted loops unroll into registers.
    unsafe fn tile<S: Simd, const HEIGHT: usize, const VECTORS: usize>(&mut self, first: usize) {
        for row in 0..HEIGHT {
            prefetch(self.c, (first + row) * self.c_stride, VECTORS * S::LANES);
        }
        // SAFETY: see `tiles`.
        unsafe {
            let mut a = self.a.lanes.as_ptr().add(first / ROWS * self.a.tile);
            let mut b = self.b.as_ptr();
            let mut sums = [[S::splat(0.0); VECTORS]; HEIGHT];
            for _ in 0..self.a.depth {
                let mut right = [S::splat(0.0); VECTORS];
                for vector in 0..VECTORS {
                    right[vector] = S::load(b.add(vector * S::LANES));
                }
                for row in 0..HEIGHT {
                    let left = S::splat(*a.add(row * self.a.row));
                    for vector in 0..VECTORS {
                        sums[row][vector] = S::multiply_add(left, right[vector], sums[row][vector]);
                    }
                }
                a = a.wrapping_add(self.a.step);
                b = b.add(VECTORS * S::LANES);
            }
            let last_count = self.columns - (VECTORS - 1) * S::LANES;
            for row in 0..HEIGHT {
                let c = self.c.as_mut_ptr().add((first + row) * self.c_stride);
                for vector in 0..VECTORS {
                    let count = if vector + 1 < VECTORS {
                        S::LANES
                    } else {
                        last_count
                    };
                    S::store(
                        sums[row][vector],
                        c.add(vector * S::LANES),
                        count,
                        self.accumulate,
                    );
                }
            }
        }
    }
}

/// Arrays, which the compiler turns into the target's baseline vectors.
struct Portable;

impl Simd for Portable {
    type Vector = [f32; 4];
    const LANES: usize = 4;

    #[inline(always)]
    unsafe fn splat(lane: f32) -> [f32; 4] {
        [lane; 4]
    }

    #[inline(always)]
    unsafe fn load(source: *const f32) -> [f32; 4] {
        // SAFETY: the caller gives four lanes.
        unsafe { source.cast::<[f32; 4]>().read() }
    }

    #[inline(always)]
    unsafe fn multiply_add(a: [f32; 4], b: [f32; 4], sum: [f32; 4]) -> [f32; 4] {
        std::array::from_fn(|lane| sum[lane] + a[lane] * b[lane])
    }

    #[inline(always)]
    unsafe fn store(sum: [f32; 4], target: *mut f32, count: usize, accumulate: bool) {
        // SAFETY: the caller gives `count` lanes.
        let target = unsafe { std::slice::from_raw_parts_mut(target, count) };
        for (target, sum) in target.iter_mut().zip(sum) {
            *target = if accumulate { *target + sum } else { sum };
        }
    }
}
