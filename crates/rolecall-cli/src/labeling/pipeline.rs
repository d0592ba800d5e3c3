//! Keeps the workers' threads busy, and hands their results over in input order.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rolecall::internal::input_size;
use rolecall::{Input, Options, Record};

use super::workers::Workers;
use crate::error::{Error, Result};

/// How long idle threads wait for a batch to fill. After that a slow source, such as a person or
/// another program, gets its answers.
const PATIENCE: Duration = Duration::from_millis(5);

/// Batches under way for each thread: one at work, and enough behind it that a slow batch at the
/// head of the line does not idle the others.
const BATCHES_PER_THREAD: usize = 4;

/// However many threads there are, this much text may be under way, so that long records overlap.
const LEAST_BYTES_UNDER_WAY: usize = 64 << 10;

/// A batch of more text takes so much memory that the next waits until it has been written.
const HUGE_BATCH_BYTES: usize = 2 << 20;

/// An iterator over what `finish` makes of each batch of records.
pub struct Pipeline<T> {
    shared: Arc<Shared<T>>,
    /// The size of the huge batch that was handed over last.
    held: usize,
}

struct Shared<T> {
    workers: Workers,
    options: Options,
    finish: Arc<dyn Fn(Vec<Record>) -> T + Send + Sync>,
    state: Mutex<State<T>>,
    changed: Condvar,
}

struct State<T> {
    filling: Vec<Input>,
    filling_size: usize,
    /// Oldest first, each with its size.
    running: VecDeque<(Receiver<Result<T>>, usize)>,
    /// The size of all inputs that have been read but not handed over, which bounds memory.
    size: usize,
    /// Set once there will be no more inputs, and then to the reason if that is a failure.
    end: Option<Option<Error>>,
}

impl<T: Send + 'static> Pipeline<T> {
    /// `finish` runs on the workers' threads.
    pub fn start(
        workers: Workers,
        options: Options,
        inputs: impl Iterator<Item = Result<Input>> + Send + 'static,
        finish: impl Fn(Vec<Record>) -> T + Send + Sync + 'static,
    ) -> Result<Self> {
        let (filling, filling_size, running, size, end) = Default::default();
        let state = Mutex::new(State {
            filling,
            filling_size,
            running,
            size,
            end,
        });
        let (finish, changed) = (Arc::new(finish), Condvar::new());
        let shared = Arc::new(Shared {
            workers,
            options,
            finish,
            state,
            changed,
        });
        let reader = shared.clone();
        // Never joined: it may be waiting for input when the output closes.
        let read = move || {
            let fed = catch_unwind(AssertUnwindSafe(|| reader.feed(inputs)));
            let failure = fed
                .unwrap_or_else(|_| Err(Error::failed("the reader stopped")))
                .err();
            let mut state = reader.lock();
            reader.launch(&mut state);
            state.end = Some(failure);
            reader.changed.notify_all();
        };
        std::thread::Builder::new()
            .name("reader".into())
            .spawn(read)
            .map_err(Error::failed)?;
        Ok(Self { shared, held: 0 })
    }
}

impl<T> Shared<T> {
    fn lock(&self) -> MutexGuard<'_, State<T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn release(&self, size: usize) {
        self.lock().size -= size;
        self.changed.notify_all();
    }
}

impl<T: Send + 'static> Shared<T> {
    fn feed(&self, inputs: impl Iterator<Item = Result<Input>>) -> Result<()> {
        let batch_size = self.workers.batch_size();
        let room =
            LEAST_BYTES_UNDER_WAY.max(BATCHES_PER_THREAD * self.workers.threads() * batch_size);
        for input in inputs {
            let input = input?;
            let size = input_size(&input);
            let is_full = |state: &mut State<T>| state.size >= room && state.end.is_none();
            let mut state = self
                .changed
                .wait_while(self.lock(), is_full)
                .unwrap_or_else(PoisonError::into_inner);
            if state.end.is_some() {
                break;
            }
            state.filling.push(input);
            state.filling_size += size;
            state.size += size;
            if state.filling_size >= batch_size {
                self.launch(&mut state);
            }
            if state.filling.len() <= 1 {
                self.changed.notify_all();
            }
        }
        Ok(())
    }

    fn launch(&self, state: &mut State<T>) {
        if state.filling.is_empty() {
            return;
        }
        let (sender, receiver) = sync_channel(1);
        let finish = self.finish.clone();
        self.workers.spawn(
            std::mem::take(&mut state.filling),
            &self.options,
            move |records| {
                // Nobody listens once the run has failed.
                let _ = sender.send(records.map(&*finish).map_err(Error::from));
            },
        );
        state
            .running
            .push_back((receiver, std::mem::take(&mut state.filling_size)));
    }
}

impl<T: Send + 'static> Iterator for Pipeline<T> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Self::Item> {
        let shared = &*self.shared;
        shared.release(std::mem::take(&mut self.held));
        let mut state = shared.lock();
        let (batch, size) = loop {
            if let Some(oldest) = state.running.pop_front() {
                break oldest;
            } else if let Some(failure) = &mut state.end {
                return failure.take().map(Err);
            } else if state.filling.is_empty() {
                state = shared
                    .changed
                    .wait(state)
                    .unwrap_or_else(PoisonError::into_inner);
            } else {
                let idle = |state: &mut State<T>| state.running.is_empty();
                let waited = shared.changed.wait_timeout_while(state, PATIENCE, idle);
                (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
                if state.running.is_empty() {
                    shared.launch(&mut state);
                }
            }
        };
        drop(state);
        let result = batch
            .recv()
            .unwrap_or_else(|_| Err(Error::failed("a labelling thread stopped")));
        match size {
            HUGE_BATCH_BYTES.. => self.held = size,
            _ => shared.release(size),
        }
        Some(result)
    }
}

impl<T> Drop for Pipeline<T> {
    fn drop(&mut self) {
        self.shared.lock().end = Some(None);
        self.shared.changed.notify_all();
    }
}
