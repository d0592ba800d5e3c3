//! Fills batches from all requests in turn, a sentence at a time.
//!
//! So concurrent requests share batches, a short request passes a long one even if that is a
//! single text, and a request whose client has left is dropped at its next turn.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use rolecall::Labeler;
use rolecall::internal::{Answer, Job, answer_pieces, batch_words};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::failure::Failure;
use super::metrics::Metrics;
use crate::error::{Error, Result};

/// Clients whose requests shared a batch come back together, and a batch of the first alone would
/// spend its time on reading weights. So a thread waits while more keep coming, this long each
/// time and this often at most. A lone client never waits.
const PAUSE: Duration = Duration::from_micros(500);
const MAX_PAUSES: usize = 8;

type Reply = std::result::Result<(usize, Answer), Failure>;

/// A job from one of its pieces on.
#[derive(Clone)]
struct Turn {
    job: Arc<Job>,
    piece: usize,
    replies: UnboundedSender<Reply>,
}

/// Its threads serve all engines, and end when it is dropped.
pub struct Scheduler(Arc<Shared>);

struct Shared {
    labelers: Vec<Labeler>,
    metrics: Arc<Metrics>,
    state: Mutex<State>,
    work: Condvar,
}

struct State {
    /// One for each labeler.
    queues: Vec<VecDeque<Turn>>,
    last_served: usize,
    stopped: bool,
}

impl Scheduler {
    pub fn start(labelers: Vec<Labeler>, metrics: Arc<Metrics>) -> Result<Self> {
        let threads = labelers[0].threads();
        let state = Mutex::new(State {
            queues: vec![VecDeque::new(); labelers.len()],
            last_served: 0,
            stopped: false,
        });
        let scheduler = Self(Arc::new(Shared {
            labelers,
            metrics,
            state,
            work: Condvar::new(),
        }));
        for index in 0..threads {
            let shared = scheduler.0.clone();
            let thread = thread::Builder::new().name(format!("rolecall-{index}"));
            let started = thread.spawn(move || shared.label_until_stopped());
            started.map_err(|error| Error::failed(format!("could not start a thread: {error}")))?;
        }
        Ok(scheduler)
    }

    /// The job again, with an answer for each piece. Dropping the future abandons the job.
    pub async fn answer(
        &self,
        engine: usize,
        job: Job,
    ) -> std::result::Result<(Job, Vec<Answer>), Failure> {
        let count = job.pieces();
        let job = Arc::new(job);
        let (replies, mut received) = unbounded_channel();
        if count > 0 {
            let (job, piece) = (job.clone(), 0);
            let turn = Turn {
                job,
                piece,
                replies,
            };
            self.0.lock().queues[engine].push_back(turn);
            self.0.work.notify_one();
        }
        let lost = || Failure::internal("a labelling thread stopped");
        let mut answers = Vec::with_capacity(count);
        while answers.len() < count {
            answers.push(received.recv().await.ok_or_else(lost)??);
        }
        answers.sort_unstable_by_key(|&(piece, _)| piece);
        let answers = answers.into_iter().map(|(_, answer)| answer).collect();
        Ok((Arc::into_inner(job).ok_or_else(lost)?, answers))
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        self.0.lock().stopped = true;
        self.0.work.notify_all();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn label_until_stopped(&self) {
        let mut expected = 0;
        while let Some((engine, batch)) = self.next_batch(expected) {
            let is_last = |turn: &&Turn| turn.piece + 1 == turn.job.pieces();
            expected = batch.iter().filter(is_last).count();
            self.label(&self.labelers[engine], batch);
        }
    }

    /// `expected` requests were just completed, so their clients may be about to send more.
    fn next_batch(&self, expected: usize) -> Option<(usize, Vec<Turn>)> {
        let mut state = self.lock();
        let engine = loop {
            let count = state.queues.len();
            let mut engines = (1..=count).map(|step| (state.last_served + step) % count);
            match engines.find(|&engine| !state.queues[engine].is_empty()) {
                _ if state.stopped => return None,
                Some(engine) => break engine,
                None => state = (self.work.wait(state)).unwrap_or_else(PoisonError::into_inner),
            }
        };
        state.last_served = engine;
        let (mut batch, mut room) = (Vec::new(), batch_words(&self.labelers[engine]));
        fill(&mut batch, &mut room, &mut state.queues[engine]);
        for _ in 0..MAX_PAUSES {
            let before = batch.len();
            if room == 0 || before >= expected {
                break;
            }
            drop(state);
            thread::sleep(PAUSE);
            state = self.lock();
            fill(&mut batch, &mut room, &mut state.queues[engine]);
            if batch.len() == before {
                break;
            }
        }
        if state.queues.iter().any(|queue| !queue.is_empty()) {
            self.work.notify_one();
        }
        Some((engine, batch))
    }

    fn label(&self, labeler: &Labeler, batch: Vec<Turn>) {
        if batch.is_empty() {
            return;
        }
        let pieces = Vec::from_iter(batch.iter().map(|turn| (&*turn.job, turn.piece)));
        let answers = match catch_unwind(AssertUnwindSafe(|| answer_pieces(labeler, &pieces))) {
            Ok(answers) => answers.map_err(Failure::from),
            Err(_) => Err(Failure::internal("this is a bug in rolecall")),
        };
        let words: usize = pieces.iter().map(|(job, piece)| job.words(*piece)).sum();
        self.metrics.words.inc_by(words as u64);
        self.metrics.sentences.inc_by(batch.len() as u64);
        self.metrics.batches.inc();

        // Lets go of the jobs before any reply, since each request takes its own back at the last.
        let mut addresses = Vec::with_capacity(batch.len());
        for turn in batch {
            addresses.push((turn.piece, turn.replies));
        }
        let mut answers = answers.map(Vec::into_iter);
        for (piece, replies) in addresses {
            let reply = match &mut answers {
                Ok(answers) => answers.next().map(|answer| Ok((piece, answer))),
                Err(failure) => Some(Err(failure.clone())),
            };
            // Nobody listens for an abandoned request.
            let _ = reply.map(|reply| replies.send(reply));
        }
    }
}

/// Takes a piece from each job in turn, until they have `room` words.
fn fill(batch: &mut Vec<Turn>, room: &mut usize, queue: &mut VecDeque<Turn>) {
    while *room > 0
        && let Some(turn) = queue.pop_front()
    {
        if turn.replies.is_closed() {
            continue;
        }
        *room = room.saturating_sub(turn.job.words(turn.piece));
        let piece = turn.piece + 1;
        if piece < turn.job.pieces() {
            queue.push_back(Turn {
                piece,
                ..turn.clone()
            });
        }
        batch.push(turn);
    }
}
