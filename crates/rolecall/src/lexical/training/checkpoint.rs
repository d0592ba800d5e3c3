//! The state of a run, from which it continues exactly.

use std::path::{Path, PathBuf};

use rolecall_corpus::Sentence;
use rolecall_nn::Weights;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::learner::Learner;
use super::recipe::Recipe;
use super::teacher::Teacher;
use crate::store::container::{Container, ContainerWriter, hex};
use crate::store::{Card, lasting_name};
use crate::{Error, Result};

/// `MODEL.checkpoint`
pub(super) fn path_beside(model: &Path) -> PathBuf {
    let mut name = model.as_os_str().to_owned();
    name.push(".checkpoint");
    name.into()
}

/// Names the models that the run at `checkpoint` began with. An upgrade may since have given a
/// built-in name to a newer model, which the checkpoint would not fit.
pub(super) fn restore_names(checkpoint: &Path, recipe: &mut Recipe) -> Result<()> {
    let container = Container::open(checkpoint)?;
    let card: Card = container.json(Card::ENTRY)?;
    let saved: Recipe = toml::from_str(&card.recipe).map_err(|cause| container.damaged(cause))?;
    let teachers = recipe.teachers.models.iter_mut().zip(saved.teachers.models);
    let blended = recipe.blend.iter_mut().zip(saved.blend);
    let init = recipe.init.iter_mut().zip(saved.init);
    for (name, saved) in init.chain(blended).chain(teachers) {
        let saved = container.referent(saved);
        let is_of_line = saved.rsplit_once('-').is_some_and(|(line, _)| line == name);
        if is_of_line && lasting_name(name) != name {
            *name = saved;
        }
    }
    Ok(())
}

/// SHA-256 of sentences' words and frames.
#[derive(Default)]
pub(super) struct Fingerprint(Sha256);

impl Fingerprint {
    pub fn add(&mut self, sentence: &Sentence) {
        self.0.update(sentence.words.join(" "));
        for frame in &sentence.frames {
            (self.0).update(format!("\n{} {}", frame.predicate, frame.roleset));
            for span in &frame.spans {
                (self.0).update(format!(" {} {} {}", span.role, span.start, span.end));
            }
        }
    }

    pub fn finish(self) -> String {
        hex(&self.0.finalize())
    }
}

/// What must not change between a run and its continuation. Files may move.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Identity {
    recipe: Recipe,
    data: String,
    /// Formats 1 and 2 have neither this nor `start`.
    dev: Option<String>,
    /// The checksum of the model or the encoder that the run began with.
    start: Option<String>,
    /// Their checksums.
    #[serde(default)]
    teachers: Vec<String>,
}

impl Identity {
    pub fn new(
        recipe: &Recipe,
        data: Fingerprint,
        dev: Fingerprint,
        start: String,
        teachers: &[Teacher],
    ) -> Self {
        let mut recipe = Recipe {
            name: String::new(),
            encoder: None,
            init: None,
            blend: Vec::new(),
            dev: Vec::new(),
            frames: None,
            credits: Vec::new(),
            ..recipe.clone()
        };
        recipe.train.iter_mut().for_each(|it| it.path.clear());
        recipe.teachers.models.clear();
        Self {
            recipe,
            data: data.finish(),
            dev: Some(dev.finish()),
            start: Some(start),
            teachers: teachers.iter().map(|it| it.checksum.clone()).collect(),
        }
    }

    /// What `now` has changed.
    fn difference(&self, now: &Self) -> Option<&'static str> {
        let parts = [
            ("training data", self.data != now.data),
            ("dev data", self.dev.is_some() && self.dev != now.dev),
            (
                "model or encoder to start from",
                self.start.is_some() && self.start != now.start,
            ),
            ("teacher", self.teachers != now.teachers),
            ("recipe", self.recipe != now.recipe),
        ];
        parts.into_iter().find(|part| part.1).map(|part| part.0)
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Position {
    pub steps_done: usize,
    pub best_f1: f64,
    /// Whether nothing has yet beaten the model that the run began with.
    #[serde(default)]
    pub best_is_start: bool,
    /// Epochs in `Progress::mean`.
    pub averaged: usize,
}

#[derive(Default)]
pub(super) struct Progress {
    pub position: Position,
    /// The trained tensors at the best dev score; empty until one is known.
    pub best: Weights,
    /// Their mean over the last epochs.
    pub mean: Weights,
}

impl Progress {
    pub fn save(
        &self,
        path: &Path,
        identity: &Identity,
        card: &Card,
        learner: &mut Learner,
    ) -> Result<()> {
        let (trained, moments) = (learner.trained()?, learner.moments()?);
        let mut writer = ContainerWriter::default();
        writer.json(
            Card::ENTRY,
            &Card {
                kind: "checkpoint".to_owned(),
                ..card.clone()
            },
        )?;
        writer.json("identity", identity)?;
        writer.json("position", &self.position)?;
        writer.weights("trained.", &trained);
        writer.weights("moments.", &moments);
        writer.weights("best.", &self.best);
        writer.weights("mean.", &self.mean);
        writer.save(path)
    }

    /// Also puts the learner back in its state.
    pub fn load(path: &Path, identity: &Identity, learner: &mut Learner) -> Result<Self> {
        let container = Container::open(path)?;
        let saved: Identity = container.json("identity")?;
        if let Some(changed) = saved.difference(identity) {
            return Err(Error::Model(format!(
                "{}: the {changed} has changed since this checkpoint; restore it, or start afresh with --overwrite in place of --resume",
                path.display()
            )));
        }
        let damaged = |cause| container.damaged(cause);
        learner
            .set_trained(container.weights("trained.")?)
            .map_err(damaged)?;
        learner
            .set_moments(container.weights("moments.")?)
            .map_err(damaged)?;
        Ok(Self {
            position: container.json("position")?,
            best: container.weights("best.")?,
            mean: container.weights("mean.")?,
        })
    }

    pub fn add_to_mean(&mut self, weights: Weights) {
        self.position.averaged += 1;
        if self.mean.is_empty() {
            self.mean = weights;
            return;
        }
        let share = 1.0 / self.position.averaged as f32;
        for (mean, tensor) in self.mean.values_mut().zip(weights.values()) {
            mean.values
                .iter_mut()
                .zip(&tensor.values)
                .for_each(|(mean, value)| *mean += (value - *mean) * share);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parent(format: u8, saved: &str, given: &str) -> String {
        let mut card = Card::new("checkpoint");
        card.recipe =
            format!("init = {saved:?}\nblend = [{saved:?}]\nteachers.models = [{saved:?}]");
        let mut writer = ContainerWriter::default();
        writer.json(Card::ENTRY, &card).unwrap();
        let mut bytes = writer.finish().unwrap();
        let checksum = <sha2::Sha256 as sha2::Digest>::digest(&bytes[48..]);
        bytes[16..48].copy_from_slice(&checksum);
        bytes[8] = format;
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let mut recipe = Recipe::default();
        (recipe.init, recipe.teachers.models) = (Some(given.into()), vec![given.into()]);
        recipe.blend = vec![given.into()];
        restore_names(file.path(), &mut recipe).unwrap();
        assert_eq!(recipe.init.as_ref(), recipe.blend.first());
        assert_eq!(recipe.init.as_ref(), recipe.teachers.models.first());
        recipe.init.unwrap()
    }

    #[test]
    fn a_run_goes_on_from_the_built_in_model_that_it_began_with() {
        assert_eq!(parent(1, "embedded", "embedded"), "embedded-1");
        assert_eq!(parent(2, "embedded-2", "embedded"), "embedded-2");
        assert_eq!(parent(2, "old/a.rolecall", "a.rolecall"), "a.rolecall");
    }
}
