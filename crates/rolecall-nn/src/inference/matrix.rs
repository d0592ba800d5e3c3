//! Reusable buffers whose rows start on cache lines and are whole vectors long.

use std::ops::Range;

/// Floats in one vector, on every instruction set.
pub const LANES: usize = 16;
/// Outputs that a product finishes together. Rows are padded with zeros to a multiple of this.
pub const PANEL: usize = 64;

const CACHE_LINE: usize = 64;

pub type Block = [f32; LANES];

pub fn padded(width: usize) -> usize {
    width.next_multiple_of(PANEL)
}

/// A table of rows. Reshaping keeps the allocation, and leaves stale values in it.
#[derive(Default)]
pub struct Matrix<T = f32> {
    storage: Vec<T>,
    start: usize,
    rows: usize,
    stride: usize,
}

impl<T: Copy + Default> Matrix<T> {
    pub fn zeros(rows: usize, width: usize) -> Self {
        let mut matrix = Self::default();
        matrix.reshape(rows, width);
        matrix
    }

    pub fn from_row(values: &[T]) -> Self {
        let mut matrix = Self::zeros(1, values.len());
        matrix.row_mut(0)[..values.len()].copy_from_slice(values);
        matrix
    }

    #[inline]
    pub fn reshape(&mut self, rows: usize, width: usize) {
        (self.rows, self.stride) = (rows, padded(width));
        let needed = rows * self.stride + CACHE_LINE + LANES;
        if self.storage.len() < needed {
            self.storage = Vec::new();
            self.storage = vec![T::default(); needed];
            self.start = self.storage.as_ptr().align_offset(CACHE_LINE) % CACHE_LINE;
        }
    }

    /// Becomes the rows of `source` that `rows` lists.
    pub fn gather(&mut self, source: &Self, rows: &[u32]) {
        self.reshape(rows.len(), source.stride);
        for (index, &row) in rows.iter().enumerate() {
            self.row_mut(index)
                .copy_from_slice(source.row(row as usize));
        }
    }

    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The padded width.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.stride
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[T] {
        self.span(row..row + 1)
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        self.span_mut(row..row + 1)
    }

    #[inline(always)]
    pub fn span(&self, rows: Range<usize>) -> &[T] {
        &self.tail(rows.start)[..rows.len() * self.stride]
    }

    #[inline(always)]
    pub fn span_mut(&mut self, rows: Range<usize>) -> &mut [T] {
        &mut self.storage[self.start + rows.start * self.stride..][..rows.len() * self.stride]
    }

    /// Everything from `row` on, and at least one vector more than the last row.
    #[inline(always)]
    pub fn tail(&self, row: usize) -> &[T] {
        &self.storage[self.start + row * self.stride..]
    }
}

impl Matrix {
    #[inline(always)]
    pub fn blocks(&self, row: usize) -> &[Block] {
        self.row(row).as_chunks().0
    }
}

/// How a row's bytes map to numbers: `value = step * byte + offset`.
#[derive(Clone, Copy, Default)]
pub struct Grid {
    pub step: f32,
    pub offset: f32,
}

/// Activations in eight bits.
#[derive(Default)]
pub struct Quantized {
    pub bytes: Matrix<u8>,
    pub grids: Vec<Grid>,
    /// Room to condition one row.
    pub conditioned: Matrix,
}

impl Quantized {
    #[inline]
    pub fn reshape(&mut self, rows: usize, width: usize) {
        self.bytes.reshape(rows, width);
        self.conditioned.reshape(1, width);
        self.grids.resize(rows, Grid::default());
    }
}
