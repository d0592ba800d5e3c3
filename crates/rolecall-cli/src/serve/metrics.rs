//! Counters, in Prometheus's text format.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// The upper bounds of the histogram's buckets, in seconds.
const BUCKETS: [f64; 12] = [
    0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 15.0, 60.0,
];

#[derive(Default)]
pub struct Metrics {
    pub words: AtomicU64,
    pub sentences: AtomicU64,
    pub batches: AtomicU64,
    pub abandoned: AtomicU64,
    responses: Mutex<BTreeMap<(&'static str, u16), u64>>,
    durations: Mutex<Histogram>,
}

#[derive(Clone, Default)]
struct Histogram {
    within: [u64; BUCKETS.len()],
    count: u64,
    seconds: f64,
}

fn locked<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Metrics {
    pub fn count_response(&self, route: &'static str, status: u16) {
        *locked(&self.responses).entry((route, status)).or_default() += 1;
    }

    pub fn count_duration(&self, duration: Duration) {
        let (seconds, mut histogram) = (duration.as_secs_f64(), locked(&self.durations));
        for (within, bound) in histogram.within.iter_mut().zip(BUCKETS) {
            *within += u64::from(seconds <= bound);
        }
        histogram.count += 1;
        histogram.seconds += seconds;
    }

    pub fn text(&self, under_way: usize, queue: usize) -> String {
        let mut text = String::new();
        // A sample is what follows the name on its line.
        let mut family = |name: &str, kind: &str, help: &str, samples: Vec<String>| {
            text += &format!("# HELP rolecall_{name} {help}\n# TYPE rolecall_{name} {kind}\n");
            text.extend(samples.iter().map(|s| format!("rolecall_{name}{s}\n")));
        };

        let responses = locked(&self.responses).clone().into_iter();
        let responses = responses.map(|((route, status), count)| {
            format!("{{route=\"{route}\",status=\"{status}\"}} {count}")
        });
        let help = "Requests answered.";
        family("requests_total", "counter", help, responses.collect());

        let durations = locked(&self.durations).clone();
        let bucket = |(bound, count)| format!("_bucket{{le=\"{bound}\"}} {count}");
        let mut samples = Vec::from_iter(BUCKETS.iter().zip(durations.within).map(bucket));
        samples.push(format!("_bucket{{le=\"+Inf\"}} {}", durations.count));
        samples.push(format!("_sum {}", durations.seconds));
        samples.push(format!("_count {}", durations.count));
        let help = "The time to read, label and render a request that succeeded.";
        family("request_duration_seconds", "histogram", help, samples);

        for (name, help, counter) in [
            ("words", "Words labelled.", &self.words),
            ("sentences", "Sentences labelled.", &self.sentences),
            ("batches", "Batches labelled.", &self.batches),
            ("abandoned", "Requests whose client left.", &self.abandoned),
        ] {
            let sample = vec![format!(" {}", counter.load(Relaxed))];
            family(&format!("{name}_total"), "counter", help, sample);
        }
        for (name, help, value) in [
            ("queue_length", "Requests under way.", under_way),
            ("queue_limit", "The most requests under way.", queue),
        ] {
            family(name, "gauge", help, vec![format!(" {value}")]);
        }
        text
    }
}
