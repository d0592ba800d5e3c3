//! Sums over lexicalized trees.

use crate::forest::{Forest, Spine, log_add};
use crate::marginals::{Link, link_marginals};
use crate::outside::Outside;
use crate::scores::{Gradients, Scores};
use crate::table::Table;
use crate::weight::Weights;

/// Reusable scratch space, which allocates nothing once it has seen the longest sentence.
///
/// Call [`Chart::inside`] first, and give the other methods the same scores.
#[derive(Default)]
pub struct Chart {
    table: Table<Weights>,
    outside: Outside,
    spine: Spine,
    mass: Vec<f32>,
}

impl Chart {
    /// Fills the chart.
    pub fn inside(&mut self, scores: &Scores) {
        self.table.fill(scores, None);
    }

    /// Fills the chart with only the trees whose spans are all `live`, a flag for each
    /// [`cell`](crate::cell). Single words always are. Other spans cost neither time nor memory,
    /// and their scores may hold anything. If no tree is left, every partition is -∞.
    pub fn inside_pruned(&mut self, scores: &Scores, live: &[bool]) {
        self.table.fill(scores, Some(live));
    }

    /// The log of the summed weights of the trees headed by `root`.
    pub fn log_partition(&self, root: usize) -> f64 {
        self.table.get(0, self.table.n - 1, root).ln()
    }

    /// The log of the summed weights of the forest's trees.
    ///
    /// # Panics
    /// If the segments do not tile the sentence.
    pub fn forest_log_score(&mut self, scores: &Scores, forest: &Forest) -> f64 {
        self.spine.log_score(&self.table, scores, forest)
    }

    /// The forests' weighted negative log-probabilities; overwrites `gradients` with the derivatives.
    ///
    /// Without `root_scores`, each forest is conditioned on its root. With them (a score for each
    /// word, and room for its derivative) this is the paper's equation 9: the link to the root token
    /// is scored, and the normaliser sums over all roots. A forest lost to pruning counts for nothing.
    pub fn loss(
        &mut self,
        scores: &Scores,
        forests: &[Forest],
        root_scores: Option<(&[f32], &mut [f32])>,
        gradients: &mut Gradients,
    ) -> f64 {
        gradients.reset(scores);
        let mut roots = root_scores;
        if let Some((_, gradient)) = &mut roots {
            gradient.fill(0.0);
        }
        if forests.is_empty() {
            return 0.0;
        }
        let sentence = (0, scores.n - 1);
        self.outside.reset(&self.table);
        let (mut loss, mut count) = (0.0, 0.0);
        for forest in forests {
            let gold = self.forest_log_score(scores, forest);
            if gold == f64::NEG_INFINITY {
                continue;
            }
            let weight = f64::from(forest.weight);
            count += weight;
            self.spine
                .subtract_gradient(&self.table, forest, &mut self.outside, gradients);
            if let Some((root_scores, gradient)) = &mut roots {
                loss -= weight * (gold + f64::from(root_scores[forest.root]));
                gradient[forest.root] -= forest.weight;
            } else {
                loss += weight * (self.log_partition(forest.root) - gold);
                self.outside
                    .seed(&self.table, sentence, forest.root, forest.weight);
            }
        }
        if let Some((root_scores, gradient)) = roots.filter(|_| count > 0.0) {
            let rooted = |chart: &Self, root: usize| {
                chart.log_partition(root) + f64::from(root_scores[root])
            };
            let total = (0..scores.n)
                .map(|root| rooted(self, root))
                .fold(f64::NEG_INFINITY, log_add);
            loss += count * total;
            for (root, gradient) in gradient.iter_mut().enumerate() {
                let expected = (count * (rooted(self, root) - total).exp()) as f32;
                *gradient += expected;
                self.outside.seed(&self.table, sentence, root, expected);
            }
        }
        self.outside.propagate(&self.table, scores, gradients);
        loss
    }

    /// Appends the spans whose probability of being linked to `root` is at least `floor`, in order
    /// of start and end. A higher floor is faster; 0 skips nothing.
    pub fn link_marginals(
        &mut self,
        scores: &Scores,
        root: usize,
        floor: f32,
        links: &mut Vec<Link>,
    ) {
        link_marginals(&self.table, scores, root, floor, &mut self.mass, links);
    }

    /// The most probable head of `start..=end`, given that it is linked to `root`.
    pub fn head(&self, scores: &Scores, start: usize, end: usize, root: usize) -> usize {
        let weigh = |head| {
            (
                self.table.get(start, end, head).ln() + f64::from(scores.arc(root, head)),
                head,
            )
        };
        let best = (start..=end).map(weigh).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or(start, |(_, head)| head)
    }
}
