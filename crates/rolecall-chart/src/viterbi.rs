//! The best lexicalized tree for each root (the paper's equation 12).

use crate::forest::Segment;
use crate::scores::Scores;
use crate::semiring::Floats;
use crate::table::Table;

/// Reusable scratch space. Call [`Viterbi::fill`] first, and give the other methods the same scores.
#[derive(Default)]
pub struct Viterbi {
    table: Table<Floats>,
}

impl Viterbi {
    /// Fills the chart.
    pub fn fill(&mut self, scores: &Scores) {
        self.table.fill(scores, None);
    }

    /// Fills it under a mask, as [`Chart::inside_pruned`](crate::Chart::inside_pruned) does.
    pub fn fill_pruned(&mut self, scores: &Scores, live: &[bool]) {
        self.table.fill(scores, Some(live));
    }

    /// The score of the best tree headed by `root`.
    pub fn score(&self, root: usize) -> f32 {
        self.table.get(0, self.table.n - 1, root)
    }

    /// The spans that the best tree links to `root`, in order and with their heads.
    pub fn links(&self, scores: &Scores, root: usize) -> Vec<Segment> {
        let mut links = Vec::new();
        self.descend(scores, (0, scores.n - 1), root, |segment| {
            links.push(segment)
        });
        links.sort_unstable_by_key(|segment| segment.start);
        links
    }

    /// Each word's governor in the best tree; `None` for the root.
    pub fn arcs(&self, scores: &Scores, root: usize) -> Vec<Option<usize>> {
        let mut governors = vec![None; scores.n];
        let mut pending = vec![((0, scores.n - 1), root)];
        while let Some((span, governor)) = pending.pop() {
            self.descend(scores, span, governor, |segment| {
                if let Some(head) = segment.head {
                    governors[head] = Some(governor);
                    pending.push(((segment.start, segment.end), head));
                }
            });
        }
        governors
    }

    /// Walks down the spine of `head`. Finding each best split again is cheaper than storing all.
    fn descend(
        &self,
        scores: &Scores,
        (mut i, mut j): (usize, usize),
        head: usize,
        mut linked: impl FnMut(Segment),
    ) {
        let table = &self.table;
        while i < j {
            let k = argmax(i..j, |k| table.get(i, k, head) + table.get(k + 1, j, head));
            let (start, end) = if head <= k { (k + 1, j) } else { (i, k) };
            (i, j) = if head <= k { (i, k) } else { (k + 1, j) };
            let dependent = argmax(start..end + 1, |word| {
                table.get(start, end, word) + scores.arc(head, word)
            });
            linked(Segment {
                start,
                end,
                head: Some(dependent),
            });
        }
    }
}

/// The first best of a range that is not empty.
pub(crate) fn argmax(range: std::ops::Range<usize>, score: impl Fn(usize) -> f32) -> usize {
    let first = (range.start, f32::NEG_INFINITY);
    let scored = range.map(|index| (index, score(index)));
    scored
        .fold(
            first,
            |best, next| if next.1 > best.1 { next } else { best },
        )
        .0
}
