//! An answer, from its first byte until its client has read it.
//!
//! Every format is written into one of these. Each chunk is counted against the room for all
//! answers before it is allocated, and gives its room back when it is sent.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::body::{Bytes, HttpBody};
use hyper::body::{Frame, SizeHint};
use tokio::sync::{OwnedSemaphorePermit as Permit, Semaphore};

use super::connections::Deadline;
use super::failure::Failure;

pub const CHUNK_BYTES: usize = 32_000;

pub struct Outbox {
    chunks: VecDeque<Chunk>,
    length: usize,
    limit: usize,
    room: Arc<Semaphore>,
    refusal: Option<Failure>,
}

#[derive(Default)]
struct Chunk {
    bytes: Vec<u8>,
    /// The first has none: the number of connections bounds those, and a short answer never fails.
    _room: Option<Permit>,
    deadline: Option<Deadline>,
}

impl AsRef<[u8]> for Chunk {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Outbox {
    pub fn new(room: Arc<Semaphore>, limit: usize) -> Self {
        Self {
            chunks: [Chunk::default()].into(),
            length: 0,
            limit,
            room,
            refusal: None,
        }
    }

    /// Takes out all that was written, and starts again.
    pub fn take_written(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.room.clone(), self.limit))
    }

    /// Why a write failed, which says more than what a format made of that.
    pub fn refusal(&mut self) -> Option<Failure> {
        self.refusal.take()
    }

    /// Keeps the deadline running until the last byte is sent.
    pub fn send_by(&mut self, deadline: Deadline) {
        if let Some(last) = self.chunks.back_mut() {
            last.deadline = Some(deadline);
        }
    }

    /// Fails if so many more bytes would pass the limit.
    pub fn expect(&self, bytes: usize) -> Result<(), Failure> {
        if self.length.saturating_add(bytes) > self.limit {
            return Err(Failure::too_large(format!(
                "the answer would be over the limit of {} bytes; send less at a time",
                self.limit
            )));
        }
        Ok(())
    }

    fn append(&mut self, bytes: &[u8]) -> Result<usize, Failure> {
        self.expect(bytes.len())?;
        if self.length == self.chunks.len() * CHUNK_BYTES && !bytes.is_empty() {
            let room = self.room.clone().try_acquire_owned();
            self.chunks.push_back(Chunk {
                _room: Some(room.map_err(|_| Failure::busy())?),
                bytes: Vec::with_capacity(CHUNK_BYTES),
                deadline: None,
            });
        }
        let last = self.chunks.len() - 1;
        let last = &mut self.chunks[last].bytes;
        let count = bytes.len().min(CHUNK_BYTES - last.len());
        last.extend_from_slice(&bytes[..count]);
        self.length += count;
        Ok(count)
    }
}

impl io::Write for Outbox {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.append(bytes).map_err(|refusal| {
            self.refusal = Some(refusal);
            io::ErrorKind::StorageFull.into()
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// For rows that are packed into another outbox.
impl io::Read for Outbox {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(Chunk { bytes, .. }) = self.chunks.front_mut() else {
            return Ok(0);
        };
        let count = bytes.as_slice().read(buffer)?;
        bytes.drain(..count);
        if bytes.is_empty() {
            self.chunks.pop_front();
        }
        Ok(count)
    }
}

impl HttpBody for Outbox {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        _: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let chunk = self.chunks.pop_front().map(Bytes::from_owner);
        self.length -= chunk.as_ref().map_or(0, Bytes::len);
        Poll::Ready(chunk.map(|chunk| Ok(Frame::data(chunk))))
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.length as u64)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use axum::response::IntoResponse;

    use super::*;

    #[test]
    fn answers_share_their_room_and_give_it_back() {
        let room = Arc::new(Semaphore::new(2));
        let status = |length: usize| {
            let mut outbox = Outbox::new(room.clone(), 3 * CHUNK_BYTES);
            let written = outbox.write_all(&vec![0; length]);
            let refusal = outbox.refusal().map(|it| it.into_response().status());
            assert_eq!(written.is_err(), refusal.is_some());
            (refusal.map_or(200, u16::from), outbox)
        };
        assert_eq!(status(3 * CHUNK_BYTES + 1).0, 413);
        let unread = status(3 * CHUNK_BYTES);
        assert_eq!((unread.0, room.available_permits()), (200, 0));
        assert_eq!(status(CHUNK_BYTES).0, 200);
        assert_eq!(status(CHUNK_BYTES + 1).0, 503);
        drop(unread);
        assert_eq!(status(CHUNK_BYTES + 1).0, 200);
    }
}
