//! All that a run needs before its first step.

use rolecall_corpus::frames::Inventory;

use super::checkpoint::{self, Fingerprint, Identity, Progress};
use super::data::{self, TrainingData};
use super::dev::DevSet;
use super::labels::LabelCollector;
use super::learner::Learner;
use super::loss::Objective;
use super::recipe::Shrink;
use super::run::Run;
use super::shrink::shrink;
use super::spool::{Entry, Spool};
use super::start::{Start, starting_model};
use super::syntax::{SyntaxCounts, SyntaxTask};
use super::teacher::Teacher;
use super::{Event, Job, Observer, Recipe, note};
use crate::encoder::subwords::Subwords;
use crate::{Error, Result};

impl<'a> Run<'a> {
    /// Also returns each corpus's usable sentences.
    pub fn prepare(
        mut recipe: Recipe,
        job: &'a Job,
        observer: Observer<'a>,
    ) -> Result<(Self, Vec<Vec<Entry>>)> {
        // The corpora come first, so that a fault in one costs no download.
        let mut spool = Spool::beside(&job.output)?;
        let (mut fingerprint, mut counts) = (Fingerprint::default(), SyntaxCounts::default());
        let mut entries = Vec::new();
        for corpus in &recipe.train {
            let mut own = Vec::new();
            data::read(&corpus.path, |mut sentence| {
                sentence.partial |= corpus.partial;
                fingerprint.add(&sentence);
                counts.add(&sentence);
                own.push(spool.push(&sentence, corpus.taught)?);
                Ok(())
            })?;
            entries.push(own);
        }

        let checkpoint = checkpoint::path_beside(&job.output);
        let resumes = job.resume && checkpoint.exists();
        if resumes {
            checkpoint::restore_names(&checkpoint, &mut recipe)?;
        }
        let download = |done, total| {
            let _ = observer(Event::Download(done, total));
        };
        let Start {
            mut model,
            card,
            checksum,
            parent,
        } = starting_model(&mut recipe, &download)?;
        let teachers = Teacher::load_all(&recipe, &download)?;
        let subwords = Subwords::new(&model.tokenizer, model.settings.encoder.positions)?;
        let (dev, dev_fingerprint) = read_dev(&recipe, &subwords, observer)?;

        let mut labels = LabelCollector::new(model.heads.labels.clone());
        if let Some(folder) = &recipe.frames {
            let (inventory, skipped) =
                Inventory::read_dir(folder).map_err(|error| Error::Input(error.to_string()))?;
            for error in skipped {
                note(observer, format!("skipped {error}"));
            }
            labels.add_inventory(&inventory, recipe.role_kinds);
        }
        for (corpus, entries) in recipe.train.iter().zip(&entries) {
            for entry in entries {
                labels.add_sentence(&spool.get(entry)?, corpus.model_labelled);
            }
        }
        model.heads.extend(labels.finish(), recipe.seed);

        let objective = Objective {
            all_roots: recipe.loss.all_roots,
            syntax: (recipe.loss.syntax > 0.0)
                .then(|| SyntaxTask::new(recipe.loss.syntax, &mut model.heads.layout, counts)),
        };
        let mut learner = Learner::new(&mut model, objective, &recipe, subwords.mask)?;
        let mut data = TrainingData {
            spool,
            subwords,
            teachers,
        };
        for (corpus, entries) in recipe.train.iter().zip(&mut entries) {
            for line in data.keep_usable(&recipe, &learner, entries)? {
                note(observer, format!("{}: {line}", corpus.path.display()));
            }
        }
        if recipe.shrink != Shrink::default() {
            learner = shrink(&mut model, learner, &recipe, &mut data, &entries)?;
        }
        // The learner holds what trains; only frozen tensors are written from the model.
        for name in learner.trained()?.keys() {
            model.weights.remove(name);
        }

        let identity = Identity::new(
            &recipe,
            fingerprint,
            dev_fingerprint,
            checksum,
            &data.teachers,
        );
        let mut progress = Progress::default();
        if resumes {
            progress = Progress::load(&checkpoint, &identity, &mut learner)?;
            let done = progress.position.steps_done;
            note(observer, format!("resuming after step {done}"));
        } else if job.resume {
            let path = checkpoint.display();
            note(observer, format!("{path} does not exist; starting afresh"));
        }
        let run = Self {
            recipe,
            job,
            observer,
            model,
            card,
            learner,
            data,
            dev,
            identity,
            checkpoint,
            progress,
            parent,
        };
        Ok((run, entries))
    }
}

fn read_dev(
    recipe: &Recipe,
    subwords: &Subwords,
    observer: Observer,
) -> Result<(Vec<DevSet>, Fingerprint)> {
    let (mut sets, mut fingerprint) = (Vec::new(), Fingerprint::default());
    for path in &recipe.dev {
        let set = DevSet::read(path, subwords, recipe.decode)?;
        if set.left_out > 0 {
            let (name, count) = (&set.name, set.left_out);
            let line =
                format!("{name}: {count} sentences are empty or too long, and are not scored");
            note(observer, line);
        }
        set.sentences.iter().for_each(|it| fingerprint.add(it));
        sets.push(set);
    }
    Ok((sets, fingerprint))
}
