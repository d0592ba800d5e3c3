//! Distillation: a teacher model labels the predicates that a corpus leaves unmarked.

use rolecall_corpus::Sentence;

use super::dev::{analyse, corpus_frame};
use super::thread_pool;
use crate::engine::Engine;
use crate::{Decode, Result};

/// Longer sentences stay partly labelled.
const MOST_WORDS: usize = 128;

/// Adds model-labelled frames to the partly labelled sentences, whose own frames stay as they
/// are, and returns how many it added.
pub(crate) fn complete_frames(sentences: &mut [Sentence], engine: &dyn Engine) -> Result<usize> {
    let mut open: Vec<_> = (sentences.iter_mut())
        .filter(|sentence| {
            let words: Vec<_> = sentence.words.iter().map(String::as_str).collect();
            sentence.partial
                && (1..=MOST_WORDS).contains(&words.len())
                && engine.words_that_fit(&words) == words.len()
        })
        .collect();
    let views: Vec<&Sentence> = open.iter().map(|sentence| &**sentence).collect();
    let analyses =
        thread_pool(None)?.install(|| analyse(engine, &views, false, Decode::Marginal))?;

    let mut added = 0;
    for (sentence, analysis) in open.iter_mut().zip(analyses) {
        let is_marked = |word| {
            sentence.frames.iter().any(|frame| {
                frame.predicate == word
                    || frame
                        .spans
                        .iter()
                        .any(|span| span.is_predicate() && (span.start..span.end).contains(&word))
            })
        };
        let new: Vec<_> = analysis
            .frames
            .iter()
            .filter(|frame| !is_marked(frame.predicate))
            .map(corpus_frame)
            .collect();
        added += new.len();
        sentence.frames.extend(new);
        sentence.frames.sort_by_key(|frame| frame.predicate);
        sentence.partial = false;
    }
    Ok(added)
}
