//! `rolecall distil`: a teacher labels the user's text, and a student trains on those labels.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Parser;
use rolecall::internal::training::{Corpus, Recipe};

use super::disputed::write_disputed;
use super::label;
use super::train::{CheckpointArgs, MachineArgs};
use crate::corpus_stream::{CorpusFile, in_chunks};
use crate::error::{Error, Result};
use crate::labeling::files::{self, Source};
use crate::labeling::journal;
use crate::labeling::run_args::InputArgs;
use crate::outputs::{check_outputs, model_files};

/// One sentence in so many is held out, until there are enough.
const HOLD_EVERY: usize = 20;
const MOST_HELD: usize = 2000;
const FEWEST_SENTENCES: usize = 100;

#[derive(clap::Args)]
#[command(mut_arg("text", |text| text.hide(true)))]
pub struct Args {
    /// Unlabelled text: files or folders, in any format that `label` reads
    #[arg(id = "files", value_name = "FILE", required = true)]
    texts: Vec<PathBuf>,
    /// The model that labels the text
    #[arg(long, value_name = "NAME|PATH", default_value = "accurate")]
    teacher: String,
    /// The student, which learns from those labels
    #[arg(long, value_name = "NAME|PATH", default_value = "embedded")]
    init: String,
    /// Gold sentences that pick the best epoch [default: some of the teacher's]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    dev: Vec<PathBuf>,
    /// Passes over the text
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..))]
    epochs: u16,
    /// The model file to write; MODEL.labels and MODEL.checkpoint lie beside it until the run ends
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
    #[command(flatten)]
    machine: MachineArgs,
    #[command(flatten)]
    input: InputArgs,
}

/// The command line of `label`.
#[derive(Parser)]
struct Labelling {
    #[command(flatten)]
    args: label::Args,
}

impl Args {
    /// As `label` would, which also checks that a resumed run has the same text and teacher.
    fn labelling(&self, taught: &Path) -> Result<label::Args> {
        let existing = if self.checkpoint.resume {
            "--resume"
        } else {
            "--overwrite"
        };
        let mut output = OsString::from("--output=");
        output.push(taught);
        let flags = [
            "label".to_owned(),
            existing.to_owned(),
            format!("--model={}", self.teacher),
        ];
        let threads = self
            .machine
            .threads
            .map(|count| format!("--threads={count}"));
        let line = flags.into_iter().chain(threads).map(OsString::from);
        let parsed = Labelling::try_parse_from(line.chain([output]));
        Ok(parsed.map_err(Error::failed)?.args)
    }
}

fn hold_out(taught: PathBuf, kept: &Path, held: &Path) -> Result<()> {
    let (mut kept, mut held) = (CorpusFile::create(kept)?, CorpusFile::create(held)?);
    let mut seen = 0;
    in_chunks(&[taught], |sentences| {
        let (own, others): (Vec<_>, Vec<_>) = sentences.into_iter().partition(|_| {
            seen += 1;
            seen % HOLD_EVERY == 0 && seen <= HOLD_EVERY * MOST_HELD
        });
        held.append(&own).and_then(|()| kept.append(&others))
    })?;
    if seen < FEWEST_SENTENCES {
        return Err(Error::Failed(format!(
            "the text has only {seen} sentences; give at least {FEWEST_SENTENCES}, and better thousands"
        )));
    }
    kept.finish().and_then(|()| held.finish())
}

pub fn run(args: Args) -> Result<()> {
    let folder = args.output.with_added_extension("labels");
    let own =
        ["taught", "kept", "held", "disputed"].map(|it| folder.join(it).with_extension("conll"));
    let [taught, kept, held, disputed] = own.clone();
    let texts = files::list(&args.texts, args.input.read_options().format, None)?;
    let models = [&args.teacher, &args.init].map(Path::new);
    let others = args.dev.iter().map(PathBuf::as_path).chain(models);
    let overwritten = own.iter().filter(|path| path.exists()).cloned();
    check_outputs(
        texts.iter().filter_map(Source::path).chain(others),
        overwritten.chain(model_files(&args.output)),
    )?;
    (args.machine.job(args.output.clone(), args.checkpoint)).check()?;
    // A wrong student or dev file must not come to light only after hours of labelling.
    let student = args.machine.labeler(&args.init)?;
    in_chunks(&args.dev, |_| Ok(()))?;

    if !args.checkpoint.resume && disputed.exists() {
        std::fs::remove_file(&disputed).map_err(Error::io(&disputed))?;
    }
    let mut labelling = args.labelling(&taught)?;
    (labelling.run.files, labelling.run.input) = (args.texts, args.input);
    match label::run(labelling) {
        // They have been reported, and the other records still teach.
        Err(Error::RecordErrors) => {}
        other => other?,
    }
    if !disputed.exists() {
        hold_out(taught, &kept, &held)?;
        write_disputed(&student, std::slice::from_ref(&kept), &disputed)?;
    }
    drop(student);

    let has_sentences = |path: &PathBuf| path.metadata().is_ok_and(|file| file.len() > 0);
    let corpus = |path| Corpus {
        path,
        model_labelled: true,
        ..Corpus::default()
    };
    let mut recipe = Recipe {
        init: Some(args.init),
        train: [kept, disputed]
            .into_iter()
            .filter(has_sentences)
            .map(corpus)
            .collect(),
        calibrate: !args.dev.is_empty(),
        dev: if args.dev.is_empty() {
            vec![held]
        } else {
            args.dev
        },
        credits: vec![format!(
            "Further text: model-labelled by `{}`",
            args.teacher
        )],
        ..Recipe::default()
    };
    recipe.optimizer.epochs = args.epochs.into();
    args.machine.train(&recipe, args.output, args.checkpoint)?;
    // The folder may have been there before, with the user's own files; then it stays.
    for file in own.iter().chain([&journal::hidden(&own[0], "run")]) {
        let _ = std::fs::remove_file(file);
    }
    let _ = std::fs::remove_dir(folder);
    Ok(())
}
