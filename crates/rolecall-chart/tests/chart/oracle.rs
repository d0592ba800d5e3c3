//! Agreement with stored answers, and with a closed form.

use rolecall_chart::{Chart, Forest, Segment, Viterbi};
use serde_json::{Value, from_value};

use crate::case::{Case, assert_close};

fn read(case: &Value) -> Case {
    let matrix = |value: &Value| from_value::<Vec<Vec<f32>>>(value.clone()).unwrap();
    let triples = case["triple"].as_array().unwrap().iter().enumerate();
    Case {
        n: case["n"].as_u64().unwrap() as usize,
        span: matrix(&case["span"]).concat(),
        arc: matrix(&case["arc"]).concat(),
        triple: Some(
            triples
                .flat_map(|(i, rows)| matrix(rows)[i..].concat())
                .collect(),
        ),
    }
}

#[test]
fn agrees_with_the_oracle() {
    let (mut chart, mut viterbi) = (Chart::default(), Viterbi::default());
    for line in include_str!("oracle.jsonl").lines() {
        let json: Value = serde_json::from_str(line).unwrap();
        let case = read(&json);
        let scores = case.scores();
        chart.inside(&scores);
        viterbi.fill(&scores);
        for (root, expected) in json["roots"].as_array().unwrap().iter().enumerate() {
            let number = |key: &str| expected[key].as_f64().unwrap();
            let spans =
                |key: &str| from_value::<Vec<(usize, usize)>>(expected[key].clone()).unwrap();
            assert_close(chart.log_partition(root), number("log_partition"), 2e-4);
            assert_close(viterbi.score(root), number("best_score"), 1e-3);
            let best = viterbi
                .links(&scores, root)
                .into_iter()
                .map(|link| (link.start, link.end));
            assert_eq!(best.collect::<Vec<_>>(), spans("best_links"));

            let segments = spans("forest_links")
                .into_iter()
                .map(|(start, end)| Segment {
                    start,
                    end,
                    head: None,
                });
            let forest = Forest {
                weight: 1.0,
                root,
                segments: &segments.collect::<Vec<_>>(),
            };
            assert_close(
                chart.forest_log_score(&scores, &forest),
                number("forest_log_score"),
                2e-4,
            );

            let marginals: Vec<(usize, usize, f64)> =
                from_value(expected["link_marginals"].clone()).unwrap();
            let mut links = Vec::new();
            chart.link_marginals(&scores, root, 0.0, &mut links);
            assert!(links.len() >= marginals.len());
            for link in links {
                let listed = marginals
                    .iter()
                    .find(|m| (m.0, m.1) == (link.start, link.end));
                assert_close(link.probability, listed.map_or(0.0, |m| m.2), 1e-4);
            }
        }
    }
}

#[test]
fn counts_catalan_times_a_power_of_two_trees() {
    let mut chart = Chart::default();
    for n in [70, 1, 2, 3, 15, 16, 17, 32, 33, 49] {
        chart.inside(&Case::random(n, 0.0, true, &mut fastrand::Rng::with_seed(0)).scores());
        let trees: f64 = (0..n).map(|root| chart.log_partition(root).exp()).sum();
        let expected: f64 = (1..n)
            .map(|m| 4.0 * (2 * m - 1) as f64 / (m + 1) as f64)
            .product();
        assert_close(trees / expected, 1.0, 1e-5);
    }
}
