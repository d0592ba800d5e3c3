//! Where the errors are: by kind, argument width, distance from the predicate and role.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Argument, Comparison, Counts, MistakeKind, Outcome, compare, mistakes};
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
    pub errors: BTreeMap<MistakeKind, usize>,
    /// Wrong boundaries by role.
    #[serde(skip)]
    pub boundaries: BTreeMap<String, usize>,
    /// All other arguments by gold and predicted role; `None` if missed or spurious.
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
        errors: MistakeKind::ALL.map(|kind| (kind, 0)).into(),
        boundaries: BTreeMap::new(),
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
        breakdown.count_roles(&comparison);
    }
    breakdown
}

impl Breakdown {
    fn count_roles(&mut self, comparison: &Comparison) {
        let role = |argument: Option<&Argument>| argument.map(|argument| argument.role.to_owned());
        for (outcome, argument) in &comparison.arguments {
            if *outcome == Outcome::Correct {
                let roles = (role(Some(argument)), role(Some(argument)));
                *self.confusions.entry(roles).or_default() += 1;
            }
        }
        for mistake in mistakes(comparison) {
            *self.errors.entry(mistake.kind).or_default() += 1;
            *match (mistake.kind, role(mistake.gold), role(mistake.predicted)) {
                (MistakeKind::WrongBoundary, Some(role), _) => {
                    self.boundaries.entry(role).or_default()
                }
                (_, gold, predicted) => self.confusions.entry((gold, predicted)).or_default(),
            } += 1;
        }
    }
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
