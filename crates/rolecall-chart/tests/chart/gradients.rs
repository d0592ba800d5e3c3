//! The loss against finite differences, and under extreme scores.

use rolecall_chart::{Chart, Forest, Gradients, Segment};

use crate::case::{Case, assert_close, random_segments};

#[derive(Clone)]
struct Problem {
    case: Case,
    root_scores: Option<Vec<f32>>,
    forests: Vec<(usize, Vec<Segment>)>,
}

impl Problem {
    fn random(n: usize, scale: f32, triples: bool, rooted: bool, rng: &mut fastrand::Rng) -> Self {
        Self {
            case: Case::random(n, scale, triples, rng),
            root_scores: rooted.then(|| (0..n).map(|_| rng.f32() * scale).collect()),
            forests: [0, n / 2, n - 1]
                .map(|root| (root, random_segments(n, root, rng)))
                .into(),
        }
    }

    /// The loss, and its derivatives in the order of `parameters`.
    fn loss(&self, chart: &mut Chart) -> (f64, Vec<f32>) {
        let scores = self.case.scores();
        let forests: Vec<_> = self
            .forests
            .iter()
            .map(|(root, segments)| Forest {
                weight: 1.0 / (1 + root % 3) as f32,
                root: *root,
                segments,
            })
            .collect();
        let mut roots = vec![f32::NAN; self.root_scores.as_ref().map_or(0, Vec::len)];
        let root_scores = self
            .root_scores
            .as_deref()
            .map(|scores| (scores, &mut roots[..]));
        let mut gradients = Gradients::default();
        chart.inside(&scores);
        let loss = chart.loss(&scores, &forests, root_scores, &mut gradients);
        (
            loss,
            [gradients.span, gradients.arc, gradients.triple, roots].concat(),
        )
    }

    fn parameters(&mut self) -> impl Iterator<Item = &mut f32> {
        let Case {
            span, arc, triple, ..
        } = &mut self.case;
        [
            Some(span),
            Some(arc),
            triple.as_mut(),
            self.root_scores.as_mut(),
        ]
        .into_iter()
        .flatten()
        .flatten()
    }
}

#[test]
fn gradients_match_finite_differences() {
    const STEP: f32 = 1.0 / 32.0;
    let (mut chart, mut rng) = (Chart::default(), fastrand::Rng::with_seed(2));
    for (n, scale) in [
        (1, 1.0),
        (2, 1.0),
        (6, 1.0),
        (6, 200.0),
        (19, 2.0),
        (35, 5.0),
    ] {
        for (triples, rooted) in [(true, false), (true, true), (false, false)] {
            let problem = Problem::random(n, scale, triples, rooted, &mut rng);
            let (_, gradients) = problem.loss(&mut chart);
            for (index, &gradient) in gradients.iter().enumerate() {
                // Long sentences have too many scores to try all.
                if n > 6 && rng.u32(..if gradient.abs() > 0.01 { 20 } else { 1000 }) > 0 {
                    continue;
                }
                let [above, below] = [STEP, -STEP].map(|step| {
                    let mut moved = problem.clone();
                    *moved.parameters().nth(index).unwrap() += step;
                    moved.loss(&mut chart).0
                });
                assert_close(gradient, (above - below) / f64::from(2.0 * STEP), 2e-3);
            }
        }
    }
}

#[test]
fn huge_scores_keep_the_gold_forest() {
    let (mut chart, mut rng, n) = (Chart::default(), fastrand::Rng::with_seed(3), 50);
    for scale in [50.0, 800.0, 1e9] {
        let (loss, gradients) = Problem::random(n, scale, true, false, &mut rng).loss(&mut chart);
        assert!(loss.is_finite() && loss > 0.0);
        assert!(gradients.iter().all(|gradient| gradient.abs() < 3.001));
        // Every tree has the same number of spans and of arcs, so gold and expected counts cancel.
        for part in gradients.chunks(n * n).take(2) {
            assert_close(part.iter().sum::<f32>(), 0.0, 1e-2);
        }
    }
}

#[test]
fn a_floor_changes_no_marginal_above_it() {
    let case = Case::random(40, 3.0, true, &mut fastrand::Rng::with_seed(4));
    let (mut chart, mut all, mut likely) = (Chart::default(), Vec::new(), Vec::new());
    chart.inside(&case.scores());
    chart.link_marginals(&case.scores(), 17, 0.0, &mut all);
    chart.link_marginals(&case.scores(), 17, 0.05, &mut likely);
    let covered = all
        .iter()
        .map(|link| link.probability * (link.end - link.start + 1) as f32);
    assert_close(covered.sum::<f32>(), 39.0, 1e-3);
    all.retain(|link| link.probability >= 0.05);
    assert_eq!(all.len(), likely.len());
    for (exact, quick) in all.iter().zip(&likely) {
        assert_close(quick.probability, exact.probability.into(), 1e-3);
    }
}
