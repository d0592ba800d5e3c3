//! The best binary bracketing under span scores.

use crate::scores::{cell, refill};
use crate::viterbi::argmax;

/// Reusable scratch space.
#[derive(Default)]
pub struct Cky {
    /// `n × n` and symmetric, so that both halves of a split are read in order.
    best: Vec<f32>,
}

impl Cky {
    /// The `2n - 1` spans of the binary tree whose `scores`, one for each [`cell`], sum highest.
    /// A span comes before its parts, and the left part before the right.
    pub fn parse(&mut self, n: usize, scores: &[f32]) -> Vec<(usize, usize)> {
        refill(&mut self.best, n * n, 0.0);
        let best = &mut self.best;
        for j in 0..n {
            for i in (0..=j).rev() {
                let (left, right) = (
                    &best[i * n + i..i * n + j],
                    &best[j * n + i + 1..=j * n + j],
                );
                let parts = left.iter().zip(right).map(|(a, b)| a + b).reduce(f32::max);
                best[i * n + j] = scores[cell(n, i, j)] + parts.unwrap_or(0.0);
                best[j * n + i] = best[i * n + j];
            }
        }
        let mut spans = Vec::with_capacity(2 * n);
        let mut pending = Vec::from_iter(n.checked_sub(1).map(|last| (0, last)));
        while let Some((i, j)) = pending.pop() {
            spans.push((i, j));
            if i < j {
                let k = argmax(i..j, |k| best[i * n + k] + best[j * n + k + 1]);
                pending.extend([(k + 1, j), (i, k)]);
            }
        }
        spans
    }
}
