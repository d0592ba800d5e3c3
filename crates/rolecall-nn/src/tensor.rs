//! Named arrays of weights.

use std::collections::BTreeMap;

/// A row-major array.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tensor {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

impl Tensor {
    pub fn zeros(shape: &[usize]) -> Self {
        Self {
            shape: shape.to_vec(),
            values: vec![0.0; shape.iter().product()],
        }
    }
}

/// Tensors under the names that [`NetworkConfig::shapes`](crate::NetworkConfig::shapes) lists.
pub type Weights = BTreeMap<String, Tensor>;
