//! What a run tells the user on standard error: progress, problems and the closing count.

use std::fmt;
use std::time::Instant;

use indicatif::{HumanCount, ProgressBar};
use serde::{Deserialize, Serialize};

use super::render::Entry;
use crate::error::{Error, Result};
use crate::progress;

/// How many problems of a kind are repeated here when the output has them all.
const SHOWN: u64 = 10;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub records: u64,
    pub warnings: u64,
    pub errors: u64,
}

impl Tally {
    /// How a run that has done all its records ends.
    pub fn outcome(&self) -> Result<()> {
        if self.errors == 0 {
            Ok(())
        } else {
            Err(Error::RecordErrors)
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let counts = [
            (self.records, "record"),
            (self.warnings, "warning"),
            (self.errors, "error"),
        ];
        let phrase = |(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        formatter.write_str(&counts.map(phrase).join(", "))
    }
}

/// The problems that an output has a place for.
#[derive(Clone, Copy)]
pub enum Holds {
    NoProblems,
    Errors,
    ErrorsAndWarnings,
}

pub struct Status {
    pub tally: Tally,
    bar: ProgressBar,
    /// How many warnings, and how many errors, are shown.
    shown: (u64, u64),
    /// Since this process began, whatever was done before a resume.
    words: u64,
    started: Instant,
}

impl Status {
    /// Every problem that the output has no place for is shown.
    pub fn new(tally: Tally, bar: ProgressBar, holds: Holds, quiet: bool) -> Self {
        let (warnings, errors) = match holds {
            Holds::ErrorsAndWarnings => (SHOWN, SHOWN),
            Holds::Errors => (u64::MAX, SHOWN),
            Holds::NoProblems => (u64::MAX, u64::MAX),
        };
        let shown = (if quiet { 0 } else { warnings }, errors);
        Self {
            tally,
            bar,
            shown,
            words: 0,
            started: Instant::now(),
        }
    }

    pub fn count(&mut self, entry: &Entry) {
        self.tally.records += 1;
        self.words += entry.words as u64;
        for warning in &entry.warnings {
            self.tally.warnings += 1;
            self.show("warning", warning, self.tally.warnings, self.shown.0);
        }
        if let Some(error) = &entry.error {
            self.tally.errors += 1;
            self.show("error", error, self.tally.errors, self.shown.1);
        }
    }

    fn show(&self, kind: &str, message: &str, number: u64, most: u64) {
        if number <= most {
            let more = if number == most {
                format!(" (further {kind}s are only in the output)")
            } else {
                String::new()
            };
            self.bar
                .suspend(|| progress::note(format_args!("{kind}: {message}{more}")));
        }
    }

    pub fn advance_to(&self, position: u64) {
        // The first step may pass over what an earlier run did, which says nothing of the speed.
        let is_first = self.bar.position() == 0;
        self.bar.set_position(position);
        if is_first {
            self.bar.reset_eta();
        }
        self.bar.set_message(format!(
            "{} records, {}",
            HumanCount(self.tally.records),
            self.rate()
        ));
    }

    fn rate(&self) -> String {
        let rate = self.words as f64 / self.started.elapsed().as_secs_f64();
        format!("{} words/s", HumanCount(rate as u64))
    }

    /// Removes the bar, and gives the closing line.
    pub fn close(&self) -> String {
        self.bar.finish_and_clear();
        format!(
            "{} ({:.1} s, {})",
            self.tally,
            self.started.elapsed().as_secs_f64(),
            self.rate()
        )
    }
}
