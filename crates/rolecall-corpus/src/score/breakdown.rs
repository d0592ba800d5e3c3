//! Where the errors are: by argument width, by distance from the predicate, and between roles.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::{Argument, Comparison, Counts, Outcome, compare};
use crate::Sentence;

/// The least value of each bucket.
const WIDTHS: [usize; 6] = [1, 2, 3, 5, 9, 17];
const DISTANCES: [usize; 6] = [0, 1, 2, 3, 5, 9];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Breakdown {
    /// By the words in all pieces of the argument.
    pub by_width: Vec<Bucket>,
    /// By the words between the predicate and the argument's nearest piece.
    pub by_distance: Vec<Bucket>,
    /// Counts by gold and predicted role of the same words. `None` where a side has no such argument.
    #[serde(skip)]
    pub confusions: BTreeMap<(Option<String>, Option<String>), usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Bucket {
    pub least: usize,
    /// None for the last bucket.
    pub most: Option<usize>,
    #[serde(flatten)]
    pub counts: Counts,
}

pub fn breakdown(gold: &[Sentence], predicted: &[Sentence]) -> Breakdown {
    let mut breakdown = Breakdown {
        by_width: buckets(&WIDTHS),
        by_distance: buckets(&DISTANCES),
        confusions: BTreeMap::new(),
    };
    for comparison in gold
        .iter()
        .zip(predicted)
        .flat_map(|(gold, predicted)| compare(gold, predicted))
    {
        for (outcome, argument) in &comparison.arguments {
            let width = argument
                .extents
                .iter()
                .map(|(start, end)| end.saturating_sub(*start))
                .sum();
            add(&mut breakdown.by_width, width, *outcome);
            add(
                &mut breakdown.by_distance,
                distance(argument, comparison.predicate),
                *outcome,
            );
        }
        for (gold, predicted) in role_pairs(&comparison) {
            *breakdown
                .confusions
                .entry((gold.map(Into::into), predicted.map(Into::into)))
                .or_default() += 1;
        }
    }
    breakdown
}

fn buckets(bounds: &[usize]) -> Vec<Bucket> {
    let bucket = |(index, &least)| Bucket {
        least,
        most: bounds.get(index + 1).map(|next: &usize| next - 1),
        counts: Counts::default(),
    };
    bounds.iter().enumerate().map(bucket).collect()
}

fn add(buckets: &mut [Bucket], value: usize, outcome: Outcome) {
    if let Some(bucket) = buckets.iter_mut().rfind(|bucket| bucket.least <= value) {
        bucket.counts.add(outcome);
    }
}

fn distance(argument: &Argument, predicate: usize) -> usize {
    let between = |&(start, end): &(usize, usize)| {
        start
            .saturating_sub(predicate + 1)
            .max(predicate.saturating_sub(end))
    };
    argument.extents.iter().map(between).min().unwrap_or(0)
}

fn role_pairs<'a>(comparison: &Comparison<'a>) -> Vec<(Option<&'a str>, Option<&'a str>)> {
    let with = |wanted| {
        let arguments = comparison
            .arguments
            .iter()
            .filter(move |(outcome, _)| *outcome == wanted);
        arguments.map(|(_, argument)| argument)
    };
    let mut missed: HashMap<_, Vec<&str>> = HashMap::new();
    for argument in with(Outcome::Missed) {
        missed
            .entry(&argument.extents)
            .or_default()
            .push(argument.role);
    }
    let mut pairs: Vec<_> = with(Outcome::Correct)
        .map(|argument| (Some(argument.role), Some(argument.role)))
        .collect();
    for argument in with(Outcome::Excess) {
        pairs.push((
            missed.get_mut(&argument.extents).and_then(Vec::pop),
            Some(argument.role),
        ));
    }
    pairs.extend(
        missed
            .into_values()
            .flatten()
            .map(|role| (Some(role), None)),
    );
    pairs
}
