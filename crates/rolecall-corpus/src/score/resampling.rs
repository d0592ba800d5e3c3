//! How much of an F1, or of a gap between two, is owed to the choice of sentences.

use fastrand::Rng;
use serde::Serialize;

use super::{Counts, compare};
use crate::Sentence;

pub const RESAMPLES: usize = 10_000;

/// The middle 95% of a bootstrap distribution.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PairedTest {
    /// The second F1 minus the first.
    pub f1_difference: f64,
    pub interval: Interval,
    /// Two-sided: the chance of so wide a gap if the two models were interchangeable.
    pub p_value: f64,
}

/// Each sentence's arguments. Sentences are the unit that is resampled, since their errors come together.
pub fn counts_by_sentence(gold: &[Sentence], predicted: &[Sentence]) -> Vec<Counts> {
    let count = |(gold, predicted)| {
        let mut counts = Counts::default();
        for (outcome, _) in compare(gold, predicted)
            .iter()
            .flat_map(|comparison| &comparison.arguments)
        {
            counts.add(*outcome);
        }
        counts
    };
    gold.iter().zip(predicted).map(count).collect()
}

/// The percentile bootstrap interval of F1.
pub fn f1_interval(sentences: &[Counts], seed: u64) -> Interval {
    let mut rng = Rng::with_seed(seed);
    middle(|| {
        let mut total = Counts::default();
        draw(sentences, &mut rng).for_each(|counts| total += counts);
        total.f1()
    })
}

/// Compares two models on the same sentences: a paired bootstrap for the interval, and approximate
/// randomisation, which swaps the models' answers sentence by sentence, for the p-value.
pub fn paired_test(first: &[Counts], second: &[Counts], seed: u64) -> PairedTest {
    let pairs: Vec<[Counts; 2]> = first.iter().zip(second).map(|(a, b)| [*a, *b]).collect();
    let mut rng = Rng::with_seed(seed);
    let f1_difference = difference(pairs.iter().copied());
    let interval = middle(|| difference(draw(&pairs, &mut rng)));
    let as_wide = (0..RESAMPLES).filter(|_| {
        let swapped = pairs.iter().map(|pair| {
            let side = usize::from(rng.bool());
            [pair[side], pair[1 - side]]
        });
        difference(swapped).abs() >= f1_difference.abs() - 1e-9
    });
    // The observed arrangement counts as one, so the estimate is never 0.
    let p_value = (as_wide.count() + 1) as f64 / (RESAMPLES + 1) as f64;
    PairedTest {
        f1_difference,
        interval,
        p_value,
    }
}

/// As many items as there are, with replacement. `u64` gives the same draws on every platform.
fn draw<T: Copy>(items: &[T], rng: &mut Rng) -> impl Iterator<Item = T> {
    items
        .iter()
        .map(|_| items[rng.u64(..items.len() as u64) as usize])
}

fn difference(pairs: impl Iterator<Item = [Counts; 2]>) -> f64 {
    let [mut first, mut second] = [Counts::default(); 2];
    for [a, b] in pairs {
        first += a;
        second += b;
    }
    second.f1() - first.f1()
}

fn middle(statistic: impl FnMut() -> f64) -> Interval {
    let mut values: Vec<f64> = std::iter::repeat_with(statistic).take(RESAMPLES).collect();
    values.sort_by(f64::total_cmp);
    let tail = RESAMPLES / 40;
    Interval {
        low: values[tail],
        high: values[RESAMPLES - 1 - tail],
    }
}
