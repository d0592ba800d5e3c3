//! A borrowed matrix.

use std::ops::Range;

/// A row-major matrix with a row stride, or the transpose of one.
#[derive(Debug)]
pub struct Matrix<'a, V: ?Sized = [f32]> {
    pub(crate) values: &'a V,
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    /// Between rows, or between columns when transposed.
    pub(crate) stride: usize,
    pub(crate) is_transposed: bool,
}

impl<V: ?Sized> Clone for Matrix<'_, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V: ?Sized> Copy for Matrix<'_, V> {}

impl<'a, V: ?Sized> Matrix<'a, V> {
    pub(crate) fn strided(values: &'a V, rows: usize, columns: usize, stride: usize) -> Self {
        Self {
            values,
            rows,
            columns,
            stride,
            is_transposed: false,
        }
    }

    pub(crate) fn dense(values: &'a V, rows: usize, columns: usize) -> Self {
        Self::strided(values, rows, columns, columns)
    }

    pub fn transposed(self) -> Self {
        Self {
            rows: self.columns,
            columns: self.rows,
            is_transposed: !self.is_transposed,
            ..self
        }
    }

    /// Distances in `values` to the next row and to the next column.
    pub(crate) fn steps(&self) -> (usize, usize) {
        if self.is_transposed {
            (1, self.stride)
        } else {
            (self.stride, 1)
        }
    }

    /// Values from the first entry to the last.
    pub(crate) fn extent(&self) -> usize {
        let (row_step, column_step) = self.steps();
        match (self.rows, self.columns) {
            (0, _) | (_, 0) => 0,
            (rows, columns) => ((rows - 1).saturating_mul(row_step))
                .saturating_add((columns - 1).saturating_mul(column_step))
                .saturating_add(1),
        }
    }
}

impl<'a> Matrix<'a> {
    /// Entry (i, j) is `values[i * row_stride + j]`.
    ///
    /// # Panics
    /// If `values` ends before the last entry.
    pub fn new(values: &'a [f32], rows: usize, columns: usize, row_stride: usize) -> Self {
        let matrix = Self::strided(values, rows, columns, row_stride);
        assert!(
            matrix.extent() <= values.len(),
            "the matrix is larger than its values"
        );
        matrix
    }

    /// A part with at least one entry.
    #[inline(always)]
    pub(crate) fn block(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let (row_step, column_step) = self.steps();
        Self {
            values: &self.values[rows.start * row_step + columns.start * column_step..],
            rows: rows.len(),
            columns: columns.len(),
            ..self
        }
    }
}
