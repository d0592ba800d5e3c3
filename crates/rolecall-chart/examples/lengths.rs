//! Times the chart against sentence length: `cargo run -p rolecall-chart --example lengths`.

use std::time::{Duration, Instant};

use rolecall_chart::{Chart, Forest, Gradients, Scores, Segment, Viterbi, band, cell_count};

/// The shortest of the runs that fit a tenth of a second, and at least three.
fn microseconds(mut run: impl FnMut()) -> f64 {
    let (begun, mut best, mut runs) = (Instant::now(), Duration::MAX, 0);
    while runs < 3 || begun.elapsed() < Duration::from_millis(100) {
        let start = Instant::now();
        run();
        best = best.min(start.elapsed());
        runs += 1;
    }
    best.as_secs_f64() * 1e6
}

fn main() {
    let mut rng = fastrand::Rng::with_seed(0);
    let (mut chart, mut viterbi, mut gradients) =
        (Chart::default(), Viterbi::default(), Gradients::default());
    println!(
        "microseconds, on random scores\nwords     inside  marginals       loss    viterbi    band 32"
    );
    for n in [10, 20, 40, 60, 80, 128, 256] {
        let mut draw = |len| (0..len).map(|_| rng.f32() * 8.0 - 4.0).collect::<Vec<_>>();
        let (span, arc, triple) = (draw(n * n), draw(n * n), draw(cell_count(n) * n));
        let scores = Scores {
            n,
            span: &span,
            arc: &arc,
            triple: Some(&triple),
        };
        let root = n / 2;
        let segments = [(0, root - 1), (root + 1, n - 1)].map(|(start, end)| Segment {
            start,
            end,
            head: None,
        });
        let forests = [Forest {
            weight: 1.0,
            root,
            segments: &segments,
        }];
        let mut live = Vec::new();
        band(
            &Vec::from_iter((0..n).map(|word| word % 12 == 0)),
            32,
            &mut live,
        );
        let times = [
            microseconds(|| chart.inside(&scores)),
            microseconds(|| chart.link_marginals(&scores, root, 0.05, &mut Vec::new())),
            microseconds(|| _ = chart.loss(&scores, &forests, None, &mut gradients)),
            microseconds(|| viterbi.fill(&scores)),
            microseconds(|| chart.inside_pruned(&scores, &live)),
        ];
        println!("{n:5}{}", times.map(|time| format!("{time:11.1}")).concat());
    }
}
