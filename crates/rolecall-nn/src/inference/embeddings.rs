//! The first hidden states: a subword's vector plus its position's, normalised.

use super::kernels::Kernels;
use super::matrix::Matrix;
use super::network::Norm;
use super::stored::Stored;
use crate::Batch;

/// The tables stay as they were stored, so a built-in model's are never copied.
pub struct Embeddings {
    pub words: Stored<'static>,
    pub positions: Stored<'static>,
    pub norm: Norm,
}

impl Embeddings {
    pub fn embed(&self, kernels: &Kernels, batch: &Batch, states: &mut Matrix) {
        states.reshape(batch.ids.len(), self.norm.width);
        let positions = batch.lengths.iter().flat_map(|&length| 0..length);
        for (row, (&id, position)) in batch.ids.iter().zip(positions).enumerate() {
            let state = states.row_mut(row);
            state.fill(0.0);
            add_row(&self.words, id as usize, state);
            add_row(&self.positions, position, state);
            kernels.normalize(state, &self.norm);
        }
    }
}

fn add_row(table: &Stored, row: usize, state: &mut [f32]) {
    let width = table.shape()[1];
    match table {
        Stored::Float { values, .. } => {
            for (sum, value) in state.iter_mut().zip(&values[row * width..][..width]) {
                *sum += value;
            }
        }
        Stored::Int8 { values, scales, .. } => {
            let scale = scales[row];
            for (sum, &value) in state.iter_mut().zip(&values[row * width..][..width]) {
                *sum += f32::from(value) * scale;
            }
        }
    }
}
