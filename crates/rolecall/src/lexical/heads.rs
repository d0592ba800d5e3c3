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
    /// `[roles + role kinds, role features]`
    pub role_weights: Tensor,
    /// `[sense rows, sense width]`
    pub sense_vectors: Tensor,
    pub calibration: Calibration,
}

impl Heads {
    /// Heads with no weights yet; see [`extend`](Self::extend).
    pub fn empty(architecture: &Architecture) -> Self {
        Self {
            layout: Layout::new(architecture),
            labels: Labels::default(),
            role_weights: Tensor::default(),
            sense_vectors: Tensor::default(),
            calibration: Calibration::default(),
        }
    }

    /// For each span: one for each role, and then one for each kind of role.
    pub fn role_logits(&self) -> usize {
        self.labels.roles.len() + self.labels.senses.role_kinds.len()
    }

    fn shapes(&self) -> [[usize; 2]; 2] {
        [
            [self.role_logits(), feature_width(&self.layout)],
            [self.labels.senses.vector_rows(), self.layout.sense.width],
        ]
    }

    /// Takes labels that begin with the present ones. New roles and rolesets get small random
    /// rows, and new kinds zeros, so that they change nothing until they have learned.
    pub fn extend(&mut self, labels: Labels, seed: u64) {
        let weights = &mut self.role_weights.values;
        let of_kinds = self.labels.senses.role_kinds.len() * feature_width(&self.layout);
        let of_kinds = weights.split_off(weights.len() - of_kinds);
        self.labels = labels;
        let [roles, senses] = self.shapes();
        let mut random = fastrand::Rng::with_seed(seed);
        let mut fill = |tensor: &mut Tensor, shape: [usize; 2], rows: usize, spread: f32| {
            tensor.shape = shape.to_vec();
            (tensor.values).resize_with(rows * shape[1], || (random.f32() - 0.5) * spread);
        };
        fill(&mut self.role_weights, roles, self.labels.roles.len(), 0.2);
        fill(&mut self.sense_vectors, senses, senses[0], 0.02);
        self.role_weights.values.extend(of_kinds);
        self.role_weights.values.resize(roles[0] * roles[1], 0.0);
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
