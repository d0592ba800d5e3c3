//! A training run from recipe to model file.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use rolecall_corpus::frames::Inventory;

use super::checkpoint::{self, Identity, Progress};
use super::data::{self, ExampleMaker};
use super::dev::{DevSet, calibrate};
use super::example::Example;
use super::learner::{Learner, take_head_weights};
use super::loss::Objective;
use super::schedule::Schedule;
use super::start::starting_model;
use super::syntax::SyntaxTask;
use super::{Event, Job, Observer, Recipe, thread_pool};
use crate::encoder::subwords::Subwords;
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
    let folder = job
        .output
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    if job.output.is_dir() || folder.is_some_and(|folder| !folder.is_dir()) {
        return Err(Error::Options(format!(
            "{}: the model must be a file in a folder that exists",
            job.output.display()
        )));
    }
    thread_pool(job.threads)?.install(|| {
        let (mut run, examples) = Run::prepare(recipe.clone(), job, observer)?;
        if run.learn(&examples)? {
            run.finish().map(Some)
        } else {
            Ok(None)
        }
    })
}

struct Run<'a> {
    recipe: Recipe,
    job: &'a Job,
    observer: Observer<'a>,
    model: LexicalModel,
    card: Card,
    learner: Learner,
    dev: Vec<DevSet>,
    identity: Identity,
    checkpoint: PathBuf,
    progress: Progress,
}

fn note(observer: Observer, line: impl Into<String>) {
    let _ = observer(Event::Note(line.into()));
}

impl<'a> Run<'a> {
    /// Also returns each corpus's examples.
    fn prepare(
        mut recipe: Recipe,
        job: &'a Job,
        observer: Observer<'a>,
    ) -> Result<(Self, Vec<Vec<Example>>)> {
        let corpora = recipe
            .train
            .iter()
            .map(data::read_training)
            .collect::<Result<Vec<_>>>()?;
        let sentences = || corpora.iter().flatten();
        let checkpoint = checkpoint::path_beside(&job.output);
        let resumes = job.resume && checkpoint.exists();
        if resumes && let Some(init) = &mut recipe.init {
            *init = checkpoint::original_parent(&checkpoint, init)?;
        }
        let (mut model, card) = starting_model(&mut recipe, &|done, total| {
            let _ = observer(Event::Download(done, total));
        })?;
        let subwords = Subwords::new(&model.tokenizer, model.settings.encoder.positions)?;
        let dev = recipe
            .dev
            .iter()
            .map(|path| DevSet::read(path, &subwords, recipe.decode))
            .collect::<Result<Vec<_>>>()?;
        for set in dev.iter().filter(|set| set.left_out > 0) {
            note(
                observer,
                format!(
                    "{}: {} sentences are empty or too long, and are not scored",
                    set.name, set.left_out
                ),
            );
        }

        let frames = recipe
            .frames
            .as_deref()
            .map(Inventory::read_dir)
            .transpose();
        let (inventory, skipped) = frames
            .map_err(|error| Error::Input(error.to_string()))?
            .unzip();
        skipped
            .into_iter()
            .flatten()
            .for_each(|error| note(observer, format!("skipped {error}")));
        data::extend_labels(&mut model.heads.labels, inventory.as_ref(), sentences());
        model.heads.grow(recipe.seed);
        let syntax = (recipe.loss.syntax > 0.0)
            .then(|| SyntaxTask::new(recipe.loss.syntax, &mut model.heads.layout, sentences()));

        let maker = ExampleMaker {
            recipe: &recipe,
            subwords: &subwords,
            labels: &model.heads.labels,
            syntax: syntax.as_ref(),
        };
        let mut examples = Vec::new();
        for (corpus, sentences) in recipe.train.iter().zip(&corpora) {
            let (converted, notes) = maker.convert(&corpus.path, sentences);
            notes.into_iter().for_each(|line| note(observer, line));
            examples.push(converted);
        }
        let objective = Objective {
            all_roots: recipe.loss.all_roots,
            syntax,
        };
        let mut learner = Learner::new(&mut model, objective, &recipe, subwords.mask)?;
        // The learner holds what trains; only frozen tensors are written from the model.
        for name in learner.trained()?.keys() {
            model.weights.remove(name);
        }
        let identity = Identity::new(&recipe, sentences());
        let mut run = Self {
            recipe,
            job,
            observer,
            model,
            card,
            learner,
            dev,
            identity,
            checkpoint,
            progress: Progress::default(),
        };
        if resumes {
            run.progress = Progress::load(&run.checkpoint, &run.identity, &mut run.learner)?;
            note(
                observer,
                format!("resuming after step {}", run.progress.position.steps_done),
            );
        } else if job.resume {
            note(
                observer,
                format!(
                    "{} does not exist; starting afresh",
                    run.checkpoint.display()
                ),
            );
        }
        Ok((run, examples))
    }

    /// Returns whether the run reached its last step.
    fn learn(&mut self, examples: &[Vec<Example>]) -> Result<bool> {
        let recipe = self.recipe.clone();
        let schedule = Schedule::new(&recipe, examples);
        let (total, epochs) = (schedule.steps(), schedule.epoch_ends.len());
        if total == 0 {
            return Err(Error::Input(
                "no training sentence can be used; check the corpora and their weights".to_owned(),
            ));
        }
        if recipe.init.is_some() && self.progress.position.steps_done == 0 {
            let scores = self.dev[0].score_learner(&mut self.learner, true)?;
            note(
                self.observer,
                format!("before training: dev F1 {:.2}", scores.overall.f1()),
            );
        }
        let (mut saved_at, mut save_time) = (Instant::now(), Duration::ZERO);
        let mut first = 0;
        for (epoch, &end) in schedule.epoch_ends.iter().enumerate() {
            let batches = schedule.batches(epoch);
            for step in self.progress.position.steps_done.max(first)..end {
                let batch = &batches[step - first];
                let loss = self.learner.step(batch, step, schedule.rate_share(step))?;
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
            self.progress.position.best_f1 = f1;
            self.progress.best = self.learner.trained()?;
            line += " (best)";
        }
        note(self.observer, line);
        Ok(())
    }

    /// The best model so far goes with it, so that a killed run leaves something to use.
    fn save_checkpoint(&mut self) -> Result<()> {
        self.progress.save(
            &self.checkpoint,
            &self.identity,
            &self.card,
            &mut self.learner,
        )?;
        if self.progress.best.is_empty() {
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
        self.learner.set_trained(self.progress.best.clone())?;
        if !calibrate(&mut self.learner, &self.dev)? {
            note(
                self.observer,
                "too little dev data to fit the confidences; they stay as they were",
            );
        }
        self.model.heads.calibration = self.learner.heads.calibration;

        let mut writer = self.best_model()?;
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
