//! From corpus files to examples, with an account of all that cannot be used.

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use rolecall_corpus::Sentence;

use super::augment::augment;
use super::example::Example;
use super::learner::Learner;
use super::recipe::Recipe;
use super::schedule::{AUGMENT, READINGS, random};
use super::spool::{Entry, Spool};
use super::teacher::Teacher;
use crate::encoder::subwords::{Encoded, Subwords};
use crate::read::corpus::for_each_sentence;
use crate::{Error, Result};

pub(super) fn read(path: &Path, mut visit: impl FnMut(Sentence) -> Result<()>) -> Result<()> {
    let mut has_frames = false;
    for_each_sentence(path, |sentence| {
        has_frames |= !sentence.frames.is_empty();
        visit(sentence)
    })?;
    has_frames.then_some(()).ok_or_else(|| {
        let path = path.display();
        Error::Input(format!(
            "{path}: no sentence has a frame; give a labelled corpus"
        ))
    })
}

pub(super) struct TrainingData {
    pub spool: Spool,
    pub subwords: Subwords,
    pub teachers: Vec<Teacher>,
}

impl TrainingData {
    /// The sentence's example, or why it has none. `reject` hears why a frame is left out.
    fn example(
        &self,
        recipe: &Recipe,
        learner: &Learner,
        sentence: &Sentence,
        reject: impl FnMut(&'static str),
    ) -> std::result::Result<Example, &'static str> {
        if sentence.words.is_empty() {
            return Err("it has no words");
        } else if sentence.words.len() > recipe.optimizer.max_words {
            return Err("it is longer than max_words");
        }
        let mut encoded = Encoded::default();
        self.subwords.encode(&sentence.words, &mut encoded);
        if encoded.firsts.len() < sentence.words.len() {
            return Err("it is longer than the encoder's positions");
        }
        let (labels, guide) = (&learner.heads.labels, recipe.loss.guide_heads);
        let mut example = Example::new(sentence, encoded, labels, guide, reject);
        let task = learner.objective.syntax.as_ref();
        example.syntax = task.and_then(|task| task.targets(sentence));
        if sentence.partial && example.frames.is_empty() && example.syntax.is_none() {
            return Err("it is partly labelled and has no usable frame");
        }
        Ok(example)
    }

    /// Drops the entries of a corpus that make no example. Returns lines that say what was used
    /// and what was not.
    pub fn keep_usable(
        &mut self,
        recipe: &Recipe,
        learner: &Learner,
        entries: &mut Vec<Entry>,
    ) -> Result<Vec<String>> {
        // By what was left out and why: how many, and the line of the first.
        let mut rejected: BTreeMap<(&str, &str), (usize, usize)> = BTreeMap::new();
        let (total, mut frames) = (entries.len(), 0);
        for entry in std::mem::take(entries) {
            let sentence = self.spool.get(&entry)?;
            let mut reject = |what, reason| {
                let first = (0, sentence.line);
                rejected.entry((what, reason)).or_insert(first).0 += 1;
            };
            match self.example(recipe, learner, &sentence, |it| reject("frame", it)) {
                Ok(example) => {
                    frames += example.frames.len();
                    entries.push(entry);
                }
                Err(reason) => reject("sentence", reason),
            }
        }
        let used = entries.len();
        let mut notes = vec![format!(
            "using {used} of {total} sentences, with {frames} frames"
        )];
        notes.extend(rejected.into_iter().map(|((what, reason), (count, line))| {
            let plural = if count == 1 { "" } else { "s" };
            format!("left out {count} {what}{plural}, the first at line {line}: {reason}")
        }));
        Ok(notes)
    }

    /// The examples of one step out of `steps`.
    pub fn examples(
        &mut self,
        recipe: &Recipe,
        learner: &Learner,
        batch: &[&Entry],
        step: usize,
        steps: usize,
    ) -> Result<Vec<Example>> {
        let (taught, untaught): (Vec<_>, Vec<_>) = batch.iter().partition(|entry| entry.taught);
        let rewriting = &mut random(recipe.seed, AUGMENT, step);
        let (sentences, mut examples) = self.augmented(recipe, learner, &taught, rewriting)?;
        let (_, untaught) = self.augmented(recipe, learner, &untaught, rewriting)?;

        let mut lessons: Vec<_> = sentences.iter().map(|_| Vec::new()).collect();
        let random = &mut random(recipe.seed, READINGS, step);
        let strength = recipe.teachers.strength(step as f32 / steps as f32);
        for teacher in self.teachers.iter().filter(|_| strength > 0.0) {
            let taught = teacher.teach(&sentences, random)?;
            (lessons.iter_mut().zip(taught)).for_each(|(all, lesson)| all.push(lesson));
        }
        for ((example, sentence), lessons) in examples.iter_mut().zip(&sentences).zip(lessons) {
            example.soften(
                sentence,
                lessons,
                &learner.heads.labels,
                &recipe.teachers,
                strength,
            );
        }
        examples.extend(untaught);
        Ok(examples)
    }

    /// The sentences as the step reads them, and their examples.
    fn augmented(
        &mut self,
        recipe: &Recipe,
        learner: &Learner,
        entries: &[&Entry],
        random: &mut Rng,
    ) -> Result<(Vec<Sentence>, Vec<Example>)> {
        let clean = entries.iter().map(|entry| self.spool.get(entry));
        let clean = clean.collect::<Result<Vec<_>>>()?;
        let convert = |it: &Sentence| self.example(recipe, learner, it, |_| ());
        let rewritten = augment(clean.clone(), &recipe.augment, random);
        Ok(match rewritten.iter().map(convert).collect() {
            Ok(examples) => (rewritten, examples),
            // Rewriting may make a sentence too long for the encoder; then the step does without it.
            Err(_) => {
                let examples = clean.iter().flat_map(convert).collect();
                (clean, examples)
            }
        })
    }
}
