//! What the server counts, for Prometheus.

use std::fmt;

use prometheus_client::encoding::{EncodeLabelSet, prometheus_text};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Metric, Registry};

pub use prometheus_text::CONTENT_TYPE;

/// The upper bounds of the histogram's buckets, in seconds.
const BUCKETS: [f64; 12] = [
    0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 15.0, 60.0,
];

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
pub struct Answered {
    pub route: &'static str,
    pub status: u16,
}

pub struct Metrics {
    pub requests: Family<Answered, Counter>,
    pub seconds: Histogram,
    pub words: Counter,
    pub sentences: Counter,
    pub batches: Counter,
    pub abandoned: Counter,
    queue_length: Gauge,
    registry: Registry,
}

fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub fn new(queue_limit: usize) -> Self {
        let mut registry = Registry::with_prefix("rolecall");
        let all = &mut registry;
        let limit: Gauge = Gauge::default();
        add(all, "queue_limit", "The most requests under way", limit).set(queue_limit as i64);
        Self {
            queue_length: add(all, "queue_length", "Requests under way", Gauge::default()),
            requests: add(all, "requests", "Requests answered", Family::default()),
            seconds: add(
                all,
                "request_duration_seconds",
                "The time to read, label and render a request that succeeded",
                Histogram::new(BUCKETS),
            ),
            words: add(all, "words", "Words labelled", Counter::default()),
            sentences: add(all, "sentences", "Sentences labelled", Counter::default()),
            batches: add(all, "batches", "Batches labelled", Counter::default()),
            abandoned: add(all, "abandoned", "Clients who left", Counter::default()),
            registry,
        }
    }

    pub fn text(&self, under_way: usize) -> Result<String, fmt::Error> {
        self.queue_length.set(under_way as i64);
        let mut text = String::new();
        prometheus_text::encode(&mut text, &self.registry)?;
        Ok(text)
    }
}
