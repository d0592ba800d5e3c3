//! All that a lexical model knows beyond its network: labels, and the weights that score them.

use rolecall_nn::Tensor;
use serde::{Deserialize, Serialize};

use super::architecture::{Architecture, Layout};
use super::calibration::Calibration;
use super::roles::feature_width;
use crate::PredicateKind;
use crate::senses::{Candidate, Senses};
use crate::vector::dot;

/// What the kind classifier tells apart; an auxiliary is known by its roleset.
pub(crate) const KINDS: [PredicateKind; 3] = [
    PredicateKind::Verb,
    PredicateKind::Noun,
    PredicateKind::Adjective,
];

/// The paper's ∅: the role of the words between arguments.
pub(crate) const NO_ROLE: usize = 0;
/// The role of a predicate's other words.
pub(crate) const PARTICLE: usize = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Labels {
    pub roles: Vec<String>,
    pub senses: Senses,
}

impl Default for Labels {
    fn default() -> Self {
        Self {
            roles: vec!["O".to_owned(), "C-V".to_owned()],
            senses: Senses::default(),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Heads {
    pub layout: Layout,
    pub labels: Labels,
    /// `[roles, role features]`
    pub role_weights: Tensor,
    /// `[sense rows, sense width]`
    pub sense_vectors: Tensor,
    pub calibration: Calibration,
}

impl Heads {
    /// Heads with no weights yet; see [`grow`](Self::grow).
    pub fn empty(architecture: &Architecture) -> Self {
        Self {
            layout: Layout::new(architecture),
            labels: Labels::default(),
            role_weights: Tensor::default(),
            sense_vectors: Tensor::default(),
            calibration: Calibration::default(),
        }
    }

    fn shapes(&self) -> [[usize; 2]; 2] {
        [
            [self.labels.roles.len(), feature_width(&self.layout)],
            [self.labels.senses.vector_rows(), self.layout.sense.width],
        ]
    }

    /// Gives small random rows to the labels that have none.
    pub fn grow(&mut self, seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let tensors = self.shapes().into_iter().zip([
            (&mut self.role_weights, 0.2),
            (&mut self.sense_vectors, 0.02),
        ]);
        for (shape, (tensor, spread)) in tensors {
            tensor.shape = shape.to_vec();
            tensor
                .values
                .resize_with(shape[0] * shape[1], || (random.f32() - 0.5) * spread);
        }
    }

    /// Whether heads read from a file can be indexed safely.
    pub fn is_consistent(&self) -> bool {
        let [roles, senses] = self.shapes();
        self.labels.roles.len() > PARTICLE
            && self.labels.senses.is_consistent()
            && self.role_weights.shape == roles
            && self.sense_vectors.shape == senses
    }

    pub fn sense_vector(&self, row: usize) -> &[f32] {
        let width = self.layout.sense.width;
        &self.sense_vectors.values[row * width..][..width]
    }

    pub fn sense_logits(&self, word: &[f32], candidates: &[Candidate]) -> Vec<f32> {
        let score = |candidate: &Candidate| {
            candidate
                .rows
                .iter()
                .map(|&row| dot(word, self.sense_vector(row)))
                .sum()
        };
        candidates.iter().map(score).collect()
    }
}
