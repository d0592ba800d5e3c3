//! The HTTP server.
//!
//! A request is let in (`admission`) and read (`body`), parsed (`query`, `items`), labelled in turns
//! with the others (`scheduler`), and written (`answer`) into an `outbox`; `labelling` takes it
//! through these steps.

mod admission;
mod answer;
mod body;
mod connections;
mod cors;
mod failure;
mod items;
mod labelling;
mod metrics;
mod outbox;
mod page;
mod query;
mod routes;
mod scheduler;
mod token;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use rolecall::Labeler;

pub use connections::Listener;
pub use cors::Origin;
pub use token::Token;

use crate::error::Result;
use admission::Admission;
use metrics::Metrics;
use scheduler::Scheduler;

#[derive(Clone, Copy)]
pub struct Limits {
    /// The most bytes of one request.
    pub body: usize,
    /// The most requests under way.
    pub queue: usize,
    pub timeout: Duration,
}

pub struct Settings {
    /// One for each engine; the first is the default.
    pub labelers: Vec<Labeler>,
    /// For the keys of statements.
    pub aliases: BTreeMap<String, String>,
    pub limits: Limits,
    pub token: Option<Token>,
    pub origins: Vec<Origin>,
}

struct Server {
    settings: Settings,
    admission: Admission,
    scheduler: Scheduler,
    metrics: Arc<Metrics>,
}

/// Serves until SIGTERM, and then until the requests under way are answered.
pub fn run(listener: Listener, settings: Settings) -> Result<()> {
    let limits = settings.limits;
    let metrics = Arc::new(Metrics::new(limits.queue));
    let server = Server {
        scheduler: Scheduler::start(settings.labelers.clone(), metrics.clone())?,
        admission: Admission::new(limits),
        settings,
        metrics,
    };
    listener.serve(routes::router(Arc::new(server)), limits.timeout)
}
