//! An engine whose answers a test can predict.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::test_runner::{Config, RngSeed};

use crate::engine::{Analysis, Engine, FoundArgument, FoundFrame, Query};
use crate::{Error, Labeler, LabelerBuilder, PredicateKind, Result};

/// The settings of every property test.
pub(crate) fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// `has` is an auxiliary, and words in `-ed` and `-ion` are verbs and nouns. What stands before a
/// predicate is its ARG0, and what stands after it its less certain ARG1.
#[derive(Default)]
struct Fake {
    queries: Arc<AtomicUsize>,
}

/// A labeler, and the count of sentences that reached its engine.
pub(crate) fn labeler(builder: LabelerBuilder) -> (Labeler, Arc<AtomicUsize>) {
    let engine = Fake::default();
    let queries = engine.queries.clone();
    (
        builder.with_engine(Box::new(engine), "fake".into()),
        queries,
    )
}

fn kind(word: &str) -> Option<PredicateKind> {
    match word {
        "has" => Some(PredicateKind::Auxiliary),
        _ if word.ends_with("ed") => Some(PredicateKind::Verb),
        _ => word.ends_with("ion").then_some(PredicateKind::Noun),
    }
}

fn frame(words: &[&str], predicate: usize) -> FoundFrame {
    let sides = [
        ("ARG0", 0..predicate, 0.9),
        ("ARG1", predicate + 1..words.len(), 0.6),
    ];
    let sides = sides.into_iter().filter(|(_, words, _)| !words.is_empty());
    let arguments = sides.map(|(role, words, confidence)| FoundArgument {
        role: role.into(),
        head: words.start,
        words,
        confidence,
    });
    FoundFrame {
        predicate,
        particles: Vec::new(),
        lemma: "act".into(),
        roleset: "act.01".into(),
        kind: kind(words[predicate]).unwrap_or(PredicateKind::Adjective),
        confidence: 0.5,
        arguments: arguments.collect(),
        explanation: None,
    }
}

impl Engine for Fake {
    fn analyse(&self, queries: &[Query]) -> Result<Vec<Analysis>> {
        self.queries.fetch_add(queries.len(), Ordering::Relaxed);
        let analyse = |&Query {
                           words, predicates, ..
                       }: &Query| {
            assert!(!words.contains(&"PANIC") && self.words_that_fit(words) == words.len());
            if words.contains(&"UNPLUG") {
                return Err(Error::Runtime("unplugged".into()));
            }
            let found = || {
                (0..words.len())
                    .filter(|&word| kind(words[word]).is_some())
                    .collect()
            };
            let predicates: Vec<usize> = predicates.map_or_else(found, <[_]>::to_vec);
            Ok(Analysis {
                tree: None,
                arcs: Vec::new(),
                frames: predicates
                    .into_iter()
                    .map(|word| frame(words, word))
                    .collect(),
            })
        };
        queries.iter().map(analyse).collect()
    }

    /// As if each byte were a subword, and there were 2,000 positions.
    fn words_that_fit(&self, words: &[&str]) -> usize {
        let totals = words.iter().scan(0, |total, word| {
            *total += word.len();
            Some(*total)
        });
        totals.take_while(|&total| total <= 2000).count().max(1)
    }

    fn batch_words(&self) -> usize {
        20
    }
}
