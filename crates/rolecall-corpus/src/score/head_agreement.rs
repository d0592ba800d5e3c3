//! Whether arguments have the head words that Universal Propositions gives them.

use std::collections::HashMap;

use super::{Accuracy, Prediction};
use crate::conllu::Headed;
use crate::{Sentence, heads, penn};

/// Over correct spans of several words, where `reference` has the same sentence and marks the same
/// role inside the span. A span without a head of its own takes one from its sentence's tree.
pub fn head_agreement(
    gold: &[Sentence],
    prediction: &Prediction,
    reference: &[Headed],
) -> Accuracy {
    let by_words: HashMap<_, _> = reference
        .iter()
        .map(|headed| (spelling(&headed.sentence), headed))
        .collect();
    let mut agreement = Accuracy::default();
    let spans = prediction.judged_spans(gold);
    for spans in spans.chunk_by(|a, b| a.sentence == b.sentence) {
        let sentence = spans[0].sentence;
        let Some(headed) = by_words.get(&spelling(&gold[sentence])) else {
            continue;
        };
        let governors = heads::content_heads(&prediction.sentences[sentence]);
        for judged in spans.iter().filter(|judged| judged.correct) {
            let words = judged.span.start..judged.span.end;
            let frames = headed
                .frames
                .iter()
                .filter(|frame| frame.predicate == judged.predicate);
            let marked: Vec<usize> = frames
                .flat_map(|frame| &frame.arguments)
                .filter(|argument| {
                    argument.role == judged.span.role && words.contains(&argument.head)
                })
                .map(|argument| argument.head)
                .collect();
            let from_tree = || {
                Some(heads::span_head(
                    governors.as_ref()?,
                    words.start,
                    words.end,
                ))
            };
            if words.len() > 1
                && !marked.is_empty()
                && let Some(head) = judged.detail.head.or_else(from_tree)
            {
                agreement.add(marked.contains(&head));
            }
        }
    }
    agreement
}

fn spelling(sentence: &Sentence) -> Vec<String> {
    sentence
        .words
        .iter()
        .map(|word| penn::unescape(word).into_owned())
        .collect()
}
