//! Bounds the requests under way and their memory, and keeps room for small ones.
//!
//! Labelled text takes some fifty times the memory of its request. So only a few large requests
//! are worked on at once, and the rest wait as the bytes in which they came.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use tokio::sync::{OwnedSemaphorePermit as Permit, Semaphore};

use super::Limits;
use super::failure::Failure;

/// A request of up to this many bytes, about two pages, never waits for another one to finish.
pub const SMALL: usize = 8_000;

/// One of up to this many waits only for others of its class.
const MEDIUM: usize = 128_000;

/// How many of the largest requests of a class are worked on at once.
const MEDIUM_AT_ONCE: usize = 8;
const LARGE_AT_ONCE: usize = 2;

/// How many of the largest answers may be waiting for their clients to read them.
const UNREAD_ANSWERS: usize = 4;

/// How long the body of a refused request is still read.
const DISCARD_TIME: Duration = Duration::from_secs(2);

pub struct Admission {
    limits: Limits,
    places: Arc<Semaphore>,
    /// A request that is not small takes one of these too. There are half as many.
    large_places: Arc<Semaphore>,
    /// These three count kilobytes.
    medium_work: Arc<Semaphore>,
    large_work: Arc<Semaphore>,
    unread: Arc<Semaphore>,
}

/// What a request holds while it is under way.
#[derive(Default)]
pub struct Pass(Vec<Permit>);

impl Pass {
    fn take(&mut self, from: &Arc<Semaphore>, count: u32) -> Result<(), Failure> {
        let permit = from.clone().try_acquire_many_owned(count);
        self.0.push(permit.map_err(|_| Failure::busy())?);
        Ok(())
    }
}

fn kilobytes(bytes: usize) -> u32 {
    bytes.div_ceil(1000) as u32
}

impl Limits {
    /// The most bytes of an answer. A JSON record is some thirty times its text.
    pub(super) fn answer(&self) -> usize {
        self.body.max(1_000_000).saturating_mul(64)
    }
}

impl Admission {
    pub fn new(limits: Limits) -> Self {
        let permits = |count| Arc::new(Semaphore::new(count));
        let room = |count: usize, bytes| permits(count * kilobytes(bytes) as usize);
        Self {
            limits,
            places: permits(limits.queue),
            large_places: permits(limits.queue.div_ceil(2)),
            medium_work: room(MEDIUM_AT_ONCE, MEDIUM),
            large_work: room(LARGE_AT_ONCE, limits.body),
            unread: room(UNREAD_ANSWERS, limits.answer()),
        }
    }

    pub fn under_way(&self) -> usize {
        self.limits.queue - self.places.available_permits()
    }

    /// Reads a body, and waits until it may be worked on.
    pub async fn admit(&self, body: &mut Body) -> Result<(Vec<u8>, Pass), Failure> {
        let (mut bytes, mut pass) = (Vec::new(), Pass::default());
        // The announced length counts before anything is read, and the real one as it arrives.
        let mut length = body.size_hint().lower().try_into().unwrap_or(usize::MAX);
        let mut chunk = Bytes::new();
        loop {
            length = length.max(bytes.len() + chunk.len());
            if length > self.limits.body {
                return Err(Failure::too_large(format!(
                    "the request is over the limit of {} bytes; split it, or raise --max-body",
                    self.limits.body
                )));
            }
            if length > SMALL && pass.0.is_empty() {
                pass.take(&self.large_places, 1)?;
            }
            bytes.reserve(length - bytes.len());
            bytes.extend_from_slice(&chunk);
            match next_chunk(body).await? {
                Some(next) => chunk = next,
                None => break,
            }
        }
        // Only now, so that clients who send slowly cannot fill the queue.
        pass.take(&self.places, 1)?;
        if length > SMALL {
            let class = match length {
                ..=MEDIUM => &self.medium_work,
                _ => &self.large_work,
            };
            let turn = class.clone().acquire_many_owned(kilobytes(length)).await;
            pass.0.push(turn.map_err(Failure::internal)?);
        }
        Ok((bytes, pass))
    }

    /// Room for an answer until its client has read it.
    pub fn admit_answer(&self, bytes: usize) -> Result<Pass, Failure> {
        let mut pass = Pass::default();
        pass.take(&self.unread, kilobytes(bytes))?;
        Ok(pass)
    }
}

async fn next_chunk(body: &mut Body) -> Result<Option<Bytes>, Failure> {
    let frame = poll_fn(|context| Pin::new(&mut *body).poll_frame(context)).await;
    let broken = |_| Failure::invalid("invalid_body", "the request's body broke off");
    let frame = frame.transpose().map_err(broken)?;
    Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
}

/// Most clients read no answer until they have sent all, and would see only a reset connection.
pub async fn discard(mut body: Body) {
    let rest = async { while let Ok(Some(_)) = next_chunk(&mut body).await {} };
    let _ = tokio::time::timeout(DISCARD_TIME, rest).await;
}
