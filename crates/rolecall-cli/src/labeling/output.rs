//! Where records go: a stream, or a file that a later run can continue.

use std::fs::{File, TryLockError};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::journal::{self, Checkpoint, Journal, Run};
use super::status::Tally;
use crate::error::{Error, Result};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);

/// A gzip file is a series of members, and can be continued only between two. A member ends after
/// the record that fills it, so the bytes depend on the records alone, never on time or threads.
const MEMBER_BYTES: usize = 512 << 10;

/// One thread compresses what all the others label, so speed counts for more than the last tenth.
const GZIP_LEVEL: u32 = 3;

/// What to do about a file that is already there.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    ReplaceIfFinished,
    Overwrite,
    Resume,
}

pub struct Output {
    name: PathBuf,
    writer: BufWriter<Box<dyn Write>>,
    gzip: bool,
    /// The open member, and how much has gone into it.
    member: Option<(GzEncoder<Vec<u8>>, usize)>,
    /// The last point at which the output could be continued.
    checkpoint: Checkpoint,
    journal: Option<JournalledFile>,
}

struct JournalledFile {
    file: File,
    run: Run,
    saved: Instant,
}

impl Output {
    pub fn stdout() -> Self {
        Self::new(Path::new("standard output"), Box::new(io::stdout()))
    }

    fn new(name: &Path, writer: Box<dyn Write>) -> Self {
        Self {
            name: name.to_owned(),
            writer: BufWriter::with_capacity(64 << 10, writer),
            gzip: name
                .extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("gz")),
            member: None,
            checkpoint: Checkpoint::default(),
            journal: None,
        }
    }

    pub fn file(path: &Path, run: Run, existing: Existing) -> Result<Self> {
        let (failed, name) = (Error::io(path), path.display());
        let mut file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .map_err(&failed)?;
        let metadata = file.metadata().map_err(&failed)?;
        if !metadata.is_file() || path.starts_with("/dev/fd") || path == Path::new("/dev/stdout") {
            if existing == Existing::Resume {
                return Err(Error::Usage(format!(
                    "--resume needs a regular file, which {name} is not"
                )));
            }
            return Ok(Self::new(path, Box::new(file)));
        }
        // Some file systems have no locks; that is no reason not to run.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::Failed(format!(
                "{name}: another run is writing this file"
            )));
        }
        let checkpoint = starting_point(path, metadata.len(), &run, existing)
            .map_err(|cause| Error::Failed(format!("{name}: {cause}")))?;
        if !checkpoint.complete {
            // The journal first: a kill in between must not leave a cut file that looks finished.
            Journal::save(path, &run, checkpoint).map_err(&failed)?;
            file.set_len(checkpoint.bytes).map_err(&failed)?;
            file.seek(SeekFrom::End(0)).map_err(&failed)?;
        }
        let output = Self::new(path, Box::new(file.try_clone().map_err(&failed)?));
        let journal = Some(JournalledFile {
            file,
            run,
            saved: Instant::now(),
        });
        Ok(Self {
            checkpoint,
            journal,
            ..output
        })
    }

    /// On opening, what an earlier run has done.
    pub fn checkpoint(&self) -> Checkpoint {
        self.checkpoint
    }

    /// Writes a header or a record. `tally` counts up to and including it.
    pub fn write(&mut self, bytes: &[u8], tally: Tally) -> Result<()> {
        let result = if self.gzip {
            self.compress(bytes, tally)
        } else {
            self.emit(bytes, tally)
        };
        result.map_err(|error| self.failure(error))
    }

    fn emit(&mut self, bytes: &[u8], tally: Tally) -> io::Result<()> {
        self.writer.write_all(bytes)?;
        self.checkpoint.bytes += bytes.len() as u64;
        self.checkpoint.tally = tally;
        Ok(())
    }

    fn compress(&mut self, bytes: &[u8], tally: Tally) -> io::Result<()> {
        let open = || (GzEncoder::new(Vec::new(), Compression::new(GZIP_LEVEL)), 0);
        let (encoder, length) = self.member.get_or_insert_with(open);
        encoder.write_all(bytes)?;
        *length += bytes.len();
        if *length >= MEMBER_BYTES {
            self.end_member(tally)
        } else {
            Ok(())
        }
    }

    fn end_member(&mut self, tally: Tally) -> io::Result<()> {
        let member = self
            .member
            .take()
            .map(|(encoder, _)| encoder.finish())
            .transpose()?;
        self.emit(&member.unwrap_or_default(), tally)
    }

    /// Passes on what has been written, and now and then brings the journal up to date.
    pub fn flush(&mut self) -> Result<()> {
        let mut flush = || {
            self.writer.flush()?;
            if let Some(journal) = &mut self.journal
                && (self.checkpoint.complete || journal.saved.elapsed() >= CHECKPOINT_INTERVAL)
            {
                journal.file.sync_data()?;
                journal.saved = Instant::now();
                if self.checkpoint.complete && journal.run.input.is_none() {
                    return journal::remove(&self.name);
                }
                Journal::save(&self.name, &journal.run, self.checkpoint)?;
            }
            Ok(())
        };
        flush().map_err(|error| self.failure(error))
    }

    pub fn finish(mut self, footer: &[u8], tally: Tally) -> Result<()> {
        if !footer.is_empty() {
            self.write(footer, tally)?;
        }
        self.end_member(tally)
            .map_err(|error| self.failure(error))?;
        self.checkpoint.complete = true;
        self.flush()
    }

    fn failure(&self, error: io::Error) -> Error {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let resumable = self
            .journal
            .as_ref()
            .is_some_and(|journal| journal.run.input.is_some());
        if resumable && matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge) {
            let name = self.name.display();
            return Error::Failed(format!(
                "{name}: {error}; make room, then run again with --resume"
            ));
        }
        Error::io(&self.name)(error)
    }
}

/// Where a run starts in a file of this `length`, or why it must not.
fn starting_point(
    path: &Path,
    length: u64,
    run: &Run,
    existing: Existing,
) -> std::result::Result<Checkpoint, String> {
    const AFRESH: &str = "to start afresh, use --overwrite";
    if length == 0 || existing == Existing::Overwrite {
        return Ok(Checkpoint::default());
    }
    match (Journal::load(path), existing) {
        (Some(earlier), Existing::Resume) => match run.change_from(&earlier.run) {
            Some(change) => Err(format!("cannot resume, because {change} changed; {AFRESH}")),
            None => Ok(earlier.checkpoint),
        },
        (None, Existing::Resume) => Err(format!(
            "cannot resume, because no run is known to have left the file as it is; {AFRESH}"
        )),
        (Some(earlier), _) if !earlier.checkpoint.complete => Err(format!(
            "an unfinished run wrote this file; to continue it, use --resume, and {AFRESH}"
        )),
        _ => Ok(Checkpoint::default()),
    }
}
