//! Which words are predicates.

use std::ops::Range;

use super::architecture::Rows;
use super::calibration::Evidence;
use super::heads::{Heads, KINDS};
use crate::PredicateKind;
use crate::engine::Query;
use crate::senses::Compound;
use crate::vector::argmax;

const THRESHOLD: f32 = 0.5;
/// That the frame files list a compound is evidence too, which the classifier does not have.
const LISTED_THRESHOLD: f32 = 0.02;

pub(super) struct Predicate {
    /// The root of its tree.
    pub word: usize,
    pub confidence: f32,
    /// `word` alone, or all parts of a hyphenated verb. The last decides the sense.
    pub parts: Range<usize>,
}

/// The given predicates, or the words that the `PRD` classifier accepts.
pub(super) fn predicates(heads: &Heads, rows: Rows, query: &Query) -> Vec<Predicate> {
    let alone = |word, confidence| Predicate {
        word,
        confidence,
        parts: word..word + 1,
    };
    if let Some(given) = query.predicates {
        return given.iter().map(|&word| alone(word, 1.0)).collect();
    }
    let confidence = |word| {
        let evidence = Evidence::of_predicate(rows.get(word, heads.layout.predicate)[0]);
        heads.calibration.predicates.confidence(evidence)
    };
    let is_verb = |word| KINDS[argmax(rows.get(word, heads.layout.kind))] == PredicateKind::Verb;
    // The corpora mark either part of a hyphenated verb, so the classifier's belief is split.
    let compound = |first: usize| {
        let (compound, last) = (heads.labels.senses.compound(query.words, first)?, first + 2);
        let (of_first, of_last) = (confidence(first), confidence(last));
        let word = if of_first > of_last { first } else { last };
        let either = 1.0 - (1.0 - of_first) * (1.0 - of_last);
        let is_one = match compound {
            Compound::Listed => either > LISTED_THRESHOLD,
            Compound::Inflected => either > THRESHOLD && of_first > THRESHOLD / 2.0,
        };
        (is_one && is_verb(word)).then_some(Predicate {
            word,
            confidence: either,
            parts: first..last + 1,
        })
    };
    let (mut found, mut word) = (Vec::new(), 0);
    while word < rows.len() {
        let predicate = compound(word)
            .or_else(|| Some(alone(word, confidence(word))).filter(|it| it.confidence > THRESHOLD));
        word = predicate.as_ref().map_or(word + 1, |it| it.parts.end);
        found.extend(predicate);
    }
    found
}
