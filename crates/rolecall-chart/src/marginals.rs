//! Each span's probability of being linked to a root, by a reverse pass down the root's spine.

use crate::scores::{Scores, refill};
use crate::semiring::Semiring;
use crate::table::Table;
use crate::weight::{Weight, Weights};

/// A span, and the probability that it is linked to the root.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub start: usize,
    /// Inclusive.
    pub end: usize,
    pub probability: f32,
}

/// Spine spans less probable than this share of the floor are not expanded.
const SKIPPED_SHARE: f32 = 1e-4;

/// `mass` is scratch, `n × n`: the probability of each item `[i,j,root]`, headed or linked.
pub(crate) fn link_marginals(
    table: &Table<Weights>,
    scores: &Scores,
    root: usize,
    floor: f32,
    mass: &mut Vec<f32>,
    links: &mut Vec<Link>,
) {
    let n = table.n;
    if table.row(0, n - 1).is_none() {
        return;
    }
    refill(mass, n * n, 0.0);
    mass[n - 1] = 1.0;
    for i in 0..=root {
        for j in (root..n).rev() {
            let probability = mass[i * n + j];
            if probability <= floor * SKIPPED_SHARE || table.row(i, j).is_none() {
                continue;
            }
            let share = Weight::from_score(scores.item(i, j, root))
                .share_of(table.get(i, j, root), probability);
            for k in i..j {
                let flow = share
                    .times(table.get(i, k, root))
                    .times(table.get(k + 1, j, root))
                    .to_f32();
                mass[i * n + k] += flow;
                mass[(k + 1) * n + j] += flow;
            }
        }
    }
    for side in [0..root, root + 1..n] {
        for start in side.clone() {
            for end in start..side.end {
                let probability = mass[start * n + end].min(1.0);
                if probability >= floor {
                    links.push(Link {
                        start,
                        end,
                        probability,
                    });
                }
            }
        }
    }
}
