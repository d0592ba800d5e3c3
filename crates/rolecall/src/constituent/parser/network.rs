//! The layers over the frozen word states.
//!
//! A sentence of n words has n + 1 fenceposts, each of which sees the words on both its sides. One
//! hidden layer gives each its vectors. A span is a phrase by the product of its posts' vectors,
//! rotated by position so that the product knows the span's width.

use std::ops::Range;

use rolecall_nn::{Matrix, Tensor, Weights, multiply};
use serde::{Deserialize, Serialize};

use crate::vector::{add_scaled, reset};

/// Spans wider than this share a bias.
const WIDTHS: usize = 32;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Sizes {
    pub state: usize,
    pub hidden: usize,
    pub span: usize,
    pub label: usize,
    pub tags: usize,
    pub labels: usize,
}

/// The parts of a fencepost's output row.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Opens,
    Closes,
    LabelOpens,
    LabelCloses,
    TagAfter,
    TagBefore,
}

impl Sizes {
    pub fn row(&self) -> usize {
        2 * (self.span + self.label + self.tags)
    }

    /// Where a part of a fencepost lies in the outputs.
    pub fn part(&self, post: usize, part: Part) -> Range<usize> {
        let widths = [
            self.span, self.span, self.label, self.label, self.tags, self.tags,
        ];
        let start = post * self.row() + widths[..part as usize].iter().sum::<usize>();
        start..start + widths[part as usize]
    }

    pub fn shapes(&self) -> [(&'static str, Vec<usize>); 7] {
        [
            ("hidden.weight", vec![self.hidden, 2 * self.state]),
            ("hidden.bias", vec![self.hidden]),
            ("output.weight", vec![self.row(), self.hidden]),
            ("output.bias", vec![self.row()]),
            ("label.weight", vec![self.labels, self.label]),
            ("label.bias", vec![self.labels]),
            ("width.bias", vec![WIDTHS]),
        ]
    }
}

pub(super) fn rows(values: &[f32], width: usize) -> Matrix<'_> {
    Matrix::new(values, values.len() / width, width, width)
}

pub(super) fn width_bucket(i: usize, j: usize) -> usize {
    (j - i).min(WIDTHS - 1)
}

pub(super) fn rectify(values: &mut [f32]) {
    values.iter_mut().for_each(|value| *value = value.max(0.0));
}

/// Appends a row for each of a sentence's fenceposts.
pub(super) fn push_fenceposts(states: &[f32], width: usize, inputs: &mut Vec<f32>) {
    inputs.resize(inputs.len() + width, 0.0);
    for state in states.chunks_exact(width) {
        inputs.extend_from_slice(state);
        inputs.extend_from_slice(state);
    }
    inputs.resize(inputs.len() + width, 0.0);
}

pub(super) struct Network {
    pub sizes: Sizes,
    /// As in [`Sizes::shapes`].
    pub weights: Weights,
}

impl Network {
    pub fn tensor(&self, layer: &str, part: &str) -> &Tensor {
        &self.weights[&format!("{layer}.{part}")]
    }

    /// `outputs = inputs · weightᵀ + bias`
    pub fn apply(&self, layer: &str, inputs: &[f32], outputs: &mut Vec<f32>) {
        let (weight, bias) = (
            self.tensor(layer, "weight"),
            &self.tensor(layer, "bias").values,
        );
        let inputs_wide = weight.shape[1];
        outputs.clear();
        (0..inputs.len() / inputs_wide).for_each(|_| outputs.extend_from_slice(bias));
        multiply(
            rows(inputs, inputs_wide),
            rows(&weight.values, inputs_wide).transposed(),
            outputs,
            bias.len(),
            true,
        );
    }

    /// Turns pairs of the span vectors of one sentence's posts by angles that grow with position,
    /// or back again with a `direction` of -1. Half of each vector stays as it is.
    pub fn rotate(&self, posts: &mut [f32], direction: f32) {
        let pairs = self.sizes.span / 4;
        for pair in 0..pairs {
            let (step_sin, step_cos) =
                (direction * 200f32.powf(-(pair as f32) / pairs as f32)).sin_cos();
            let (mut sin, mut cos) = (0.0, 1.0);
            for post in 0..posts.len() / self.sizes.row() {
                for part in [Part::Opens, Part::Closes] {
                    let at = self.sizes.part(post, part).start + 2 * pair;
                    let (x, y) = (posts[at], posts[at + 1]);
                    (posts[at], posts[at + 1]) = (x * cos - y * sin, x * sin + y * cos);
                }
                (sin, cos) = (
                    sin * step_cos + cos * step_sin,
                    cos * step_cos - sin * step_sin,
                );
            }
        }
    }

    /// The vectors of the posts before each word and of those after each: `[n, span]` both.
    pub fn span_factors<'a>(&self, posts: &'a [f32]) -> [Matrix<'a>; 2] {
        let (sizes, n) = (self.sizes, posts.len() / self.sizes.row() - 1);
        [(0, Part::Opens), (1, Part::Closes)].map(|(post, part)| {
            Matrix::new(
                &posts[sizes.part(post, part).start..],
                n,
                sizes.span,
                sizes.row(),
            )
        })
    }

    /// `n × n`: the log-odds that words `i..=j` are a phrase, from rotated posts.
    pub fn span_logits(&self, posts: &[f32], logits: &mut Vec<f32>) {
        let n = posts.len() / self.sizes.row() - 1;
        let bias = &self.tensor("width", "bias").values;
        reset(logits, n * n);
        for i in 0..n {
            (i..n).for_each(|j| logits[i * n + j] = bias[width_bucket(i, j)]);
        }
        let [opens, closes] = self.span_factors(posts);
        multiply(opens, closes.transposed(), logits, n, true);
    }

    /// Appends the sum of one part of the post before word i and another of the post after word j.
    pub fn push_sum(
        &self,
        posts: &[f32],
        (i, j): (usize, usize),
        [before, after]: [Part; 2],
        sums: &mut Vec<f32>,
    ) {
        let start = sums.len();
        sums.extend_from_slice(&posts[self.sizes.part(i, before)]);
        add_scaled(
            &mut sums[start..],
            1.0,
            &posts[self.sizes.part(j + 1, after)],
        );
    }
}

pub(super) const TAG: [Part; 2] = [Part::TagAfter, Part::TagBefore];
pub(super) const LABEL: [Part; 2] = [Part::LabelOpens, Part::LabelCloses];
