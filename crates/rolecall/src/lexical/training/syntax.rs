//! Syntax as an extra task: tags, opening brackets, governors and constituents. Its towers
//! shape the encoder in training and stay out of the model file.

use std::collections::BTreeMap;

use rolecall_corpus::Sentence;
use rolecall_corpus::heads::governors;
use rolecall_corpus::tree::Tree;

use crate::lexical::architecture::{Layout, RowGradients, Rows, Slot};
use crate::lexical::skeleton::{biaffine, biaffine_backward};
use crate::vector::{add_scaled, cross_entropy, logistic_loss};

/// Classes of tag, and of opening brackets; the last takes all rare ones.
const CLASSES: usize = 64;
const BIAFFINE: usize = 64;

pub(super) struct SyntaxTargets {
    /// For each word, the classes of its tag and of the brackets that open at it.
    classes: Vec<[usize; 2]>,
    /// The root governs itself.
    governors: Vec<usize>,
    /// `[i][j]`: whether words `i..=j` are a phrase.
    constituents: Vec<bool>,
}

fn names(sentence: &Sentence) -> impl Iterator<Item = [&str; 2]> {
    let pairs = sentence.tags.iter().zip(&sentence.parse_bits);
    pairs.map(|(tag, bit)| [tag, bit.split('*').next().unwrap_or_default()])
}

/// How often each tag and each opening was seen.
#[derive(Default)]
pub(super) struct SyntaxCounts([BTreeMap<String, usize>; 2]);

impl SyntaxCounts {
    pub fn add(&mut self, sentence: &Sentence) {
        for word in names(sentence) {
            for (counts, name) in self.0.iter_mut().zip(word) {
                *counts.entry(name.to_owned()).or_default() += 1;
            }
        }
    }
}

pub(super) struct SyntaxTask {
    weight: f32,
    /// The most frequent tags and openings.
    vocabularies: [Vec<String>; 2],
    classes: [Slot; 2],
    /// Dependent and governor.
    arc: [Slot; 2],
    span: [Slot; 2],
}

impl SyntaxTask {
    /// Appends the task's towers to `layout`.
    pub fn new(weight: f32, layout: &mut Layout, SyntaxCounts(counts): SyntaxCounts) -> Self {
        let vocabularies = counts.map(|counts| {
            let mut ranked: Vec<_> = counts.into_iter().collect();
            ranked.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            ranked
                .into_iter()
                .take(CLASSES - 1)
                .map(|(name, _)| name)
                .collect()
        });
        let hidden = layout.towers[0].hidden;
        let [opening, dependent, left] = layout.add_tower(hidden, [CLASSES, BIAFFINE, BIAFFINE]);
        let [tag, governor, right] = layout.add_tower(hidden, [CLASSES, BIAFFINE, BIAFFINE]);
        Self {
            weight,
            vocabularies,
            classes: [tag, opening],
            arc: [dependent, governor],
            span: [left, right],
        }
    }

    /// `None` for a sentence without a sound tree.
    pub fn targets(&self, sentence: &Sentence) -> Option<SyntaxTargets> {
        let tree = Tree::from_sentence(sentence).ok()?;
        let n = sentence.words.len();
        let mut constituents = vec![false; n * n];
        for node in tree.nodes().iter().filter(|node| !node.is_leaf()) {
            constituents[node.start * n + node.end - 1] = true;
        }
        let class = |kind: usize, name| {
            self.vocabularies[kind]
                .iter()
                .position(|known| known == name)
                .unwrap_or(CLASSES - 1)
        };
        Some(SyntaxTargets {
            classes: names(sentence)
                .map(|[tag, opening]| [class(0, tag), class(1, opening)])
                .collect(),
            governors: governors(&tree)
                .iter()
                .enumerate()
                .map(|(word, governor)| governor.unwrap_or(word))
                .collect(),
            constituents,
        })
    }

    /// Returns the weighted loss, and adds its gradient to `out`.
    pub fn loss(
        &self,
        rows: Rows,
        targets: &SyntaxTargets,
        scores: &mut Vec<f32>,
        out: &mut RowGradients,
    ) -> f32 {
        let n = rows.len();
        let mut loss = 0.0;
        for (word, classes) in targets.classes.iter().enumerate() {
            for (&slot, &class) in self.classes.iter().zip(classes) {
                scores.clear();
                scores.extend_from_slice(rows.get(word, slot));
                loss += cross_entropy(scores, class);
                add_scaled(out.get(word, slot), self.weight, scores);
            }
        }

        biaffine(rows, self.arc, scores);
        for (logits, &governor) in scores.chunks_exact_mut(n).zip(&targets.governors) {
            loss += cross_entropy(logits, governor);
        }
        scores
            .iter_mut()
            .for_each(|gradient| *gradient *= self.weight);
        biaffine_backward(rows, self.arc, scores, out);

        biaffine(rows, self.span, scores);
        for (at, (score, &gold)) in scores.iter_mut().zip(&targets.constituents).enumerate() {
            // Few spans are phrases; the offset starts the classifier near that.
            let (span_loss, gradient) = if at / n <= at % n {
                logistic_loss(*score - 3.0, gold)
            } else {
                (0.0, 0.0)
            };
            loss += span_loss;
            *score = gradient * self.weight;
        }
        biaffine_backward(rows, self.span, scores, out);
        loss * self.weight
    }
}
