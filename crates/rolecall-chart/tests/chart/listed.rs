//! Agreement with listing every tree.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rolecall_chart::{Chart, Cky, Forest, Segment, Viterbi, cell, cell_count};

use crate::case::{Case, assert_close, random_segments};

#[derive(Clone)]
struct Tree {
    head: usize,
    score: f64,
    /// The segments linked to `head`, in order.
    links: Vec<Segment>,
    /// `(dependent, governor)`
    arcs: Vec<(usize, usize)>,
}

fn list(case: &Case, live: &[bool], i: usize, j: usize) -> Vec<Tree> {
    let n = case.n;
    let triple = |i, j, x: usize| {
        f64::from(
            case.triple
                .as_ref()
                .map_or(0.0, |all| all[cell(n, i, j) * n + x]),
        )
    };
    let headed = |head| f64::from(case.span[i * n + j]) + triple(i, j, head);
    if i == j {
        return vec![Tree {
            head: i,
            score: headed(i),
            links: vec![],
            arcs: vec![],
        }];
    }
    let attach = |governor: &Tree, dependent: &Tree, start, end| {
        let mut tree = governor.clone();
        let arc = f64::from(case.arc[tree.head * n + dependent.head]);
        tree.score += dependent.score + arc + triple(start, end, tree.head) + headed(tree.head);
        tree.links.push(Segment {
            start,
            end,
            head: Some(dependent.head),
        });
        tree.links.sort_by_key(|link| link.start);
        tree.arcs
            .extend(dependent.arcs.iter().chain(&[(dependent.head, tree.head)]));
        tree
    };
    let mut trees = Vec::new();
    for k in (i..j).filter(|_| live[cell(n, i, j)]) {
        let rights = list(case, live, k + 1, j);
        for left in &list(case, live, i, k) {
            for right in &rights {
                trees.extend([attach(left, right, k + 1, j), attach(right, left, i, k)]);
            }
        }
    }
    trees
}

fn log_sum<'a>(trees: impl Iterator<Item = &'a Tree> + Clone) -> f64 {
    let top = trees
        .clone()
        .map(|tree| tree.score)
        .fold(f64::NEG_INFINITY, f64::max);
    top + trees.map(|tree| (tree.score - top).exp()).sum::<f64>().ln()
}

fn admits(wanted: &Segment, link: &Segment) -> bool {
    *link
        == Segment {
            head: wanted.head.or(link.head),
            ..*wanted
        }
}

fn check_sums(case: &Case, chart: &mut Chart, trees: &[Tree], forest: &Forest, tolerance: f64) {
    let (scores, root) = (case.scores(), forest.root);
    let total = log_sum(trees.iter());
    assert_close(chart.log_partition(root), total, tolerance);
    let in_forest = |tree: &&Tree| {
        tree.links
            .iter()
            .zip(forest.segments)
            .all(|(link, wanted)| admits(wanted, link))
    };
    assert_close(
        chart.forest_log_score(&scores, forest),
        log_sum(trees.iter().filter(in_forest)),
        tolerance,
    );

    let mut links = Vec::new();
    chart.link_marginals(&scores, root, 0.0, &mut links);
    for link in links {
        let with_head = |head| {
            let wanted = Segment {
                start: link.start,
                end: link.end,
                head,
            };
            log_sum(
                trees
                    .iter()
                    .filter(|tree| tree.links.iter().any(|link| admits(&wanted, link))),
            )
        };
        assert_close(link.probability, (with_head(None) - total).exp(), tolerance);
        let best = (link.start..=link.end)
            .map(|head| with_head(Some(head)))
            .fold(f64::NEG_INFINITY, f64::max);
        assert_close(
            with_head(Some(chart.head(&scores, link.start, link.end, root))),
            best,
            tolerance,
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_charts_agree_with_listed_trees(
        n in 1..=6usize,
        scale in prop::sample::select(vec![1.0f32, 30.0, 900.0]),
        triples: bool,
        pruned: bool,
        seed: u64,
    ) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut case = Case::random(n, scale, triples, &mut rng);
        let mut live = vec![true; cell_count(n)];
        for (i, j) in (0..n).flat_map(|i| (i + 1..n).map(move |j| (i, j))) {
            if pruned && rng.u8(..4) == 0 {
                live[cell(n, i, j)] = false;
                if let Some(triple) = &mut case.triple {
                    triple[cell(n, i, j) * n..][..n].fill(f32::NAN);
                }
            }
        }
        let (mut chart, mut viterbi, scores) = (Chart::default(), Viterbi::default(), case.scores());
        chart.inside_pruned(&scores, &live);
        viterbi.fill_pruned(&scores, &live);
        let all = list(&case, &live, 0, n - 1);
        let tolerance = 1e-5 + 1e-6 * f64::from(scale);
        for root in 0..n {
            let trees: Vec<Tree> = all.iter().filter(|tree| tree.head == root).cloned().collect();
            let forest = Forest { weight: 1.0, root, segments: &random_segments(n, root, &mut rng) };
            check_sums(&case, &mut chart, &trees, &forest, tolerance);
            if let Some(best) = trees.iter().max_by(|a, b| a.score.total_cmp(&b.score)) {
                assert_close(viterbi.score(root), best.score, 10.0 * tolerance);
                assert_eq!(viterbi.links(&scores, root), best.links);
                let governors = viterbi.arcs(&scores, root);
                assert_eq!(governors[root], None);
                assert!(best.arcs.iter().all(|&(word, governor)| governors[word] == Some(governor)));
            }
        }
    }

    #[test]
    fn cky_finds_the_best_listed_bracketing(n in 1..=6usize, seed: u64) {
        let mut case = Case::random(n, 1.0, false, &mut fastrand::Rng::with_seed(seed));
        case.arc.fill(0.0);
        let scores: Vec<f32> = (0..n).flat_map(|i| case.span[i * n + i..(i + 1) * n].to_vec()).collect();
        let spans = Cky::default().parse(n, &scores);
        assert_eq!(spans.len(), 2 * n - 1);
        let best = list(&case, &vec![true; cell_count(n)], 0, n - 1).iter().map(|tree| tree.score).fold(f64::MIN, f64::max);
        assert_close(spans.iter().map(|&(i, j)| scores[cell(n, i, j)]).sum::<f32>(), best, 1e-5);
    }
}
