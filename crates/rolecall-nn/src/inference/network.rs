//! The parts of a packed network.

use super::embeddings::Embeddings;
use super::kernels::Kernels;
use super::linear::Linear;
use super::matrix::Matrix;
use crate::NetworkConfig;

/// An immutable network that any number of threads can run, each with its own scratch space.
pub struct Int8Network {
    pub(super) config: NetworkConfig,
    pub(super) kernels: Kernels,
    pub(super) embeddings: Embeddings,
    pub(super) layers: Vec<Layer>,
    pub(super) towers: Vec<Tower>,
}

pub struct Layer {
    pub qkv: Linear,
    pub attention_output: Linear,
    pub attention_norm: Norm,
    pub expand: Linear,
    pub contract: Linear,
    pub output_norm: Norm,
}

pub struct Tower {
    pub hidden: Linear,
    pub output: Linear,
}

pub struct Norm {
    pub weight: Matrix,
    pub bias: Matrix,
    pub width: usize,
    pub epsilon: f32,
}

impl Int8Network {
    pub fn config(&self) -> &NetworkConfig {
        &self.config
    }
}
