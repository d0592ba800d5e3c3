//! Training the lexical engine.

mod checkpoint;
mod complete;
mod data;
mod dev;
mod dither;
mod example;
mod learner;
mod loss;
pub(crate) mod recipe;
mod run;
mod schedule;
mod start;
mod syntax;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::path::PathBuf;

pub(crate) use complete::complete_frames;
pub use recipe::{Corpus, Recipe};
pub use run::train;

use crate::{Error, Result};

/// Where and how a recipe is run. None of it changes the result.
#[derive(Clone, Debug, Default)]
pub struct Job {
    pub output: PathBuf,
    /// Continue from the checkpoint beside `output`, if there is one.
    pub resume: bool,
    /// All cores by default.
    pub threads: Option<usize>,
}

#[derive(Clone, Debug)]
pub enum Event {
    /// Bytes of the encoder fetched, and their total.
    Download(u64, u64),
    /// A line for the log.
    Note(String),
    /// `loss` is per word.
    Step {
        done: usize,
        total: usize,
        epoch: usize,
        subwords: usize,
        loss: f64,
    },
}

/// Hears of a run's progress. Breaking after a step saves a checkpoint and ends the run.
pub type Observer<'a> = &'a (dyn Fn(Event) -> ControlFlow<()> + Sync);

fn thread_pool(threads: Option<usize>) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0))
        .build();
    pool.map_err(|error| Error::Options(format!("cannot start the threads: {error}")))
}
