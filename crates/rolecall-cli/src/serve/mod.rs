//! The HTTP server.
//!
//! A request is let in and read (`admission`), parsed (`query`, `items`), labelled in turns with
//! the others (`scheduler`) and written (`answer`); `routes` takes it through these steps.

mod admission;
mod answer;
mod connections;
mod failure;
mod items;
mod metrics;
mod query;
mod routes;
mod scheduler;
mod token;

use std::sync::Arc;
use std::time::Duration;

use rolecall::Labeler;

pub use connections::Listener;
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

struct Server {
    /// One for each engine; the first is the default.
    labelers: Vec<Labeler>,
    limits: Limits,
    token: Option<Token>,
    admission: Admission,
    scheduler: Scheduler,
    metrics: Arc<Metrics>,
}

/// Serves until SIGTERM, and then until the requests under way are answered.
pub fn run(
    listener: Listener,
    labelers: Vec<Labeler>,
    limits: Limits,
    token: Option<Token>,
) -> Result<()> {
    let metrics = Arc::new(Metrics::default());
    let server = Server {
        scheduler: Scheduler::start(labelers.clone(), metrics.clone())?,
        admission: Admission::new(limits),
        labelers,
        limits,
        token,
        metrics,
    };
    listener.serve(routes::router(Arc::new(server)), limits.timeout)
}
