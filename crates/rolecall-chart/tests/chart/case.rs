//! Scores to test with.

use rolecall_chart::{Scores, Segment, cell_count};

#[derive(Clone, Debug)]
pub struct Case {
    pub n: usize,
    pub span: Vec<f32>,
    pub arc: Vec<f32>,
    pub triple: Option<Vec<f32>>,
}

impl Case {
    /// Scores uniform in `-scale..scale`.
    pub fn random(n: usize, scale: f32, triples: bool, rng: &mut fastrand::Rng) -> Self {
        let mut draw = |len| {
            (0..len)
                .map(|_| (rng.f32() * 2.0 - 1.0) * scale)
                .collect::<Vec<_>>()
        };
        Self {
            n,
            span: draw(n * n),
            arc: draw(n * n),
            triple: triples.then(|| draw(cell_count(n) * n)),
        }
    }

    pub fn scores(&self) -> Scores<'_> {
        Scores {
            n: self.n,
            span: &self.span,
            arc: &self.arc,
            triple: self.triple.as_deref(),
        }
    }
}

/// A tiling of the words but `root`, with some heads fixed.
pub fn random_segments(n: usize, root: usize, rng: &mut fastrand::Rng) -> Vec<Segment> {
    let mut segments = Vec::new();
    for (mut start, stop) in [(0, root), (root + 1, n)] {
        while start < stop {
            let end = rng.usize(start..stop);
            let head = (rng.u8(..3) == 0).then(|| rng.usize(start..=end));
            segments.push(Segment { start, end, head });
            start = end + 1;
        }
    }
    segments
}

#[track_caller]
pub fn assert_close(found: impl Into<f64>, expected: f64, tolerance: f64) {
    let found = found.into();
    assert!(
        found == expected || (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}
