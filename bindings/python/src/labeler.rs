//! Work runs on other threads, so that the caller's can wait without the GIL and notice Ctrl-C.

use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{process, thread};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rolecall::internal::{Stop, allennlp, batch_size, spawn_batch};
use rolecall::{Input, Predicates, Record};

use crate::errors::{Error, exception};
use crate::settings::{self, Job};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

#[pyclass(frozen, module = "rolecall._native")]
pub struct Labeler(rolecall::Labeler);

#[derive(FromPyObject)]
enum Item {
    Json(PyBackedBytes),
    /// Why there is no JSON.
    Unreadable(String),
}

#[pymethods]
impl Labeler {
    #[new]
    fn new(py: Python, settings: &str) -> PyResult<Self> {
        let builder = settings::builder(settings)?;
        let (sender, receiver) = sync_channel(1);
        thread::Builder::new().spawn(move || drop(sender.send(builder.build())))?;
        wait(py, &Mutex::new(receiver)).map(Self)
    }

    #[getter]
    fn threads(&self) -> usize {
        self.0.threads()
    }

    #[getter]
    fn checksum(&self) -> &str {
        self.0.checksum()
    }

    #[getter]
    fn batch_size(&self) -> usize {
        batch_size(&self.0)
    }

    /// What was skipped while loading.
    #[getter]
    fn warnings(&self) -> Vec<&str> {
        self.0
            .warnings()
            .iter()
            .map(|skipped| skipped.message())
            .collect()
    }

    /// Starts on inputs whose positions count from `first`. `spread` shares even a small batch
    /// among the threads, which is the quicker way when it is the only one.
    fn start(&self, inputs: Vec<Item>, job: &Job, first: u64, spread: bool) -> PyResult<Batch> {
        let input = |(item, position): (Item, u64)| match item {
            Item::Json(json) => {
                Input::from_json(&String::from_utf8_lossy(&json)).or_position(position)
            }
            Item::Unreadable(why) => Input::unreadable("invalid_input", why).or_position(position),
        };
        let inputs: Vec<Input> = inputs.into_iter().zip(first..).map(input).collect();
        let (sender, receiver) = sync_channel(1);
        let as_allennlp = job.allennlp;
        // Nobody listens after Ctrl-C, or when the caller has stopped iterating.
        let finish = move |records: rolecall::Result<Vec<Record>>| {
            drop(sender.send(records.map(|records| lines(&records, as_allennlp))));
        };
        if spread {
            let (labeler, options) = (self.0.clone(), job.options.clone());
            thread::Builder::new().spawn(move || finish(labeler.label_batch(inputs, &options)))?;
        } else {
            spawn_batch(&self.0, inputs, &job.options, finish);
        }
        Ok(Batch {
            receiver: Mutex::new(receiver),
            process: process::id(),
            stop: job.stop.clone(),
        })
    }
}

fn lines(records: &[Record], as_allennlp: Option<Predicates>) -> Vec<String> {
    let line = |record| match as_allennlp {
        Some(listed) => serde_json::to_string(&allennlp(record, listed)),
        None => serde_json::to_string(record),
    };
    let lines: Result<_, _> = records.iter().map(line).collect();
    lines.expect("a record's keys are strings")
}

/// Inputs that are being labelled.
#[pyclass(frozen, module = "rolecall._native")]
pub struct Batch {
    receiver: Mutex<Receiver<rolecall::Result<Vec<String>>>>,
    process: u32,
    stop: Stop,
}

#[pymethods]
impl Batch {
    /// A line of JSON for each input.
    fn wait(&self, py: Python) -> PyResult<Vec<String>> {
        if self.process != process::id() {
            return Err(Error::new_err(
                "a pipe that was started before a fork cannot go on in the child; start another",
            ));
        }
        wait(py, &self.receiver).inspect_err(|_| self.stop.request())
    }
}

fn wait<T: Send>(py: Python, receiver: &Mutex<Receiver<rolecall::Result<T>>>) -> PyResult<T> {
    loop {
        let received = py.detach(|| {
            let receiver = receiver.lock().unwrap_or_else(PoisonError::into_inner);
            receiver.recv_timeout(SIGNAL_INTERVAL)
        });
        match received {
            Ok(result) => return result.map_err(exception),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::new_err(
                    "a thread stopped; this is a bug in rolecall",
                ));
            }
        }
    }
}
