//! The shape of a network: a BERT-style encoder, then towers over chosen subwords.

use serde::{Deserialize, Serialize};

/// A post-norm transformer with exact GELU. RoBERTa's position offset and the token type
/// embedding are folded into the position table when a checkpoint is read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EncoderConfig {
    pub layers: usize,
    pub hidden: usize,
    pub heads: usize,
    pub intermediate: usize,
    pub vocabulary: usize,
    pub positions: usize,
    pub norm_epsilon: f32,
}

/// `output(dropout(gelu(hidden(state))))`
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TowerConfig {
    pub hidden: usize,
    pub outputs: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NetworkConfig {
    pub encoder: EncoderConfig,
    pub towers: Vec<TowerConfig>,
}

impl NetworkConfig {
    /// Width of an output row: the towers' outputs side by side, or the hidden state
    /// when there is no tower.
    pub fn output_width(&self) -> usize {
        if self.towers.is_empty() {
            self.encoder.hidden
        } else {
            self.towers.iter().map(|tower| tower.outputs).sum()
        }
    }

    /// Every tensor's name and shape. A linear map's weight is `[outputs, inputs]`.
    pub fn shapes(&self) -> Vec<(String, Vec<usize>)> {
        let EncoderConfig {
            hidden,
            intermediate,
            vocabulary,
            positions,
            ..
        } = self.encoder;
        let mut shapes = vec![
            ("embeddings.words".to_owned(), vec![vocabulary, hidden]),
            ("embeddings.positions".to_owned(), vec![positions, hidden]),
        ];
        let mut with_bias = |name: String, shape: &[usize]| {
            shapes.push((format!("{name}.weight"), shape.to_vec()));
            shapes.push((format!("{name}.bias"), vec![shape[0]]));
        };
        with_bias("embeddings.norm".to_owned(), &[hidden]);
        for layer in 0..self.encoder.layers {
            with_bias(format!("layers.{layer}.qkv"), &[3 * hidden, hidden]);
            with_bias(
                format!("layers.{layer}.attention_output"),
                &[hidden, hidden],
            );
            with_bias(format!("layers.{layer}.attention_norm"), &[hidden]);
            with_bias(format!("layers.{layer}.expand"), &[intermediate, hidden]);
            with_bias(format!("layers.{layer}.contract"), &[hidden, intermediate]);
            with_bias(format!("layers.{layer}.output_norm"), &[hidden]);
        }
        for (index, tower) in self.towers.iter().enumerate() {
            with_bias(format!("towers.{index}.hidden"), &[tower.hidden, hidden]);
            with_bias(
                format!("towers.{index}.output"),
                &[tower.outputs, tower.hidden],
            );
        }
        shapes
    }
}
