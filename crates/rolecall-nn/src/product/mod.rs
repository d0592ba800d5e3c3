//! Matrix products on the CPU, in f32 or with bf16 operands.
//!
//! B is packed into panels, and a register tile walks down the rows of A. Each entry is summed
//! in one fixed order, so results do not depend on how the rows are shared among threads.

mod matrix;
mod pack;
#[cfg(test)]
mod tests;
mod tile;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::cell::RefCell;
use std::ops::Range;

pub use matrix::Matrix;
use tile::Strip;

use crate::aligned::Aligned;
use crate::kernels::Kernels;
use crate::parallel;

/// Depth of a panel, and the most rows of A in a task: together they stay in the L2 cache.
const DEPTH: usize = 512;
const TASK_ROWS: usize = 144;

thread_local! {
    static SCRATCH: RefCell<Aligned> = RefCell::default();
}

/// `c[m, n] = a[m, k] · b[k, n]` in f32 on the calling thread, or `+=` if `accumulate`.
/// `ldc` is the row stride of `c`.
///
/// # Panics
/// If the shapes do not fit each other or `c`.
pub fn multiply(a: Matrix, b: Matrix, c: &mut [f32], ldc: usize, accumulate: bool) {
    multiply_serial(Kernels::chosen(), a, b, c, ldc, accumulate);
}

pub(crate) fn multiply_serial(
    kernels: Kernels,
    a: Matrix,
    b: Matrix,
    c: &mut [f32],
    c_stride: usize,
    accumulate: bool,
) {
    let Some(c) = checked_target(a, b, c, c_stride, accumulate) else {
        return;
    };
    let kernels = kernels.exact();
    let (lanes, panel_columns) = tile::geometry(kernels);
    SCRATCH.with_borrow_mut(|scratch| {
        let panel = scratch.take(DEPTH * panel_columns);
        for depth in blocks(a.columns, DEPTH) {
            for columns in blocks(b.columns, panel_columns) {
                let width = columns.len().next_multiple_of(lanes);
                pack::panel(
                    kernels,
                    b.block(depth.clone(), columns.clone()),
                    width,
                    panel,
                );
                let strip = Strip {
                    a: a.block(0..a.rows, depth.clone()).into(),
                    b: panel,
                    columns: columns.len(),
                    c: &mut c[columns.start..],
                    c_stride,
                    accumulate: accumulate || depth.start > 0,
                };
                strip.multiply(kernels);
            }
        }
    });
}

/// Large products on the installed pool, with the space for packing B.
pub(crate) struct Multiplier {
    kernels: Kernels,
    packed: Aligned,
}

impl Multiplier {
    pub(crate) fn new(kernels: Kernels) -> Self {
        Self {
            kernels,
            packed: Aligned::default(),
        }
    }

    pub(crate) fn multiply(
        &mut self,
        a: Matrix,
        b: Matrix,
        c: &mut [f32],
        c_stride: usize,
        accumulate: bool,
    ) {
        let Some(c) = checked_target(a, b, c, c_stride, accumulate) else {
            return;
        };
        let kernels = self.kernels;
        let (lanes, panel_columns) = tile::geometry(kernels);
        let panel_size = pack::lanes(kernels, a.columns) * panel_columns;
        let packed = self
            .packed
            .take(b.columns.div_ceil(panel_columns) * panel_size);
        pack_panels(kernels, b, packed, panel_size);

        let tasks = a
            .rows
            .div_ceil(TASK_ROWS)
            .next_multiple_of(parallel::threads());
        let task_rows = a.rows.div_ceil(tasks).next_multiple_of(tile::ROWS);
        let block_depth = if kernels.has_bf16() { 2 * DEPTH } else { DEPTH };
        let block_depth = a
            .columns
            .div_ceil(a.columns.div_ceil(block_depth))
            .next_multiple_of(2);
        let tasks = blocks(a.rows, task_rows).zip(c.chunks_mut(task_rows * c_stride));
        parallel::for_each(tasks, |(rows, c)| {
            SCRATCH.with_borrow_mut(|scratch| {
                for depth in blocks(a.columns, block_depth) {
                    let a = pack::rows(kernels, a.block(rows.clone(), depth.clone()), scratch);
                    let first_step = pack::lanes(kernels, depth.start);
                    for (columns, panel) in
                        blocks(b.columns, panel_columns).zip(packed.chunks(panel_size))
                    {
                        let strip = Strip {
                            a,
                            b: &panel[first_step * columns.len().next_multiple_of(lanes)..],
                            columns: columns.len(),
                            c: &mut c[columns.start..],
                            c_stride,
                            accumulate: accumulate || depth.start > 0,
                        };
                        strip.multiply(kernels);
                    }
                }
            });
        });
    }
}

/// Packs all of B, reading it in about the order that it lies in memory.
fn pack_panels(kernels: Kernels, b: Matrix, packed: &mut [f32], panel_size: usize) {
    let (lanes, panel_columns) = tile::geometry(kernels);
    let task_panels = b
        .columns
        .div_ceil(panel_columns)
        .div_ceil(parallel::threads());
    let band = if b.is_transposed {
        b.rows
    } else {
        pack::ROWS_AHEAD
    };
    let tasks = blocks(b.columns, task_panels * panel_columns)
        .zip(packed.chunks_mut(task_panels * panel_size));
    parallel::for_each(tasks, |(columns, panels)| {
        for depth in blocks(b.rows, band) {
            let first_step = pack::lanes(kernels, depth.start);
            let b = b.block(depth, columns.clone());
            for (columns, panel) in
                blocks(b.columns, panel_columns).zip(panels.chunks_mut(panel_size))
            {
                let width = columns.len().next_multiple_of(lanes);
                pack::panel(
                    kernels,
                    b.block(0..b.rows, columns),
                    width,
                    &mut panel[first_step * width..],
                );
            }
        }
    });
}

/// Checks the shapes, and returns `c` cut to its extent unless the product is empty.
fn checked_target<'c>(
    a: Matrix,
    b: Matrix,
    c: &'c mut [f32],
    c_stride: usize,
    accumulate: bool,
) -> Option<&'c mut [f32]> {
    assert_eq!(a.columns, b.rows, "the factors do not fit each other");
    if a.rows == 0 || b.columns == 0 {
        return None;
    }
    assert!(c_stride >= b.columns, "the product's rows overlap");
    let extent = Matrix::new(c, a.rows, b.columns, c_stride).extent();
    let c = &mut c[..extent];
    if a.columns == 0 && !accumulate {
        c.chunks_mut(c_stride)
            .for_each(|row| row[..b.columns].fill(0.0));
    }
    (a.columns > 0).then_some(c)
}

fn blocks(length: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..length)
        .step_by(size)
        .map(move |start| start..length.min(start + size))
}
