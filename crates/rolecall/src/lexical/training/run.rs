//! A training run from recipe to model file.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::checkpoint::{Identity, Progress};
use super::data::TrainingData;
use super::dev::{DevSet, calibrate};
use super::learner::{Learner, take_head_weights};
use super::schedule::Schedule;
use super::spool::Entry;
use super::{Event, Job, Observer, Recipe, note, thread_pool};
use crate::encoder::file::NETWORK;
use crate::lexical::LexicalEngine;
use crate::lexical::file::LexicalModel;
use crate::store::Card;
use crate::store::container::{Container, ContainerWriter};
use crate::{Error, Result};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(300);
/// An epoch's end is saved too, unless saving would then take over a tenth of the time.
const WORK_PER_SAVE: u32 = 10;

/// Trains a model and returns its card, or `None` if the observer ended the run.
pub fn train(recipe: &Recipe, job: &Job, observer: Observer) -> Result<Option<Card>> {
    recipe.check()?;
    job.check()?;
    thread_pool(job.threads)?.install(|| {
        let (mut run, entries) = Run::prepare(recipe.clone(), job, observer)?;
        if run.learn(&entries)? {
            run.finish().map(Some)
        } else {
            Ok(None)
        }
    })
}

pub(super) struct Run<'a> {
    pub recipe: Recipe,
    pub job: &'a Job,
    pub observer: Observer<'a>,
    pub model: LexicalModel,
    pub card: Card,
    pub learner: Learner,
    pub data: TrainingData,
    pub dev: Vec<DevSet>,
    pub identity: Identity,
    pub checkpoint: PathBuf,
    pub progress: Progress,
    /// The starting model, in case it stays the best.
    pub parent: Option<Container>,
}

/// Whether `path` has anything but the model of an unfinished run, which has no scores yet.
fn holds_finished_work(path: &Path) -> bool {
    let card = Container::open(path).and_then(|file| file.json::<Card>(Card::ENTRY));
    path.exists() && !card.is_ok_and(|card| card.kind == "lexical" && card.scores.is_empty())
}

impl Run<'_> {
    /// Returns whether the run reached its last step.
    fn learn(&mut self, entries: &[Vec<Entry>]) -> Result<bool> {
        let recipe = self.recipe.clone();
        if !recipe.takes_steps() {
            self.progress.best = self.learner.trained()?;
            return Ok(true);
        }
        let schedule = Schedule::new(&recipe, entries);
        let (total, epochs) = (schedule.steps(), schedule.epoch_ends.len());
        if total == 0 {
            return Err(Error::Input(
                "no training sentence can be used; check the corpora and their weights".to_owned(),
            ));
        }
        if recipe.init.is_some() && self.progress.position.steps_done == 0 {
            let f1 = self.dev[0]
                .score_learner(&mut self.learner, true)?
                .overall
                .f1();
            note(self.observer, format!("before training: dev F1 {f1:.2}"));
            self.keep_as_best(f1, true)?;
        }
        let (mut saved_at, mut save_time) = (Instant::now(), Duration::ZERO);
        let mut first = 0;
        for (epoch, &end) in schedule.epoch_ends.iter().enumerate() {
            let batches = schedule.batches(epoch);
            for step in self.progress.position.steps_done.max(first)..end {
                let batch = (self.data).examples(
                    &recipe,
                    &self.learner,
                    &batches[step - first],
                    step,
                    total,
                )?;
                let loss = self.learner.step(&batch, step, schedule.rate_share(step))?;
                let done = step + 1;
                self.progress.position.steps_done = done;
                let subwords = batch.iter().map(|example| example.encoded.ids.len()).sum();
                let stop = (self.observer)(Event::Step {
                    done,
                    total,
                    epoch: epoch + 1,
                    subwords,
                    loss,
                })
                .is_break();
                if done == end {
                    self.judge(&format!("epoch {} of {epochs}", epoch + 1))?;
                    if epochs - epoch <= recipe.optimizer.average_last {
                        self.progress.add_to_mean(self.learner.trained()?);
                    }
                }
                let interval = if done == end {
                    CHECKPOINT_INTERVAL.min(save_time * WORK_PER_SAVE)
                } else {
                    CHECKPOINT_INTERVAL
                };
                if stop || (done < total && saved_at.elapsed() >= interval) {
                    let started = Instant::now();
                    self.save_checkpoint()?;
                    (saved_at, save_time) = (Instant::now(), started.elapsed());
                }
                if stop {
                    return Ok(false);
                }
            }
            first = end;
        }
        Ok(true)
    }

    /// Scores the learner on dev data, and keeps its weights if none were better.
    fn judge(&mut self, title: &str) -> Result<()> {
        let scores = self
            .dev
            .iter()
            .map(|set| set.score_learner(&mut self.learner, true))
            .collect::<Result<Vec<_>>>()?;
        let f1 = scores[0].overall.f1();
        let mut line = format!(
            "{title}: dev F1 {f1:.2}, rolesets {:.2}",
            scores[0].roleset_accuracy()
        );
        for (set, scores) in self.dev.iter().zip(&scores).skip(1) {
            line += &format!("; {} F1 {:.2}", set.name, scores.overall.f1());
        }
        if f1 >= self.progress.position.best_f1 {
            self.keep_as_best(f1, false)?;
            line += " (best)";
        }
        note(self.observer, line);
        Ok(())
    }

    fn keep_as_best(&mut self, f1: f64, is_start: bool) -> Result<()> {
        self.progress.position.best_f1 = f1;
        self.progress.position.best_is_start = is_start;
        self.progress.best = self.learner.trained()?;
        Ok(())
    }

    /// The best model so far goes with it, so that a killed run leaves something to use, unless
    /// that would replace a finished one.
    fn save_checkpoint(&mut self) -> Result<()> {
        self.progress.save(
            &self.checkpoint,
            &self.identity,
            &self.card,
            &mut self.learner,
        )?;
        if self.progress.best.is_empty()
            || self.progress.position.best_is_start
            || holds_finished_work(&self.job.output)
        {
            Ok(())
        } else {
            self.best_model()?.save(&self.job.output)
        }
    }

    fn best_model(&mut self) -> Result<ContainerWriter<'static>> {
        let mut weights = self.progress.best.clone();
        take_head_weights(&mut weights, &mut self.model.heads)?;
        self.model.write(&weights, &self.card)
    }

    /// Calibrates and quantises the best weights, and puts their dev scores on the card.
    fn finish(mut self) -> Result<Card> {
        if self.progress.position.averaged > 1 {
            self.learner
                .set_trained(std::mem::take(&mut self.progress.mean))?;
            self.judge(&format!(
                "mean of the last {} epochs",
                self.progress.position.averaged
            ))?;
        }
        if self.progress.position.best_is_start {
            note(
                self.observer,
                "warning: no epoch beat the starting model on the dev data, so the new model has \
                 its weights; try lower rates, or more data",
            );
        }
        self.learner.set_trained(self.progress.best.clone())?;
        if self.recipe.calibrate && !calibrate(&mut self.learner, &self.dev)? {
            note(
                self.observer,
                "too little dev data to fit the confidences; they stay as they were",
            );
        }
        self.model.heads.calibration = self.learner.heads.calibration;

        let mut writer = self.best_model()?;
        if let Some(parent) = &self.parent
            && self.progress.position.best_is_start
        {
            // Dithering and rounding anew would not give its very weights.
            writer.copy(parent, NETWORK);
        }
        let quantised = Container::parse(
            &self.job.output.display().to_string(),
            writer.finish()?.into(),
        )?;
        let engine = LexicalEngine::load(&quantised, &|_, _| ())?;
        for set in &self.dev {
            let mut add = |measure: &str, value: f64| {
                self.card.scores.push((
                    format!("{}: {measure}", set.name),
                    (value * 100.0).round() / 100.0,
                ));
            };
            let given = set.score_engine(&engine, true)?;
            add("F1, predicates given", given.overall.f1());
            add(
                "F1, predicates given, before quantisation",
                set.score_learner(&mut self.learner, true)?.overall.f1(),
            );
            if set.is_complete() {
                add(
                    "F1, end to end",
                    set.score_engine(&engine, false)?.overall.f1(),
                );
            }
            add("roleset accuracy", given.roleset_accuracy());
        }
        writer.json(Card::ENTRY, &self.card)?;
        writer.save(&self.job.output)?;
        if self.checkpoint.exists() {
            std::fs::remove_file(&self.checkpoint).map_err(Error::io(&self.checkpoint))?;
        }
        Ok(self.card)
    }
}
