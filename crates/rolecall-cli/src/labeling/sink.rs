//! The bytes of a run, gzipped or not, and the last point at which they can be cut.

use std::io::{self, BufWriter, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use super::journal::Checkpoint;
use super::status::Tally;

/// A gzip file is a series of members, and can be continued only between two. A member ends after
/// the record that fills it, so the bytes depend on the records alone, never on time or threads.
const MEMBER_BYTES: usize = 512 << 10;

/// One thread compresses what all the others label, so speed counts for more than the last tenth.
const GZIP_LEVEL: u32 = 3;

pub struct Sink {
    writer: Box<dyn Write>,
    gzip: bool,
    /// The open member, and how much has gone into it.
    member: Option<(GzEncoder<Vec<u8>>, usize)>,
    length: u64,
    /// Between records, this is of the bytes before the checkpoint.
    pub digest: Sha256,
    pub checkpoint: Checkpoint,
    /// Why a write failed. Its caller gets only the kind.
    pub failure: Option<io::Error>,
}

impl Sink {
    pub fn new(writer: impl Write + 'static, gzip: bool, start: (Checkpoint, Sha256)) -> Self {
        let (checkpoint, digest) = start;
        Self {
            writer: Box::new(BufWriter::with_capacity(64 << 10, writer)),
            gzip,
            member: None,
            length: checkpoint.bytes,
            digest,
            checkpoint,
            failure: None,
        }
    }

    fn emit(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)?;
        self.digest.update(bytes);
        self.length += bytes.len() as u64;
        Ok(())
    }

    fn compress(&mut self, bytes: &[u8]) -> io::Result<()> {
        let (encoder, length) = self.member.get_or_insert_with(new_member);
        *length += bytes.len();
        encoder.write_all(bytes)
    }

    /// `tally` counts up to and including the record.
    pub fn end_record(&mut self, tally: Tally) -> io::Result<()> {
        match &self.member {
            Some((_, length)) if *length < MEMBER_BYTES => Ok(()),
            None if self.gzip => Ok(()),
            _ => self.cut(tally),
        }
    }

    /// Ends the open member, and moves the checkpoint there.
    pub fn cut(&mut self, tally: Tally) -> io::Result<()> {
        // An empty file is no gzip file.
        let first = (self.gzip && self.length == 0).then(new_member);
        if let Some((encoder, _)) = self.member.take().or(first) {
            self.emit(&encoder.finish()?)?;
        }
        (self.checkpoint.bytes, self.checkpoint.tally) = (self.length, tally);
        Ok(())
    }
}

fn new_member() -> (GzEncoder<Vec<u8>>, usize) {
    (GzEncoder::new(Vec::new(), Compression::new(GZIP_LEVEL)), 0)
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = if self.gzip {
            self.compress(bytes)
        } else {
            self.emit(bytes)
        };
        written
            .map(|()| bytes.len())
            .map_err(|error| self.failure.insert(error).kind().into())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
