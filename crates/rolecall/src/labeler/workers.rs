//! A labeler's threads and cache, started anew in each process that uses it.
//!
//! The child of a `fork` inherits a pool without its threads, and locks that nobody will release.
//! So each process appends its own state to a chain, and never touches its ancestors'.

use std::sync::{Mutex, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::cache::Cache;
use crate::{Error, Result};

pub(super) struct Workers {
    threads: usize,
    first: Link,
}

type Link = OnceLock<Box<Process>>;

struct Process {
    id: u32,
    pool: OnceLock<ThreadPool>,
    cache: Mutex<Cache>,
    next: Link,
}

impl Workers {
    pub fn new(threads: usize) -> Self {
        let first = Link::new();
        Self { threads, first }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    pub fn pool(&self) -> Result<&ThreadPool> {
        let slot = &self.process().pool;
        if let Some(pool) = slot.get() {
            return Ok(pool);
        }
        let builder = ThreadPoolBuilder::new().num_threads(self.threads);
        let pool = builder
            .thread_name(|index| format!("rolecall-{index}"))
            .build();
        let pool = pool.map_err(|error| {
            Error::Options(format!("could not start {} threads: {error}", self.threads))
        })?;
        Ok(slot.get_or_init(|| pool))
    }

    pub fn cache(&self) -> &Mutex<Cache> {
        &self.process().cache
    }

    fn process(&self) -> &Process {
        let id = std::process::id();
        let mut link = &self.first;
        loop {
            let process = link.get_or_init(|| {
                let (pool, cache, next) = Default::default();
                Box::new(Process {
                    id,
                    pool,
                    cache,
                    next,
                })
            });
            if process.id == id {
                return process;
            }
            link = &process.next;
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.id != std::process::id() {
            // Dropping would wait for locks, or walk a table that was being changed.
            std::mem::forget(self.pool.take());
            std::mem::forget(std::mem::take(&mut self.cache));
        }
    }
}
