//! `rolecall experiment`

use std::io::Write;
use std::path::PathBuf;

use rolecall::internal::constituent::{Recipe, tables, trace_agreement, tune_neighbours};

use crate::error::{Error, Result};
use crate::progress;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    experiment: Experiment,
}

#[derive(clap::Subcommand)]
enum Experiment {
    /// Train the paper's systems, and print its three tables as Markdown
    Tables {
        /// The corpus to score on, with trees
        test: PathBuf,
        /// A constituent recipe, which names the training data
        #[arg(long, value_name = "FILE.toml")]
        config: PathBuf,
        /// The model to score beside them, whose parser gives the automatic trees
        #[arg(long, value_name = "NAME|PATH", default_value = "constituent")]
        model: String,
    },
    /// Search for the KNN settings with which the paper's whole system does best on dev data
    Neighbours {
        /// A constituent recipe, which names the training and dev data
        #[arg(long, value_name = "FILE.toml")]
        config: PathBuf,
    },
    /// Print how often the normaliser agrees with a treebank's traces
    Traces {
        /// A corpus with frames and trees
        corpus: PathBuf,
        /// Penn trees of its sentences, with traces and function tags
        treebank: PathBuf,
    },
}

pub fn run(args: Args) -> Result<()> {
    let text = match args.experiment {
        Experiment::Tables {
            test,
            config,
            model,
        } => tables(&Recipe::read(&config)?, &model, &test, &|line| {
            progress::note(line)
        })?,
        Experiment::Neighbours { config } => {
            tune_neighbours(&Recipe::read(&config)?, &|line| progress::note(line))?
        }
        Experiment::Traces { corpus, treebank } => trace_agreement(&corpus, &treebank)?,
    };
    std::io::stdout()
        .write_all(text.as_bytes())
        .map_err(Error::stdout)
}
