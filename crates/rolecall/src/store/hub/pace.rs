//! When a download is given up. A slow one may take hours; one that gets nowhere ends soon.

use std::time::{Duration, Instant};

/// Fewer new bytes than these, in a whole [`Patience::stall`], are next to nothing.
const HEADWAY_BYTES: u64 = 256 << 10;

#[derive(Clone, Copy)]
pub(super) struct Patience {
    /// After this long without a byte, a connection is dropped.
    pub silence: Duration,
    /// After this long without headway, the download fails; with a last silence, two minutes.
    pub stall: Duration,
    /// The wait before the first retry, which doubles with each one that brings nothing.
    pub first_wait: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        Self {
            silence: Duration::from_secs(30),
            stall: Duration::from_secs(85),
            first_wait: Duration::from_millis(250),
        }
    }
}

/// One clock for all the files of an encoder.
pub(super) struct Pace {
    pub patience: Patience,
    headway_at: Instant,
    bytes_since: u64,
    /// The most that there has been of the current file: bytes that keep coming again are no headway.
    longest: u64,
    started_again: bool,
}

impl Pace {
    pub fn new(patience: Patience) -> Self {
        Self {
            patience,
            headway_at: Instant::now(),
            bytes_since: 0,
            longest: 0,
            started_again: false,
        }
    }

    pub fn start_file(&mut self, length: u64) {
        (self.longest, self.started_again) = (length, false);
    }

    /// Notes that the file comes from its start. A server without ranges may do that once.
    pub fn start_again(&mut self) {
        if self.longest > 0 && !self.started_again {
            (self.longest, self.started_again) = (0, true);
        }
    }

    pub fn longest(&self) -> u64 {
        self.longest
    }

    /// Notes that the current file has this length.
    pub fn reach(&mut self, length: u64) {
        self.bytes_since += length.saturating_sub(self.longest);
        self.longest = self.longest.max(length);
        if self.bytes_since >= HEADWAY_BYTES {
            (self.headway_at, self.bytes_since) = (Instant::now(), 0);
        }
    }

    /// The time that is left without further headway, or the reason to give up.
    pub fn time_left(&self) -> Result<Duration, String> {
        let stall = self.patience.stall;
        (stall.checked_sub(self.headway_at.elapsed()))
            .ok_or_else(|| format!("next to nothing arrived in {} s", stall.as_secs()))
    }
}
