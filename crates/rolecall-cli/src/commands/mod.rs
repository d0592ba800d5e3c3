//! The subcommands. Each is a module with its `Args` and a `run(Args) -> Result<()>`.

#[cfg(feature = "training")]
mod ablate;
mod convert;
#[cfg(feature = "training")]
mod data;
#[cfg(feature = "training")]
mod disputed;
#[cfg(feature = "training")]
mod distil;
mod eval;
#[cfg(feature = "training")]
mod experiment;
mod info;
mod label;
mod score;
mod serve;
mod statements;
mod summary;
#[cfg(feature = "training")]
mod train;
#[cfg(feature = "training")]
mod train_constituent;

use crate::error::{self, Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Label files, standard input or --text
    Label(label::Args),
    /// Make a table of who did what to whom, from texts or from label's records
    Statements(statements::Args),
    /// Count a table of statements, as a report or a graph
    Summary(summary::Args),
    /// Label a corpus and score the result against it
    Eval(eval::Args),
    /// Train a model, or adapt one to your own sentences
    #[cfg(feature = "training")]
    Train(train::Args),
    /// Teach a fast model what a slow one finds in your own unlabelled text
    #[cfg(feature = "training")]
    Distil(distil::Args),
    /// Train the full and the first-order model with several seeds, and compare them
    #[cfg(feature = "training")]
    Ablate(ablate::Args),
    /// Score predictions against the gold
    Score(score::Args),
    /// Convert annotated sentences to another format
    Convert(convert::Args),
    /// Build training corpora from public sources
    #[cfg(feature = "training")]
    Data(data::Args),
    /// Repeat the experiments of the constituent engine
    #[cfg(feature = "training")]
    Experiment(experiment::Args),
    /// Answer HTTP requests, and show a web page
    Serve(serve::Args),
    /// Show a model's card, and the CPU kernels in use
    Info(info::Args),
}

impl Command {
    pub fn run(self) -> Result<()> {
        error::exit_on_interrupt()?;
        match self {
            Self::Label(args) => label::run(args),
            Self::Statements(args) => statements::run(args),
            Self::Summary(args) => summary::run(args),
            Self::Eval(args) => eval::run(args),
            #[cfg(feature = "training")]
            Self::Ablate(args) => ablate::run(args),
            #[cfg(feature = "training")]
            Self::Train(args) => train::run(args),
            #[cfg(feature = "training")]
            Self::Distil(args) => distil::run(args),
            Self::Score(args) => score::run(args),
            Self::Convert(args) => convert::run(args),
            #[cfg(feature = "training")]
            Self::Data(args) => data::run(args),
            #[cfg(feature = "training")]
            Self::Experiment(args) => experiment::run(args),
            Self::Serve(args) => serve::run(args),
            Self::Info(args) => info::run(args),
        }
    }
}
