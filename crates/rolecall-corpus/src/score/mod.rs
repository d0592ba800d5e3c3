//! Precision, recall and F1 of labelled arguments.
//!
//! Arguments are compared as in CoNLL-2005's `srl-eval.pl`. Unlike that script, [`score`] matches
//! predicates by position alone, and counts the arguments of a wrongly predicted one as errors.

mod breakdown;
mod calibration;
mod counts;
mod head_agreement;
mod matching;
mod mistakes;
mod official;
mod prediction;
mod resampling;

use std::collections::BTreeMap;

use serde::Serialize;

pub use breakdown::{Breakdown, Bucket, breakdown};
pub use calibration::{Bin, Calibration, calibration};
pub use counts::{Accuracy, Counts, Outcome};
pub use head_agreement::head_agreement;
pub use matching::{Argument, Comparison, arguments, check_alignment, compare};
pub use mistakes::{Mistake, MistakeKind, mistakes};
pub use official::{Official, official};
pub use prediction::{Prediction, SpanDetail};
pub use resampling::{
    Interval, PairedTest, RESAMPLES, counts_by_sentence, f1_interval, paired_test,
};

use crate::{Error, PredicateKind, Sentence};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Scores {
    pub sentences: usize,
    /// All arguments. `V` and `C-V` are not arguments.
    pub overall: Counts,
    /// Arguments of verbs, auxiliaries included.
    pub verbs: Counts,
    pub nouns: Counts,
    pub adjectives: Counts,
    /// Predicate identification.
    pub predicates: Counts,
    /// Over the predicates that both sides have, where both give a roleset.
    pub rolesets: Accuracy,
    /// Gold predicates that were found with exactly their arguments.
    pub perfect_frames: Accuracy,
    pub roles: BTreeMap<String, Counts>,
}

impl Scores {
    /// In percent, over the predicates that both sides have.
    pub fn roleset_accuracy(&self) -> f64 {
        self.rolesets.percent()
    }

    fn add(&mut self, comparison: &Comparison, tag: &str) {
        match (comparison.gold, comparison.predicted) {
            (Some(gold), Some(predicted)) => {
                self.predicates.correct += 1;
                if !gold.roleset.is_empty() && !predicted.roleset.is_empty() {
                    self.rolesets.add(gold.roleset == predicted.roleset);
                }
                let mut outcomes = comparison.arguments.iter();
                self.perfect_frames
                    .add(outcomes.all(|(outcome, _)| *outcome == Outcome::Correct));
            }
            (Some(_), None) => {
                self.predicates.missed += 1;
                self.perfect_frames.add(false);
            }
            (None, _) => self.predicates.excess += 1,
        }
        let frame = comparison.gold.or(comparison.predicted);
        let kind = match PredicateKind::of(frame.map_or("", |frame| &frame.roleset), tag) {
            PredicateKind::Verb | PredicateKind::Auxiliary => &mut self.verbs,
            PredicateKind::Noun => &mut self.nouns,
            PredicateKind::Adjective => &mut self.adjectives,
        };
        for (outcome, argument) in &comparison.arguments {
            self.overall.add(*outcome);
            kind.add(*outcome);
            self.roles
                .entry(argument.role.into())
                .or_default()
                .add(*outcome);
        }
    }
}

/// Scores predictions for the same sentences in the same order.
pub fn score(gold: &[Sentence], predicted: &[Sentence]) -> Result<Scores, Error> {
    check_alignment(gold, predicted)?;
    let mut scores = Scores {
        sentences: gold.len(),
        ..Scores::default()
    };
    for (gold, predicted) in gold.iter().zip(predicted) {
        for comparison in compare(gold, predicted) {
            let word = comparison.predicate;
            let tag = gold.tag(word).or(predicted.tag(word));
            scores.add(&comparison, tag.unwrap_or_default());
        }
    }
    Ok(scores)
}
