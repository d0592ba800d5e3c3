//! A training run's progress: a bar on a terminal, and lines that also suit a log file.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use indicatif::{HumanDuration, ProgressBar};
use rolecall::internal::training::Event;

use crate::progress;

/// Lines about the loss in a whole run.
const LINES: usize = 40;
const FEWEST_STEPS_IN_LINE: usize = 10;

pub struct TrainingLog {
    download: Box<dyn Fn(u64, u64) + Sync>,
    /// From the first step on.
    steps: Mutex<Option<Steps>>,
}

struct Steps {
    bar: ProgressBar,
    /// The steps since the last line: when the first ended, their losses, and the subwords after it.
    since: Instant,
    losses: Vec<f64>,
    subwords: usize,
}

impl TrainingLog {
    pub fn new() -> Self {
        Self {
            download: Box::new(progress::download()),
            steps: Mutex::default(),
        }
    }

    pub fn show(&self, event: Event) -> ControlFlow<()> {
        let mut steps = self.steps.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::Download(done, total) => (self.download)(done, total),
            Event::Note(line) => match &*steps {
                Some(steps) => steps.bar.suspend(|| progress::note(line)),
                None => progress::note(line),
            },
            Event::Step {
                done,
                total,
                epoch,
                subwords,
                loss,
            } => {
                let steps = steps.get_or_insert_with(|| {
                    let bar = progress::bar(Some(total as u64)).with_position(done as u64);
                    bar.reset_eta();
                    Steps {
                        bar,
                        since: Instant::now(),
                        losses: Vec::new(),
                        subwords: 0,
                    }
                });
                steps.record(subwords, loss);
                steps.bar.set_position(done as u64);
                steps
                    .bar
                    .set_message(format!("epoch {epoch}, loss {:.3}", steps.mean_loss()));
                if done % (total / LINES).max(FEWEST_STEPS_IN_LINE) == 0 && steps.losses.len() > 1 {
                    steps.write_line(done, total);
                }
            }
        }
        ControlFlow::Continue(())
    }
}

impl Steps {
    fn record(&mut self, subwords: usize, loss: f64) {
        if self.losses.is_empty() {
            (self.since, self.subwords) = (Instant::now(), 0);
        } else {
            self.subwords += subwords;
        }
        self.losses.push(loss);
    }

    fn mean_loss(&self) -> f64 {
        self.losses.iter().sum::<f64>() / self.losses.len() as f64
    }

    fn write_line(&mut self, done: usize, total: usize) {
        let elapsed = self.since.elapsed();
        let rate = self.subwords as f64 / elapsed.as_secs_f64();
        let left =
            HumanDuration(elapsed.mul_f64((total - done) as f64 / (self.losses.len() - 1) as f64));
        let line = format!(
            "step {done} of {total}: loss {:.4}, {rate:.0} subwords/s, {left} left",
            self.mean_loss()
        );
        self.bar.suspend(|| progress::note(line));
        self.losses.clear();
    }
}
