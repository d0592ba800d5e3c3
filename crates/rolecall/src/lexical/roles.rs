//! Role scores s(i, j, p, r) of linked spans, forward and backward.
//!
//! logits = W·[left[i]∘right[j]∘word[p]; relu(left'[i] + right'[j] + word'[p] + mean inside[i..=j]); 1]

use rolecall_nn::{Matrix, Tensor, multiply};

use super::architecture::{Layout, RowGradients, Rows};
use crate::vector::add_scaled;

/// Words `start..=end`, linked to `predicate`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkedSpan {
    pub predicate: usize,
    pub start: usize,
    pub end: usize,
}

/// Columns of the role weights.
pub(crate) fn feature_width(layout: &Layout) -> usize {
    layout.role.word.width + layout.role_context.word.width + 1
}

#[derive(Default)]
pub(crate) struct RoleScorer {
    /// `[spans, feature_width]`
    features: Vec<f32>,
    feature_gradients: Vec<f32>,
    /// `[spans, roles]`; the loss turns them into their gradients.
    pub logits: Vec<f32>,
}

impl RoleScorer {
    pub fn score(&mut self, layout: &Layout, weights: &Tensor, rows: Rows, spans: &[LinkedSpan]) {
        let (roles, width) = (weights.shape[0], weights.shape[1]);
        self.logits.resize(spans.len() * roles, 0.0);
        if spans.is_empty() {
            return;
        }
        self.features.clear();
        for &LinkedSpan {
            predicate,
            start,
            end,
        } in spans
        {
            let factors = layout.role;
            let boundaries = rows
                .get(start, factors.left)
                .iter()
                .zip(rows.get(end, factors.right));
            self.features.extend(
                boundaries
                    .zip(rows.get(predicate, factors.word))
                    .map(|((a, b), c)| a * b * c),
            );

            let (factors, at) = (layout.role_context, self.features.len());
            self.features
                .extend_from_slice(rows.get(predicate, factors.word));
            let context = &mut self.features[at..];
            add_scaled(context, 1.0, rows.get(start, factors.left));
            add_scaled(context, 1.0, rows.get(end, factors.right));
            for word in start..=end {
                add_scaled(
                    context,
                    1.0 / (end - start + 1) as f32,
                    rows.get(word, layout.role_inside),
                );
            }
            context.iter_mut().for_each(|value| *value = value.max(0.0));
            self.features.push(1.0);
        }
        let features = Matrix::new(&self.features, spans.len(), width, width);
        multiply(
            features,
            Matrix::new(&weights.values, roles, width, width).transposed(),
            &mut self.logits,
            roles,
            false,
        );
    }

    /// Takes `logits` as gradients, adds to `out`, and returns the gradient of the weights.
    pub fn backward(
        &mut self,
        layout: &Layout,
        weights: &Tensor,
        rows: Rows,
        spans: &[LinkedSpan],
        out: &mut RowGradients,
    ) -> Vec<f32> {
        if spans.is_empty() {
            return Vec::new();
        }
        let (roles, width) = (weights.shape[0], weights.shape[1]);
        let logits = || Matrix::new(&self.logits, spans.len(), roles, roles);
        let mut weight_gradients = vec![0.0; roles * width];
        let features = Matrix::new(&self.features, spans.len(), width, width);
        multiply(
            logits().transposed(),
            features,
            &mut weight_gradients,
            width,
            false,
        );
        self.feature_gradients.resize(self.features.len(), 0.0);
        multiply(
            logits(),
            Matrix::new(&weights.values, roles, width, width),
            &mut self.feature_gradients,
            width,
            false,
        );

        let per_span = self
            .features
            .chunks_exact(width)
            .zip(self.feature_gradients.chunks_exact_mut(width));
        for (
            &LinkedSpan {
                predicate,
                start,
                end,
            },
            (features, gradient),
        ) in spans.iter().zip(per_span)
        {
            let (trilinear, context) = gradient.split_at_mut(layout.role.word.width);
            let factors = [
                (start, layout.role.left),
                (end, layout.role.right),
                (predicate, layout.role.word),
            ];
            for index in 0..3 {
                let [own, (i, a), (j, b)] = [0, 1, 2].map(|turn| factors[(index + turn) % 3]);
                let others = rows.get(i, a).iter().zip(rows.get(j, b)).zip(&*trilinear);
                for (sum, ((a, b), gradient)) in out.get(own.0, own.1).iter_mut().zip(others) {
                    *sum += a * b * gradient;
                }
            }
            for (gradient, &active) in context.iter_mut().zip(&features[trilinear.len()..]) {
                *gradient = if active > 0.0 { *gradient } else { 0.0 };
            }
            add_scaled(out.get(start, layout.role_context.left), 1.0, context);
            add_scaled(out.get(end, layout.role_context.right), 1.0, context);
            add_scaled(out.get(predicate, layout.role_context.word), 1.0, context);
            for word in start..=end {
                add_scaled(
                    out.get(word, layout.role_inside),
                    1.0 / (end - start + 1) as f32,
                    context,
                );
            }
        }
        weight_gradients
    }
}
