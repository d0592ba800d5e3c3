//! Where records go: a stream, or a file that a later run can continue.
//!
//! A Parquet file cannot be continued, so its rows gather in a gzipped file of their own, and are
//! packed at the end.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use flate2::read::MultiGzDecoder;
use rolecall::internal::{Draft, Table};

use super::journal::{self, Checkpoint, Existing, Identity, Journal};
use super::sink::Sink;
use super::status::Tally;
use crate::error::{Error, Result};
use crate::outputs::is_gzip;

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);

pub struct Output {
    name: PathBuf,
    sink: Sink,
    journal: Option<(Journal, File)>,
    saved: Instant,
    packing: Option<Packing>,
}

struct Packing {
    table: Table,
    rows: File,
    /// `None` for a regular file, which is replaced when the new one is whole.
    stream: Option<Box<dyn Write + Send>>,
}

impl Output {
    /// `packed` is the table, if it is to be Parquet.
    pub fn stdout(packed: Option<&Table>) -> Result<Self> {
        Self::stream(Path::new("standard output"), Box::new(io::stdout()), packed)
    }

    fn stream(name: &Path, stream: Box<dyn Write + Send>, packed: Option<&Table>) -> Result<Self> {
        let Some(table) = packed.cloned() else {
            return Ok(Self::new(
                name,
                Sink::new(stream, is_gzip(name), Default::default()),
            ));
        };
        let failed = Error::io("a temporary file");
        let (rows, stream) = (tempfile::tempfile().map_err(&failed)?, Some(stream));
        let sink = Sink::new(rows.try_clone().map_err(&failed)?, true, Default::default());
        Ok(Self {
            packing: Some(Packing {
                table,
                rows,
                stream,
            }),
            ..Self::new(name, sink)
        })
    }

    fn new(name: &Path, sink: Sink) -> Self {
        Self {
            name: name.to_owned(),
            sink,
            journal: None,
            saved: Instant::now(),
            packing: None,
        }
    }

    pub fn file(
        path: &Path,
        run: Identity,
        existing: Existing,
        packed: Option<&Table>,
    ) -> Result<Self> {
        let (failed, name) = (Error::io(path), path.display());
        if packed.is_some() && is_gzip(path) {
            return Err(Error::Usage(format!(
                "{name}: Parquet is compressed already; leave out .gz"
            )));
        }
        let open = |path: &Path| {
            File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(path)
        };
        let is_device = path.exists() && !path.is_file();
        if is_device || path.starts_with("/dev/fd") || path == Path::new("/dev/stdout") {
            if existing == Existing::Resume {
                let message = format!("--resume needs a regular file, which {name} is not");
                return Err(Error::Usage(message));
            }
            return Self::stream(path, Box::new(open(path).map_err(&failed)?), packed);
        }
        let growing = packed.map_or(path.into(), |_| journal::hidden(path, "rows.gz"));
        fs::create_dir_all(path.parent().unwrap_or(path)).map_err(&failed)?;
        let mut file = open(&growing).map_err(&failed)?;
        // Some file systems have no locks; that is no reason not to run.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::Failed(format!(
                "{name}: another run is writing this file"
            )));
        }
        let journal = Journal {
            output: path.into(),
            growing: growing.clone(),
            run,
        };
        let start = journal.starting_point(existing);
        let will_write = start
            .as_ref()
            .is_ok_and(|(checkpoint, _)| !checkpoint.complete);
        if packed.is_some() && !will_write && file.metadata().is_ok_and(|it| it.len() == 0) {
            fs::remove_file(&growing).map_err(&failed)?;
        }
        let start = start.map_err(|cause| Error::Failed(format!("{name}: {cause}")))?;
        let mut packing = None;
        if will_write {
            // The journal first: a kill in between must not leave a cut file that looks finished.
            journal.save(start.0, &start.1).map_err(&failed)?;
            file.set_len(start.0.bytes).map_err(&failed)?;
            file.seek(SeekFrom::End(0)).map_err(&failed)?;
            if let Some(table) = packed.cloned() {
                let (rows, stream) = (File::open(&growing).map_err(&failed)?, None);
                packing = Some(Packing {
                    table,
                    rows,
                    stream,
                });
            }
        }
        let sink = Sink::new(file.try_clone().map_err(&failed)?, is_gzip(&growing), start);
        Ok(Self {
            journal: Some((journal, file)),
            packing,
            ..Self::new(path, sink)
        })
    }

    /// On opening, what an earlier run has done.
    pub fn checkpoint(&self) -> Checkpoint {
        self.sink.checkpoint
    }

    pub fn write_header(&mut self, header: &[u8]) -> Result<()> {
        self.append(|sink| sink.write_all(header)).map(drop)?;
        self.end_record(Tally::default())
    }

    /// Lets `write` add to the output. The inner error is its own, and the outer one the output's.
    pub fn append(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<io::Result<()>> {
        let written = write(&mut self.sink);
        self.sink
            .failure
            .take()
            .map_or(Ok(written), |error| Err(self.failure(error)))
    }

    /// `tally` counts up to and including the record.
    pub fn end_record(&mut self, tally: Tally) -> Result<()> {
        self.sink
            .end_record(tally)
            .map_err(|error| self.failure(error))
    }

    /// Passes on what has been written, and now and then brings the journal up to date.
    pub fn flush(&mut self) -> Result<()> {
        let is_due = self.saved.elapsed() >= CHECKPOINT_INTERVAL;
        let flushed = if is_due {
            self.save()
        } else {
            self.sink.flush()
        };
        flushed.map_err(|error| self.failure(error))
    }

    fn save(&mut self) -> io::Result<()> {
        self.sink.flush()?;
        self.saved = Instant::now();
        let Some((journal, file)) = &self.journal else {
            return Ok(());
        };
        file.sync_data()?;
        journal.save(self.sink.checkpoint, &self.sink.digest)
    }

    pub fn finish(mut self, footer: &[u8], tally: Tally) -> Result<()> {
        self.append(|sink| sink.write_all(footer)).map(drop)?;
        let mut finish = || {
            self.sink.cut(tally)?;
            let packing = self.packing.take();
            let is_packed = packing.is_some();
            packing.map_or(Ok(()), |packing| self.pack(packing))?;
            self.sink.checkpoint.complete = true;
            self.save()?;
            match &self.journal {
                Some((journal, _)) if is_packed => fs::remove_file(&journal.growing),
                _ => Ok(()),
            }
        };
        finish().map_err(|error| self.failure(error))
    }

    /// Afterwards the checkpoint is that of the Parquet file.
    fn pack(&mut self, mut packing: Packing) -> io::Result<()> {
        self.save()?;
        packing.rows.rewind()?;
        let rows = BufReader::new(MultiGzDecoder::new(packing.rows));
        if let Some(mut stream) = packing.stream {
            packing.table.pack(rows, &mut stream)?;
            return stream.flush();
        }
        let mut draft = Draft::create(&self.name).map_err(io::Error::other)?;
        packing.table.pack(rows, &mut draft)?;
        draft.finish().map_err(io::Error::other)?;
        let length = fs::metadata(&self.name)?.len();
        self.sink.checkpoint.bytes = length;
        self.sink.digest = journal::digest(&self.name, 0, length)?;
        Ok(())
    }

    fn failure(&self, error: io::Error) -> Error {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let is_resumable = self
            .journal
            .as_ref()
            .is_some_and(|(it, _)| it.run.input.is_some());
        if is_resumable && matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge) {
            let name = self.name.display();
            return Error::Failed(format!(
                "{name}: {error}; make room, then run again with --resume"
            ));
        }
        Error::io(&self.name)(error)
    }
}
