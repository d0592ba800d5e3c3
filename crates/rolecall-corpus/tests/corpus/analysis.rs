use rolecall_corpus::score::{self, Bucket, Counts, Prediction, SpanDetail};
use rolecall_corpus::{Sentence, conllu};

use crate::sentence;

const RIGHT: Counts = Counts {
    correct: 1,
    excess: 0,
    missed: 0,
};
const WRONG: Counts = Counts {
    correct: 0,
    excess: 1,
    missed: 1,
};

fn right_and_wrong(right: usize, wrong: usize) -> Vec<Counts> {
    [vec![RIGHT; right], vec![WRONG; wrong]].concat()
}

#[test]
fn the_bootstrap_interval_is_seeded_and_matches_the_binomial() {
    // F1 is the share of right sentences: 80 ± 1.96 · √(80 · 20 / 400).
    let sentences = right_and_wrong(320, 80);
    let interval = score::f1_interval(&sentences, 7);
    assert!(
        (interval.low - 76.08).abs() < 0.4 && (interval.high - 83.92).abs() < 0.4,
        "{interval:?}"
    );
    assert_eq!(interval, score::f1_interval(&sentences, 7));
    assert_eq!(score::f1_interval(&[], 7).high, 0.0);
}

#[test]
fn the_paired_test_matches_the_sign_test() {
    // The second model wins all five sentences that differ: p = 2 / 2⁵.
    let (first, second) = (right_and_wrong(80, 20), right_and_wrong(85, 15));
    let test = score::paired_test(&first, &second, 0);
    assert!((test.f1_difference - 5.0).abs() < 1e-9 && (test.p_value - 0.0625).abs() < 0.01);
    assert!(test.interval.low > 0.0 && test.interval.high < 11.0);
    assert_eq!(score::paired_test(&first, &first, 0).p_value, 1.0);
}

fn gold_and_prediction() -> (Vec<Sentence>, Prediction) {
    let text = "The cat has eaten the fish today";
    let gold = [
        ("ARG0", 0, 2),
        ("V", 3, 4),
        ("ARG1", 4, 6),
        ("ARGM-TMP", 6, 7),
    ];
    let predicted = [
        ("ARG0", 0, 2),
        ("ARGM-MOD", 2, 3),
        ("V", 3, 4),
        ("ARG1", 4, 6),
        ("ARGM-LOC", 6, 7),
    ];
    let details =
        [(0.9, 1), (0.25, 2), (0.0, 3), (1.0, 4), (0.95, 6)].map(|(confidence, head)| SpanDetail {
            confidence: Some(confidence),
            head: Some(head),
        });
    let sentences = vec![sentence(text, &[("eat.01", &predicted)])];
    let prediction = Prediction {
        sentences,
        details: vec![vec![details.into()]],
        ..Prediction::default()
    };
    (vec![sentence(text, &[("eat.01", &gold)])], prediction)
}

#[test]
fn calibration_error_weighs_each_bins_gap() {
    let (gold, mut prediction) = gold_and_prediction();
    let calibration = score::calibration(&gold, &prediction).unwrap();
    assert_eq!(
        calibration
            .bins
            .iter()
            .map(|bin| bin.spans)
            .collect::<Vec<_>>(),
        [1, 3]
    );
    assert!((calibration.expected_error - (0.25 + (2.85 - 2.0)) / 4.0).abs() < 1e-6);
    prediction.details.clear();
    assert_eq!(score::calibration(&gold, &prediction), None);
}

#[test]
fn errors_break_down_by_width_distance_and_role() {
    let (gold, prediction) = gold_and_prediction();
    let breakdown = score::breakdown(&gold, &prediction.sentences);
    let first_three = |buckets: &[Bucket]| {
        [0, 1, 2]
            .map(|i| buckets[i].counts)
            .map(|c| (c.correct, c.excess, c.missed))
    };
    assert_eq!(
        first_three(&breakdown.by_width),
        [(0, 2, 1), (2, 0, 0), (0, 0, 0)]
    );
    assert_eq!(
        first_three(&breakdown.by_distance),
        [(1, 1, 0), (1, 0, 0), (0, 1, 1)]
    );
    let cell = |gold: Option<&str>, predicted: &str| {
        breakdown.confusions[&(gold.map(Into::into), Some(predicted.into()))]
    };
    assert_eq!(
        (cell(Some("ARGM-TMP"), "ARGM-LOC"), cell(None, "ARGM-MOD")),
        (1, 1)
    );
    assert_eq!(breakdown.confusions.len(), 4);
}

#[test]
fn heads_are_compared_on_correct_spans_of_several_words() {
    let (gold, prediction) = gold_and_prediction();
    let mut bytes = Vec::new();
    conllu::write(&mut bytes, &gold[0]).unwrap();
    let reference: Vec<_> = conllu::read_headed(&bytes[..]).flatten().collect();
    let agreement = score::head_agreement(&gold, &prediction, &reference);
    assert_eq!((agreement.correct, agreement.total), (1, 2));
}
