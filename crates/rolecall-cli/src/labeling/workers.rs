//! The threads that turn inputs into records.

use rayon::{ThreadPool, ThreadPoolBuilder};
use rolecall::internal::{batch_size, restore, spawn_batch};
use rolecall::{Input, Labeler, Options, Record};

use crate::error::{Error, Result};

/// Reading a record back is far less work than labelling it, so batches are larger.
const RESTORED_BATCH_SIZE: usize = 16 << 10;

pub enum Workers {
    Labelling(Labeler),
    /// Without a model, for records that are labelled already.
    Restoring(ThreadPool),
}

impl Workers {
    pub fn restoring(threads: Option<usize>) -> Result<Self> {
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads.unwrap_or(0))
            .build();
        pool.map(Self::Restoring).map_err(Error::failed)
    }

    pub fn checksum(&self) -> &str {
        match self {
            Self::Labelling(labeler) => labeler.checksum(),
            Self::Restoring(_) => "",
        }
    }

    pub fn threads(&self) -> usize {
        match self {
            Self::Labelling(labeler) => labeler.threads(),
            Self::Restoring(pool) => pool.current_num_threads(),
        }
    }

    pub fn batch_size(&self) -> usize {
        match self {
            Self::Labelling(labeler) => batch_size(labeler),
            Self::Restoring(_) => RESTORED_BATCH_SIZE,
        }
    }

    /// Calls `then` on the thread that made the records.
    pub fn spawn(
        &self,
        inputs: Vec<Input>,
        options: &Options,
        then: impl FnOnce(rolecall::Result<Vec<Record>>) + Send + 'static,
    ) {
        match self {
            Self::Labelling(labeler) => spawn_batch(labeler, inputs, options, then),
            Self::Restoring(pool) => {
                let options = options.clone();
                let records = inputs
                    .into_iter()
                    .map(move |input| restore(input, &options));
                pool.spawn_fifo(move || then(Ok(records.collect())));
            }
        }
    }
}
