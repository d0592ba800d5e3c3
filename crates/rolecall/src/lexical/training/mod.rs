//! Training the lexical engine.

mod augment;
mod blend;
mod checkpoint;
mod complete;
mod data;
mod dev;
mod dither;
mod example;
mod labels;
mod learner;
mod loss;
mod prepare;
mod readings;
pub(crate) mod recipe;
mod run;
mod schedule;
mod shrink;
mod spool;
mod start;
mod syntax;
mod teacher;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::path::PathBuf;

pub(crate) use complete::complete_frames;
pub use recipe::{Corpus, Recipe};
pub use run::train;

use crate::file::check_writable;
use crate::{Error, Result};

/// Where and how a recipe is run. None of it changes the result.
#[derive(Clone, Debug, Default)]
pub struct Job {
    pub output: PathBuf,
    /// Continue from the checkpoint beside `output`, if there is one.
    pub resume: bool,
    /// Start afresh though there is a checkpoint, and so replace it.
    pub overwrite: bool,
    /// All cores by default.
    pub threads: Option<usize>,
}

impl Job {
    /// Refuses an output that cannot be written, or whose checkpoint would be lost.
    pub fn check(&self) -> Result<()> {
        check_writable(&self.output)?;
        let checkpoint = checkpoint::path_beside(&self.output);
        if checkpoint.exists() && !self.resume && !self.overwrite {
            return Err(Error::Options(format!(
                "{}: an unfinished run; continue it with --resume, or replace it with --overwrite",
                checkpoint.display()
            )));
        }
        Ok(())
    }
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

fn note(observer: Observer, line: impl Into<String>) {
    let _ = observer(Event::Note(line.into()));
}
