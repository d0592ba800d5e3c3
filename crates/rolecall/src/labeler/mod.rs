//! The `Labeler`: inputs in, records out, on its own threads.
//!
//! `input::prepare` turns an input into a record without frames, `pieces` cuts its sentences to a size
//! that the engine takes, and `batch` runs the engine and puts the frames in their place.

mod batch;
mod builder;
mod cache;
#[cfg(test)]
pub(crate) mod fake;
#[allow(missing_docs, reason = "only `internal` exports from it")]
pub(crate) mod job;
#[allow(missing_docs, reason = "only `internal` exports from it")]
pub(crate) mod load;
mod pieces;
mod stream;
#[cfg(test)]
mod tests;
mod trees;
mod workers;

use std::fmt;
use std::sync::Arc;

pub use builder::LabelerBuilder;
pub use stream::Stream;

use crate::engine::Engine;
use crate::record::glossary::Glossary;
use crate::{Document, Error, Input, Options, Problem, Record, Result};
use workers::Workers;

/// Roughly the bytes of a word of English and its space.
const BYTES_PER_WORD: usize = 5;

/// A loaded model and the threads that run it.
///
/// Clones share both. Any number of threads may call one labeler, and it keeps working in the
/// child of a `fork`. A result depends only on its input, the model and the options: never on the
/// number of threads, or on what else is in the batch.
#[derive(Clone)]
pub struct Labeler(Arc<Shared>);

struct Shared {
    engine: Box<dyn Engine>,
    checksum: String,
    workers: Workers,
    cached: bool,
    glossary: Option<Arc<Glossary>>,
}

impl Labeler {
    /// The built-in model, on all cores.
    pub fn embedded() -> Result<Self> {
        Self::builder().build()
    }

    /// For another model or number of threads.
    pub fn builder() -> LabelerBuilder {
        LabelerBuilder::default()
    }

    /// Splits a text into sentences and labels them, with the default [`Options`].
    pub fn label(&self, text: &str) -> Result<Document> {
        self.label_with(Input::text(text), &Options::default())
    }

    /// Labels one input. One that cannot be used is an [`Error::Input`].
    pub fn label_with(&self, input: impl Into<Input>, options: &Options) -> Result<Document> {
        let record = self.label_batch([input], options)?.remove(0);
        record
            .outcome
            .map_err(|problem| Error::Input(problem.to_string()))
    }

    /// Labels many inputs at once, which is faster than one by one, and returns a record for each,
    /// in order. An input that cannot be used becomes an error record; the call itself fails only
    /// for wrong options or a failed engine.
    pub fn label_batch<I>(&self, inputs: I, options: &Options) -> Result<Vec<Record>>
    where
        I: IntoIterator<Item: Into<Input>>,
    {
        options.validate()?;
        let numbered = inputs.into_iter().zip(1..);
        let inputs = numbered
            .map(|(input, position)| input.into().or_position(position))
            .collect();
        let pool = self.0.workers.pool()?;
        pool.install(|| batch::label(&self.0, inputs, options, self.threads()))
    }

    /// Like [`label_batch`](Self::label_batch) for any number of inputs, in constant memory. It
    /// takes inputs only a few batches ahead of the records that have been asked for.
    pub fn stream<I>(&self, inputs: I, options: &Options) -> Stream<I::IntoIter>
    where
        I: IntoIterator<Item: Into<Input>>,
    {
        Stream::new(self.clone(), inputs.into_iter(), options.clone())
    }

    /// The number of threads that label.
    pub fn threads(&self) -> usize {
        self.0.workers.threads()
    }

    /// What was skipped while loading: one for each malformed frame file.
    pub fn warnings(&self) -> &[Problem] {
        let glossary = self.0.glossary.as_ref();
        glossary.map_or(&[], |glossary| &glossary.warnings)
    }

    /// Identifies the model: two labelers with the same checksum give the same results.
    pub fn checksum(&self) -> &str {
        &self.0.checksum
    }
}

impl fmt::Debug for Labeler {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Labeler");
        fields
            .field("checksum", &self.checksum())
            .field("threads", &self.threads());
        fields.finish_non_exhaustive()
    }
}

/// Labels in the background, and calls `then` on the labeler's thread that did it. Keep about two
/// calls for each thread under way, each of [`batch_size`]. Inputs keep the ids that they have.
pub fn spawn_batch(
    labeler: &Labeler,
    inputs: Vec<Input>,
    options: &Options,
    then: impl FnOnce(Result<Vec<Record>>) + Send + 'static,
) {
    let pool = match options.validate().and_then(|()| labeler.0.workers.pool()) {
        Ok(pool) => pool,
        Err(error) => return then(Err(error)),
    };
    let (shared, options) = (labeler.0.clone(), options.clone());
    pool.spawn_fifo(move || then(batch::label(&shared, inputs, &options, 1)));
}

/// The sum of [`input_size`](crate::input::input_size) at which a batch is labelled fastest.
pub fn batch_size(labeler: &Labeler) -> usize {
    labeler.0.engine.batch_words() * BYTES_PER_WORD
}
