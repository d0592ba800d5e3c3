//! Labels an iterator lazily, in order.

use std::collections::VecDeque;
use std::iter::Fuse;
use std::sync::mpsc::{Receiver, sync_channel};

use super::{Input, Labeler, Options, batch_size, spawn_batch};
use crate::input::input_size;
use crate::{Error, Record, Result};

/// The records of [`Labeler::stream`]. It ends after the first `Err`, which means wrong options
/// or a failed engine; an input that cannot be used is an error record, and the stream goes on.
#[must_use = "a stream labels nothing until it is iterated"]
pub struct Stream<I> {
    labeler: Labeler,
    options: Options,
    /// `None` after a failure.
    inputs: Option<Fuse<I>>,
    position: u64,
    /// Batches under way, oldest first, with their sizes.
    running: VecDeque<(Receiver<Result<Vec<Record>>>, usize)>,
    ready: std::vec::IntoIter<Record>,
}

impl<I: Iterator<Item: Into<Input>>> Stream<I> {
    pub(super) fn new(labeler: Labeler, inputs: I, options: Options) -> Self {
        let (position, running, ready) = Default::default();
        Self {
            labeler,
            options,
            inputs: Some(inputs.fuse()),
            position,
            running,
            ready,
        }
    }

    /// Starts batches until every thread has one at hand and one waiting.
    fn read_ahead(&mut self) {
        let batch_size = batch_size(&self.labeler);
        let wanted = (2 * self.labeler.threads() + 1) * batch_size;
        while self.running.iter().map(|(_, size)| size).sum::<usize>() < wanted {
            let (mut batch, mut size) = (Vec::new(), 0);
            while size < batch_size
                && let Some(input) = self.inputs.as_mut().and_then(Iterator::next)
            {
                self.position += 1;
                let input = input.into().or_position(self.position);
                size += input_size(&input);
                batch.push(input);
            }
            if batch.is_empty() {
                return;
            }
            let (sender, receiver) = sync_channel(1);
            // Nobody listens if the stream was dropped.
            spawn_batch(&self.labeler, batch, &self.options, move |done| {
                drop(sender.send(done))
            });
            self.running.push_back((receiver, size));
        }
    }
}

impl<I: Iterator<Item: Into<Input>>> Iterator for Stream<I> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.len() == 0 {
            self.read_ahead();
            let (batch, _) = self.running.pop_front()?;
            let lost = |_| Err(Error::Runtime("a labelling thread stopped".into()));
            match batch.recv().unwrap_or_else(lost) {
                Ok(records) => self.ready = records.into_iter(),
                Err(error) => {
                    self.inputs = None;
                    self.running.clear();
                    return Some(Err(error));
                }
            }
        }
        self.ready.next().map(Ok)
    }
}
