//! `rolecall train`

use std::path::PathBuf;

use rolecall::internal::training::{Corpus, Job, Recipe, train};

use super::train_constituent;
use crate::error::Result;
use crate::progress;
use crate::training_log::TrainingLog;

/// What goes into a run. Each option overrides the recipe's value.
#[derive(clap::Args)]
pub struct RecipeArgs {
    /// A TOML recipe; its paths are relative to the working directory
    #[arg(long, value_name = "FILE.toml")]
    pub config: Option<PathBuf>,
    /// Labelled corpora, or corrected output records
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub train: Vec<PathBuf>,
    /// Held-out data, which picks the best epoch and fits the confidences
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub dev: Vec<PathBuf>,
    /// A BERT or RoBERTa checkpoint to fine-tune
    #[arg(long, value_name = "HUB_ID|DIR", conflicts_with = "init")]
    pub encoder: Option<String>,
    /// A model to adapt: embedded, accurate, or a path
    #[arg(long, value_name = "MODEL")]
    pub init: Option<String>,
    /// Decides the first weights, the order of sentences and dropout [default: 1]
    #[arg(long)]
    pub seed: Option<u64>,
    /// Passes over the training data [default: 6]
    #[arg(long, value_name = "N")]
    pub epochs: Option<usize>,
    /// Stop after this many steps, with the schedule shortened to match
    #[arg(long, value_name = "N")]
    pub max_steps: Option<usize>,
}

#[derive(clap::Args)]
pub struct MachineArgs {
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    recipe: RecipeArgs,
    /// The engine to train [default: the recipe's, or else lexical]
    #[arg(long, value_parser = ["lexical", "constituent"])]
    engine: Option<String>,
    /// The model file to write; MODEL.checkpoint lies beside it until the run ends
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Continue from the checkpoint, if there is one
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    machine: MachineArgs,
}

impl RecipeArgs {
    pub fn into_recipe(self) -> Result<Recipe> {
        let mut recipe = self
            .config
            .as_deref()
            .map(Recipe::read)
            .transpose()?
            .unwrap_or_default();
        if !self.train.is_empty() {
            recipe.train = self
                .train
                .into_iter()
                .map(|path| Corpus {
                    path,
                    ..Corpus::default()
                })
                .collect();
        }
        if !self.dev.is_empty() {
            recipe.dev = self.dev;
        }
        if self.encoder.is_some() || self.init.is_some() {
            (recipe.encoder, recipe.init) = (self.encoder, self.init);
        }
        recipe.seed = self.seed.unwrap_or(recipe.seed);
        recipe.optimizer.epochs = self.epochs.unwrap_or(recipe.optimizer.epochs);
        recipe.optimizer.max_steps = self.max_steps.or(recipe.optimizer.max_steps);
        Ok(recipe)
    }
}

impl MachineArgs {
    /// Runs a recipe, with its progress and dev scores on standard error.
    pub fn train(&self, recipe: &Recipe, output: PathBuf, resume: bool) -> Result<()> {
        let job = Job {
            output,
            resume,
            threads: self.threads,
        };
        let log = TrainingLog::new();
        let card = train(recipe, &job, &|event| log.show(event))?;
        drop(log);
        for (measure, value) in card.into_iter().flat_map(|card| card.scores) {
            progress::note(format_args!("{measure}: {value:.2}"));
        }
        progress::note(format_args!("wrote {}", job.output.display()));
        Ok(())
    }
}

pub fn run(args: Args) -> Result<()> {
    if train_constituent::is_chosen(args.engine.as_deref(), &args.recipe) {
        return train_constituent::run(args.recipe, &args.output);
    }
    args.machine
        .train(&args.recipe.into_recipe()?, args.output, args.resume)
}
