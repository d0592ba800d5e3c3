//! `rolecall train`

use std::path::PathBuf;

use rolecall::internal::training::{Corpus, Job, Recipe, train};

use rolecall::{Labeler, LabelerBuilder};

use super::train_constituent;
use crate::error::Result;
use crate::outputs::{check_outputs, model_files};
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
    /// A model to adapt, by its name or path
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

#[derive(Clone, Copy, clap::Args)]
pub struct CheckpointArgs {
    /// Continue from the checkpoint, if there is one
    #[arg(long)]
    pub resume: bool,
    /// Start afresh, and replace the checkpoint of an unfinished run
    #[arg(long, conflicts_with = "resume")]
    pub overwrite: bool,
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
    #[command(flatten)]
    checkpoint: CheckpointArgs,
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
    pub fn labeler(&self, model: &str) -> Result<Labeler> {
        let builder = Labeler::builder().model(model);
        let builder = builder.on_download(progress::download());
        Ok(self
            .threads
            .into_iter()
            .fold(builder, LabelerBuilder::threads)
            .build()?)
    }

    pub fn job(&self, output: PathBuf, checkpoint: CheckpointArgs) -> Job {
        Job {
            output,
            resume: checkpoint.resume,
            overwrite: checkpoint.overwrite,
            threads: self.threads,
        }
    }

    /// Runs a recipe, with its progress and dev scores on standard error.
    pub fn train(
        &self,
        recipe: &Recipe,
        output: PathBuf,
        checkpoint: CheckpointArgs,
    ) -> Result<()> {
        let job = self.job(output, checkpoint);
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

/// All that a run reads, and the names of built-in models among it.
pub fn files_of(recipe: &Recipe) -> impl Iterator<Item = PathBuf> {
    let corpora = recipe.train.iter().map(|corpus| &corpus.path);
    let paths = corpora.chain(&recipe.dev).chain(&recipe.frames).cloned();
    paths.chain(recipe.init.iter().chain(&recipe.encoder).map(PathBuf::from))
}

pub fn run(args: Args) -> Result<()> {
    if train_constituent::is_chosen(args.engine.as_deref(), &args.recipe) {
        return train_constituent::run(args.recipe, &args.output);
    }
    let config = args.recipe.config.clone();
    let recipe = args.recipe.into_recipe()?;
    check_outputs(
        config.into_iter().chain(files_of(&recipe)),
        model_files(&args.output),
    )?;
    args.machine.train(&recipe, args.output, args.checkpoint)
}
