//! Runs the engine over the sentences of many records, in packed batches.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::PoisonError;

use rayon::prelude::*;
use rolecall_corpus::tree::Tree;

use super::cache::Key;
use super::{Input, Options, Shared, pieces, trees};
use crate::engine::{Analysis, Query};
use crate::input::prepare;
use crate::input::stored::{is_stored, restore};
use crate::record::{Arcs, Trees};
use crate::{EngineKind, Error, Frame, Problem, Record, Result, Sentence};

/// A smaller batch spends its time on reading weights, so another thread would not help.
const MIN_BATCH_WORDS: usize = 48;

/// For each thread. Answers become frames after each round, so a long record never holds both.
const BATCHES_PER_ROUND: usize = 64;

/// A sentence, or a part of a long one.
pub(super) struct Piece {
    record: usize,
    sentence: usize,
    pub tokens: Range<usize>,
    /// Counted within the piece.
    predicates: Option<Vec<usize>>,
    tree: Option<Tree>,
}

pub(super) type Answer = std::result::Result<Analysis, Problem>;

/// Labels on the current pool, and spreads the work evenly if `idle_threads` wait for it.
pub(super) fn label(
    shared: &Shared,
    inputs: Vec<Input>,
    options: &Options,
    idle_threads: usize,
) -> Result<Vec<Record>> {
    check_engine(shared, options)?;
    let share = inputs.len().div_ceil(idle_threads).max(1);
    let numbered = inputs.into_par_iter().enumerate().with_min_len(share);
    let prepared: Vec<_> = numbered
        .map(|(index, input)| plan(shared, index, input, options))
        .collect();
    let (mut records, mut pieces, mut given) = (Vec::new(), Vec::new(), Vec::new());
    for (record, its_pieces, predicates) in prepared {
        records.push(record);
        pieces.extend(its_pieces);
        given.push(predicates);
    }

    let batches = pack(&pieces, shared.engine.batch_words(), idle_threads);
    for round in batches.chunks(BATCHES_PER_ROUND * rayon::current_num_threads()) {
        let answers = round.par_iter().with_max_len(1);
        let answers = answers.map(|batch| answer(shared, &records, batch, options));
        let answers: Vec<Vec<Answer>> = answers.collect::<Result<_>>()?;
        let pieces = round.iter().copied().flatten();
        place(
            &mut records,
            pieces.zip(answers.into_iter().flatten()),
            options,
        );
    }
    finish(shared, &mut records, given);
    Ok(records)
}

pub(super) fn check_engine(shared: &Shared, options: &Options) -> Result<()> {
    if options.explain && shared.engine.kind() != EngineKind::Constituent {
        return Err(Error::Options(
            "only the constituent engine explains its choices".into(),
        ));
    }
    Ok(())
}

/// Puts the engine's answers in their records.
pub(super) fn place<'a>(
    records: &mut [Record],
    answers: impl Iterator<Item = (&'a Piece, Answer)>,
    options: &Options,
) {
    for (piece, answer) in answers {
        match (&mut records[piece.record].outcome, answer) {
            (Ok(document), Ok(analysis)) => {
                add_frames(
                    &mut document.sentences[piece.sentence],
                    piece,
                    analysis,
                    options,
                );
            }
            (outcome, Err(problem)) => *outcome = Err(problem),
            (Err(_), Ok(_)) => {}
        }
    }
}

/// Orders and describes the frames, once all are placed.
pub(super) fn finish(shared: &Shared, records: &mut [Record], given: Vec<Option<Vec<usize>>>) {
    for (record, given) in records.iter_mut().zip(given) {
        restore_order(record, given.unwrap_or_default());
        if let (Some(glossary), Ok(document)) = (&shared.glossary, &mut record.outcome) {
            let frames = document.sentences.iter_mut().flat_map(|s| &mut s.frames);
            frames.for_each(|frame| glossary.describe(frame));
        }
    }
}

/// An input's record without frames, its pieces, and its given predicates.
pub(super) fn plan(
    shared: &Shared,
    index: usize,
    input: Input,
    options: &Options,
) -> (Record, Vec<Piece>, Option<Vec<usize>>) {
    if is_stored(&input) == Some(true) {
        return (restore(input, options), Vec::new(), None);
    }
    let (mut record, given) = prepare::record(input, options);
    let mut sorted = given.clone();
    sorted
        .iter_mut()
        .for_each(|predicates| predicates.sort_unstable());
    let mut pieces = Vec::new();
    let wants_trees = shared.engine.kind() == EngineKind::Constituent;
    let mut tree = wants_trees.then(|| trees::given(&mut record)).flatten();
    if let Ok(document) = &mut record.outcome {
        for number in 0..document.sentences.len() {
            let sentence = &document.sentences[number];
            let ranges = pieces::cut(sentence.tokens(), options.max_words, &*shared.engine);
            let (start, words, count) = (
                sentence.chars().start,
                sentence.tokens().len(),
                ranges.len(),
            );
            if count > 1 {
                document.warn_at(number, "long_sentence", || {
                    format!(
                        "the sentence at offset {start} is too long to label whole, so its {words} \
                         words were labelled in {count} pieces; no argument crosses a cut"
                    )
                });
            }
            for tokens in ranges {
                let predicates = sorted.as_deref().map(|sorted| within(sorted, &tokens));
                // Without predicates there is still a tree to make.
                if wants_trees
                    || predicates
                        .as_ref()
                        .is_none_or(|predicates| !predicates.is_empty())
                {
                    pieces.push(Piece {
                        record: index,
                        sentence: number,
                        tree: if count > 1 {
                            tree.as_ref().and_then(|tree| trees::slice(tree, &tokens))
                        } else {
                            tree.take()
                        },
                        tokens,
                        predicates,
                    });
                }
            }
        }
    }
    (record, pieces, given)
}

fn within(sorted: &[usize], tokens: &Range<usize>) -> Vec<usize> {
    let before = |token: usize| sorted.partition_point(|&predicate| predicate < token);
    let inside = &sorted[before(tokens.start)..before(tokens.end)];
    inside
        .iter()
        .map(|predicate| predicate - tokens.start)
        .collect()
}

/// Runs of pieces of about equal size, near `batch_words`.
fn pack(pieces: &[Piece], batch_words: usize, idle_threads: usize) -> Vec<&[Piece]> {
    let total: usize = pieces.iter().map(|piece| piece.tokens.len()).sum();
    let full = ((total + batch_words / 2) / batch_words).max(1);
    let count = full
        .next_multiple_of(idle_threads)
        .min(full.max(total / MIN_BATCH_WORDS));
    let size = total.div_ceil(count);
    let (mut batches, mut start, mut words) = (Vec::with_capacity(count), 0, 0);
    for (index, piece) in pieces.iter().enumerate() {
        words += piece.tokens.len();
        if words >= size * (batches.len() + 1) || index + 1 == pieces.len() {
            batches.push(&pieces[start..=index]);
            start = index + 1;
        }
    }
    batches
}

fn answer(
    shared: &Shared,
    records: &[Record],
    batch: &[Piece],
    options: &Options,
) -> Result<Vec<Answer>> {
    options.stop.check()?;
    let batch = batch.iter().map(|piece| (records, piece, options));
    answer_each(shared, &Vec::from_iter(batch))
}

/// The pieces may be of different calls, so each comes with its call's records and options.
pub(super) fn answer_each(
    shared: &Shared,
    batch: &[(&[Record], &Piece, &Options)],
) -> Result<Vec<Answer>> {
    let words = batch.iter().map(|&(records, piece, _)| {
        let tokens = records[piece.record].sentences()[piece.sentence].tokens();
        pieces::words(&tokens[piece.tokens.clone()])
    });
    let words: Vec<Vec<&str>> = words.collect();
    let queries = batch
        .iter()
        .zip(&words)
        .map(|(&(records, piece, options), words)| Query {
            words,
            predicates: piece.predicates.as_deref(),
            decode: options.decode,
            tree: piece.tree.as_ref(),
            explain: options.explain,
            arcs: wants_arcs(&records[piece.record], piece),
        });
    let queries: Vec<Query> = queries.collect();
    if shared.cached {
        analyse_cached(shared, &queries)
    } else {
        analyse(shared, &queries)
    }
}

fn wants_arcs(record: &Record, piece: &Piece) -> bool {
    let trees = record.header.trees;
    trees == Trees::Wanted && trees.cover(&record.sentences()[piece.sentence])
}

fn analyse_cached(shared: &Shared, queries: &[Query]) -> Result<Vec<Answer>> {
    let cache = || {
        shared
            .workers
            .cache()
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    };
    let keys: Vec<Key> = queries.iter().map(Key::of).collect();
    let mut answers: Vec<Option<Answer>> = {
        let mut cache = cache();
        keys.iter().map(|key| cache.get(key).map(Ok)).collect()
    };
    let unknown = queries
        .iter()
        .zip(&answers)
        .filter(|(_, answer)| answer.is_none());
    let unknown: Vec<Query> = unknown.map(|(query, _)| *query).collect();
    let fresh = analyse(shared, &unknown)?;
    let mut cache = cache();
    let gaps = answers
        .iter_mut()
        .zip(keys)
        .filter(|(answer, _)| answer.is_none());
    for ((gap, key), answer) in gaps.zip(fresh) {
        if let Ok(analysis) = &answer {
            cache.insert(key, analysis.clone());
        }
        *gap = Some(answer);
    }
    Ok(answers.into_iter().flatten().collect())
}

/// If the engine fails, tries each sentence alone, so that one odd sentence costs one record
/// rather than the run. A failed engine would fail them all, so that ends the call.
fn analyse(shared: &Shared, queries: &[Query]) -> Result<Vec<Answer>> {
    if queries.is_empty() {
        return Ok(Vec::new());
    }
    let cause = match catch_unwind(AssertUnwindSafe(|| shared.engine.analyse(queries))) {
        Ok(Ok(analyses)) => return Ok(analyses.into_iter().map(Ok).collect()),
        Ok(Err(error @ (Error::Runtime(_) | Error::Options(_) | Error::Model(_)))) => {
            return Err(error);
        }
        Ok(Err(error)) => error.to_string(),
        Err(_) => "this is a bug in rolecall".into(),
    };
    if let [_] = queries {
        let message = format!("the model failed on a sentence: {cause}");
        return Ok(vec![Err(Problem::new("model_failed", message))]);
    }
    let answers = queries
        .chunks(1)
        .map(|query| Ok(analyse(shared, query)?.remove(0)));
    answers.collect()
}

fn add_frames(sentence: &mut Sentence, piece: &Piece, analysis: Analysis, options: &Options) {
    if let Some(tree) = &analysis.tree {
        trees::append(&mut sentence.parse, tree);
    }
    if sentence.frames.is_empty() {
        sentence.frames.reserve_exact(analysis.frames.len());
    }
    let (first, mut trees) = (piece.tokens.start, analysis.arcs.into_iter());
    for found in analysis.frames {
        let governors = trees.next();
        if piece.predicates.is_some() || options.predicates.include(found.kind) {
            let mut frame = Frame::locate(found, &sentence.tokens, piece.tokens.start);
            frame.arcs = governors.map(|governors| Box::new(Arcs { first, governors }));
            frame.drop_arguments_below(options.min_confidence);
            sentence.frames.push(frame);
        }
    }
}

/// Puts frames, which are in the order of the text, in the order of their given predicates.
fn restore_order(record: &mut Record, given: Vec<usize>) {
    if !given.is_sorted()
        && let Ok(document) = &mut record.outcome
    {
        let rank: std::collections::HashMap<usize, usize> = given.into_iter().zip(0..).collect();
        document.sentences[0]
            .frames
            .sort_by_key(|frame| rank.get(&frame.token()).copied());
    }
}
