//! The operations that a device provides. The network is written once, over this trait.

use std::ops::{DerefMut, IndexMut, Range};

use crate::dropout::Dropout;
use crate::optimizer::AdamStep;
use crate::{Batch, Matrix, Result};

/// One of the loaded batch's lists of row numbers.
#[derive(Clone, Copy)]
pub(crate) enum Lookup {
    Words,
    Positions,
    Outputs,
}

impl Lookup {
    pub(crate) fn lists(batch: &Batch) -> [Vec<u32>; 3] {
        let positions = batch.lengths.iter().flat_map(|&length| 0..length as u32);
        [
            batch.ids.clone(),
            positions.collect(),
            batch.outputs.clone(),
        ]
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

/// What a layer norm keeps for the backward pass, beside its parameters.
pub(crate) struct Norm<'a, V: ?Sized, Kept> {
    /// Gain and shift, then the bias of the linear map before, if there is one.
    pub parameters: &'a V,
    pub dropout: Dropout,
    /// `[rows, hidden]`, with zero mean and unit variance.
    pub normalized: Kept,
    /// `[rows]`: 1 / standard deviation.
    pub scales: Kept,
}

/// Self-attention within each sentence, and what it keeps for the backward pass.
pub(crate) struct Attention<'a, V: ?Sized, Kept> {
    /// `[rows, 3 · hidden]`
    pub qkv: &'a V,
    pub dropout: Dropout,
    /// `[rows, hidden]`
    pub context: Kept,
    /// `[rows, heads]`: the log of each softmax's denominator.
    pub log_sums: Kept,
}

/// Arrays are row-major, and cut to their exact size by the caller. A device may queue its
/// operations; a failure then shows in the next `read`, `square_sum` or `status`.
pub(crate) trait Backend: Send {
    /// A slice of f32 in the device's memory.
    type Values: ?Sized + IndexMut<Range<usize>, Output = Self::Values>;
    type Buffer: DerefMut<Target = Self::Values> + Send;

    fn zeros(&mut self, length: usize) -> Result<Self::Buffer>;
    fn write(&mut self, source: &[f32], target: &mut Self::Values) -> Result<()>;
    fn read(&mut self, source: &Self::Values, target: &mut [f32]) -> Result<()>;
    fn copy(&mut self, source: &Self::Values, target: &mut Self::Values);
    fn status(&mut self) -> Result<()>;

    /// Sets the batch that lookups and attention refer to.
    fn load(&mut self, batch: &Batch) -> Result<()>;

    /// `rows[i] = table[lookup[i]]`
    fn gather(&mut self, lookup: Lookup, table: &Self::Values, rows: &mut Self::Values);

    /// The gradient of `gather`; overwrites the whole table.
    fn scatter(&mut self, lookup: Lookup, rows: &Self::Values, table: &mut Self::Values);

    /// `c = a · b`, or `c += a · b`.
    fn multiply(
        &mut self,
        a: Matrix<Self::Values>,
        b: Matrix<Self::Values>,
        c: &mut Self::Values,
        c_stride: usize,
        accumulate: bool,
    );

    /// `output += input · Wᵀ`, or backward `output += input · W`, for a frozen map held in int8.
    fn add_frozen(
        &mut self,
        map: usize,
        direction: Direction,
        input: &Self::Values,
        output: &mut Self::Values,
    );

    fn add_bias(&mut self, bias: &Self::Values, rows: &mut Self::Values);

    /// Multiplies `rows` by `factors` in place, if given, and sums each column.
    fn column_sums(
        &mut self,
        rows: &mut Self::Values,
        factors: Option<&Self::Values>,
        sums: &mut Self::Values,
    );

    fn dropout(&mut self, dropout: Dropout, values: &mut Self::Values);

    /// `output = dropout(gelu(input + bias))`; `input` becomes the derivative of that.
    fn gelu(
        &mut self,
        bias: &Self::Values,
        dropout: Dropout,
        input: &mut Self::Values,
        output: &mut Self::Values,
    );

    /// `output = norm(dropout(x + bias) + residual)`, where `x` comes in `norm.normalized`.
    fn norm(
        &mut self,
        norm: Norm<Self::Values, &mut Self::Values>,
        residual: &Self::Values,
        output: &mut Self::Values,
    );

    /// Turns `gradient` from the output's into the residual's, and writes those of `x` and of
    /// the parameters.
    fn norm_backward(
        &mut self,
        norm: Norm<Self::Values, &Self::Values>,
        gradient: &mut Self::Values,
        input_gradient: &mut Self::Values,
        parameter_gradient: &mut Self::Values,
    );

    fn attend(&mut self, attention: Attention<Self::Values, &mut Self::Values>);

    fn attend_backward(
        &mut self,
        attention: Attention<Self::Values, &Self::Values>,
        context_gradient: &Self::Values,
        qkv_gradient: &mut Self::Values,
    );

    fn square_sum(&mut self, values: &Self::Values) -> Result<f64>;

    fn adamw(
        &mut self,
        step: AdamStep,
        values: &mut Self::Values,
        gradients: &Self::Values,
        moments: [&mut Self::Values; 2],
    );
}
