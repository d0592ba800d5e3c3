//! The latent gold forest: all trees that link given segments to a predicate.

use crate::outside::Outside;
use crate::scores::{Gradients, Scores, refill};
use crate::table::Table;
use crate::weight::Weights;

/// A span that is linked to the root: an argument, or the words between arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub start: usize,
    /// Inclusive.
    pub end: usize,
    /// `Some` keeps only the trees in which this word heads the segment.
    pub head: Option<usize>,
}

/// The trees headed by `root` that link exactly `segments` to it.
#[derive(Clone, Copy, Debug)]
pub struct Forest<'a> {
    pub root: usize,
    /// In order, tiling the sentence except for the root.
    pub segments: &'a [Segment],
    /// Its part in the loss: 1, or less where a root has several readings.
    pub weight: f32,
}

impl Forest<'_> {
    fn tiles(&self, n: usize) -> bool {
        let skip_root = |word: usize| word + usize::from(word == self.root);
        let end = self
            .segments
            .iter()
            .try_fold(skip_root(0), |next, segment| {
                let words = segment.start..=segment.end;
                let fits = segment.start == next
                    && !words.is_empty()
                    && !words.contains(&self.root)
                    && segment.head.is_none_or(|head| words.contains(&head));
                fits.then(|| skip_root(segment.end + 1))
            });
        self.root < n && end == Some(n)
    }
}

/// Sums over the orders in which a root can take its left and right segments. State `[a][b]` has
/// taken the nearest `a` on the left and `b` on the right.
#[derive(Default)]
pub(crate) struct Spine {
    starts: Vec<usize>,
    ends: Vec<usize>,
    /// Each state's log-weight, without the segments', which every order shares.
    inside: Vec<f64>,
    probabilities: Vec<f64>,
}

impl Spine {
    pub fn log_score(&mut self, table: &Table<Weights>, scores: &Scores, forest: &Forest) -> f64 {
        assert!(
            forest.tiles(scores.n),
            "segments must tile the sentence except for the root"
        );
        let Forest { root, segments, .. } = *forest;
        let (left, right) =
            segments.split_at(segments.partition_point(|segment| segment.end < root));
        refill(&mut self.starts, 1, root);
        self.starts
            .extend(left.iter().rev().map(|segment| segment.start));
        refill(&mut self.ends, 1, root);
        self.ends.extend(right.iter().map(|segment| segment.end));

        self.inside.clear();
        for (a, &i) in self.starts.iter().enumerate() {
            for (b, &j) in self.ends.iter().enumerate() {
                let [from_left, from_right] =
                    self.previous(a, b).map(|state| self.log_weight(state));
                let before = if a + b == 0 {
                    0.0
                } else {
                    log_add(from_left, from_right)
                };
                self.inside.push(match table.row(i, j) {
                    Some(_) => before + f64::from(scores.item(i, j, root)),
                    None => f64::NEG_INFINITY,
                });
            }
        }
        let links = segments
            .iter()
            .map(|&Segment { start, end, head }| match head {
                Some(head) if table.row(start, end).is_some() => {
                    let link = f64::from(scores.item(start, end, root))
                        + f64::from(scores.arc(root, head));
                    table.get(start, end, head).ln() + link
                }
                _ => table.get(start, end, root).ln(),
            });
        self.inside[self.inside.len() - 1] + links.sum::<f64>()
    }

    /// Subtracts the derivative of the latest, finite [`Self::log_score`], times the weight.
    pub fn subtract_gradient(
        &mut self,
        table: &Table<Weights>,
        forest: &Forest,
        outside: &mut Outside,
        gradients: &mut Gradients,
    ) {
        let (n, root, weight) = (table.n, forest.root, forest.weight);
        for &Segment { start, end, head } in forest.segments {
            outside.seed(table, (start, end), head.unwrap_or(root), -weight);
            if let Some(head) = head {
                gradients.add_item(n, (start, end), root, -weight);
                gradients.arc[root * n + head] -= weight;
            }
        }
        refill(&mut self.probabilities, self.inside.len() - 1, 0.0);
        self.probabilities.push(f64::from(weight));
        for state in (0..self.inside.len()).rev() {
            let probability = self.probabilities[state];
            if probability == 0.0 {
                continue;
            }
            let (a, b) = (state / self.ends.len(), state % self.ends.len());
            gradients.add_item(n, (self.starts[a], self.ends[b]), root, -probability as f32);
            let previous = self.previous(a, b);
            let total = log_add(self.log_weight(previous[0]), self.log_weight(previous[1]));
            for state in previous.into_iter().flatten() {
                self.probabilities[state] += probability * (self.inside[state] - total).exp();
            }
        }
    }

    fn previous(&self, a: usize, b: usize) -> [Option<usize>; 2] {
        let state = a * self.ends.len() + b;
        [
            (a > 0).then(|| state - self.ends.len()),
            (b > 0).then(|| state - 1),
        ]
    }

    fn log_weight(&self, state: Option<usize>) -> f64 {
        state.map_or(f64::NEG_INFINITY, |state| self.inside[state])
    }
}

/// `ln(e^a + e^b)`
pub(crate) fn log_add(a: f64, b: f64) -> f64 {
    let (low, high) = (a.min(b), a.max(b));
    if low == f64::NEG_INFINITY {
        high
    } else {
        high + (low - high).exp().ln_1p()
    }
}
