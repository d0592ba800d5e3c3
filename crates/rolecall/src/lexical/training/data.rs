//! From corpus files to examples, with an account of all that cannot be used.

use std::collections::BTreeMap;
use std::path::Path;

use rolecall_corpus::Sentence;
use rolecall_corpus::frames::{Inventory, PartOfSpeech};

use super::example::{Example, word_class};
use super::recipe::{Corpus, Recipe};
use super::syntax::SyntaxTask;
use crate::encoder::subwords::{Encoded, Subwords};
use crate::lexical::heads::Labels;
use crate::senses::SensesBuilder;
use crate::{Error, PredicateKind, Result};

pub(super) fn read(path: &Path) -> Result<Vec<Sentence>> {
    let sentences = crate::read::corpus::read_corpus(path)?;
    if sentences.iter().all(|sentence| sentence.frames.is_empty()) {
        return Err(Error::Input(format!(
            "{}: no sentence has a frame; give a labelled corpus",
            path.display()
        )));
    }
    Ok(sentences)
}

pub(super) fn read_training(corpus: &Corpus) -> Result<Vec<Sentence>> {
    let mut sentences = read(&corpus.path)?;
    sentences
        .iter_mut()
        .for_each(|sentence| sentence.partial |= corpus.partial);
    Ok(sentences)
}

/// Adds the roles and rolesets that `labels` lacks, after those that it has.
pub(super) fn extend_labels<'a>(
    labels: &mut Labels,
    inventory: Option<&Inventory>,
    sentences: impl Iterator<Item = &'a Sentence>,
) {
    let mut senses = SensesBuilder::new(std::mem::take(&mut labels.senses));
    for roleset in inventory.into_iter().flat_map(Inventory::rolesets) {
        for alias in &roleset.aliases {
            let kind = match alias.part_of_speech {
                PartOfSpeech::Verb => PredicateKind::Verb,
                PartOfSpeech::Noun => PredicateKind::Noun,
                PartOfSpeech::Adjective => PredicateKind::Adjective,
                _ => continue,
            };
            senses.add_alias(&roleset.id, &alias.text, Some(kind));
        }
        senses.define_roles(&roleset.id, roleset.roles.iter().map(|role| &*role.label));
    }
    for sentence in sentences {
        for frame in &sentence.frames {
            for span in &frame.spans {
                if !span.is_predicate() && !labels.roles.contains(&span.role) {
                    labels.roles.push(span.role.clone());
                }
            }
            if !frame.roleset.is_empty() && frame.predicate < sentence.words.len() {
                senses.add_example(
                    &sentence.words,
                    frame.predicate,
                    &frame.roleset,
                    word_class(sentence, frame),
                );
                senses.widen_roles(&frame.roleset, frame.spans.iter().map(|span| &*span.role));
            }
        }
    }
    labels.senses = senses.finish();
}

pub(super) struct ExampleMaker<'a> {
    pub recipe: &'a Recipe,
    pub subwords: &'a Subwords,
    pub labels: &'a Labels,
    pub syntax: Option<&'a SyntaxTask>,
}

impl ExampleMaker<'_> {
    /// A corpus's examples, and lines that say what was used and what was not.
    pub fn convert(&self, path: &Path, sentences: &[Sentence]) -> (Vec<Example>, Vec<String>) {
        // By what was left out and why: how many, and the line of the first.
        let mut rejected: BTreeMap<(&str, &str), (usize, usize)> = BTreeMap::new();
        let mut examples = Vec::new();
        for sentence in sentences {
            let mut reject = |what, reason| {
                rejected
                    .entry((what, reason))
                    .or_insert((0, sentence.line))
                    .0 += 1
            };
            let mut encoded = Encoded::default();
            self.subwords.encode(&sentence.words, &mut encoded);
            if sentence.words.is_empty() {
                reject("sentence", "it has no words");
            } else if sentence.words.len() > self.recipe.optimizer.max_words {
                reject("sentence", "it is longer than max_words");
            } else if encoded.firsts.len() < sentence.words.len() {
                reject("sentence", "it is longer than the encoder's positions");
            } else {
                let guide = self.recipe.loss.guide_heads;
                let mut example = Example::new(sentence, encoded, self.labels, guide, |reason| {
                    reject("frame", reason)
                });
                example.syntax = self.syntax.and_then(|task| task.targets(sentence));
                if sentence.partial && example.frames.is_empty() && example.syntax.is_none() {
                    reject("sentence", "it is partly labelled and has no usable frame");
                } else {
                    examples.push(example);
                }
            }
        }
        let frames: usize = examples.iter().map(|example| example.frames.len()).sum();
        let path = path.display();
        let mut notes = vec![format!(
            "{path}: using {} of {} sentences, with {frames} frames",
            examples.len(),
            sentences.len()
        )];
        notes.extend(rejected.into_iter().map(|((what, reason), (count, line))| {
            let plural = if count == 1 { "" } else { "s" };
            format!("{path}: left out {count} {what}{plural}, the first at line {line}: {reason}")
        }));
        (examples, notes)
    }
}
