//! Bounds the requests under way and their memory, and keeps room for small ones.
//!
//! Labelled text takes some fifty times the memory of its request. So only a few large requests
//! are worked on at once, and the rest wait as the bytes in which they came.

use std::sync::Arc;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::HeaderMap;
use tokio::sync::{OwnedSemaphorePermit as Permit, Semaphore};

use super::failure::Failure;
use super::outbox::{CHUNK_BYTES, Outbox};
use super::query::Query;
use super::{Limits, body};

/// A request of up to this many bytes, about two pages, never waits for a longer one to finish.
pub const SMALL: usize = 8_000;

/// One of up to this many waits only for others of its class.
const MEDIUM: usize = 128_000;

/// How many of the largest requests of a class are worked on at once.
const MEDIUM_AT_ONCE: usize = 8;
const LARGE_AT_ONCE: usize = 2;

/// The trees of a short text can take a few megabytes.
const WITH_TREES_AT_ONCE: usize = 16;

/// A request for explanations counts as this many times its size.
const EXPLAINED: usize = 4;

pub struct Admission {
    limits: Limits,
    places: Arc<Semaphore>,
    /// A request that is not small takes one of these too. There are half as many.
    large_places: Arc<Semaphore>,
    /// These two count kilobytes of requests.
    medium_work: Arc<Semaphore>,
    large_work: Arc<Semaphore>,
    tree_work: Arc<Semaphore>,
    /// These two count the chunks of answers. They are apart so that clients who leave large
    /// answers unread cannot keep the others from theirs.
    answers: Arc<Semaphore>,
    large_answers: Arc<Semaphore>,
}

/// What a request holds while it is under way.
#[derive(Default)]
pub struct Pass(Vec<Permit>);

impl Pass {
    fn take(&mut self, from: &Arc<Semaphore>) -> Result<(), Failure> {
        let permit = from.clone().try_acquire_owned();
        self.0.push(permit.map_err(|_| Failure::busy())?);
        Ok(())
    }

    async fn wait_for(&mut self, from: &Arc<Semaphore>, count: usize) -> Result<(), Failure> {
        let permit = from.clone().acquire_many_owned(count as u32).await;
        self.0.push(permit.map_err(Failure::internal)?);
        Ok(())
    }
}

fn kilobytes(bytes: usize) -> usize {
    bytes.div_ceil(1000)
}

impl Limits {
    /// The most bytes of an answer. A JSON record is some thirty times its text.
    fn answer(&self) -> usize {
        self.body.max(1_000_000).saturating_mul(64)
    }

    fn large_work(&self) -> usize {
        LARGE_AT_ONCE * kilobytes(self.body.max(MEDIUM))
    }
}

impl Admission {
    pub fn new(limits: Limits) -> Self {
        let permits = |count| Arc::new(Semaphore::new(count));
        let chunks = limits.answer().div_ceil(CHUNK_BYTES);
        Self {
            limits,
            places: permits(limits.queue),
            large_places: permits(limits.queue.div_ceil(2)),
            medium_work: permits(MEDIUM_AT_ONCE * kilobytes(MEDIUM)),
            large_work: permits(limits.large_work()),
            tree_work: permits(WITH_TREES_AT_ONCE),
            answers: permits(chunks),
            large_answers: permits(LARGE_AT_ONCE * chunks),
        }
    }

    pub fn under_way(&self) -> usize {
        self.limits.queue - self.places.available_permits()
    }

    /// Reads a body, and waits until it may be worked on.
    pub async fn admit(
        &self,
        query: &Query,
        headers: &HeaderMap,
        body: &mut Body,
    ) -> Result<(Vec<u8>, Pass), Failure> {
        let mut pass = Pass::default();
        let bytes = self.read(headers, body, &mut pass).await?;
        // Only now, so that clients who send slowly cannot fill the queue.
        pass.take(&self.places)?;
        match bytes.len() * if query.options.explain { EXPLAINED } else { 1 } {
            ..=SMALL => {}
            size @ ..=MEDIUM => pass.wait_for(&self.medium_work, kilobytes(size)).await?,
            size => {
                let count = kilobytes(size).min(self.limits.large_work());
                pass.wait_for(&self.large_work, count).await?;
            }
        }
        if query.wants_trees() {
            pass.wait_for(&self.tree_work, 1).await?;
        }
        Ok((bytes, pass))
    }

    async fn read(
        &self,
        headers: &HeaderMap,
        body: &mut Body,
        pass: &mut Pass,
    ) -> Result<Vec<u8>, Failure> {
        let limit = self.limits.body;
        let mut count = |length: usize| match length {
            _ if length > limit => Err(Failure::too_large(format!(
                "the request is over the limit of {limit} bytes; split it, or raise --max-body"
            ))),
            _ if length > SMALL && pass.0.is_empty() => pass.take(&self.large_places),
            _ => Ok(()),
        };
        let says_gzip = body::says_gzip(headers)?;
        // The announced length counts before anything is read, and the real one as it arrives.
        let mut length = body.size_hint().lower().try_into().unwrap_or(usize::MAX);
        let (mut bytes, mut chunk) = (Vec::new(), Bytes::new());
        loop {
            length = length.max(bytes.len() + chunk.len());
            count(length)?;
            bytes.reserve(length - bytes.len());
            bytes.extend_from_slice(&chunk);
            match body::next_chunk(body).await? {
                Some(next) => chunk = next,
                None => break,
            }
        }
        if says_gzip || body::is_gzip(&bytes) {
            bytes = body::gunzip(&bytes, count)?;
        }
        bytes.shrink_to_fit();
        Ok(bytes)
    }

    /// Room for the answer to a request of this many bytes.
    pub fn outbox(&self, request: usize) -> Outbox {
        let room = match request {
            ..=MEDIUM => &self.answers,
            _ => &self.large_answers,
        };
        Outbox::new(room.clone(), self.limits.answer())
    }
}
