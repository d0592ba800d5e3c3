//! The hidden file beside an output that says how far its run got, and what that run was.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use rolecall::internal::write_atomically;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::status::Tally;

/// How much of the output's end is compared to tell quickly that it is still the journal's.
const TAIL_BYTES: u64 = 4096;

const AFRESH: &str = "to start afresh, use --overwrite";

/// What to do about a file that is already there.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    ReplaceIfFinished,
    Overwrite,
    Resume,
}

/// Everything that decides the bytes of an output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub version: String,
    /// `None` for input that cannot be read again.
    pub input: Option<String>,
    pub model: String,
    pub options: String,
}

/// A point between two records at which the output can be cut and continued.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Checkpoint {
    pub bytes: u64,
    pub tally: Tally,
    pub complete: bool,
}

#[derive(Debug, Serialize, Deserialize)]
struct Saved {
    run: Identity,
    checkpoint: Checkpoint,
    /// A digest of the last bytes before the checkpoint.
    tail: String,
    /// A digest of all of them, which the first release did not keep.
    digest: Option<String>,
}

pub struct Journal {
    pub output: PathBuf,
    /// The file that grows until the run is complete: the output, or the rows to be packed into it.
    pub growing: PathBuf,
    pub run: Identity,
}

/// `.roles.jsonl.rolecall-run` for `roles.jsonl` and `run`.
pub fn hidden(output: &Path, suffix: &str) -> PathBuf {
    let name = output.file_name().unwrap_or_default().to_string_lossy();
    output.with_file_name(format!(".{name}.rolecall-{suffix}"))
}

pub fn exists(output: &Path) -> bool {
    hidden(output, "run").exists()
}

impl Journal {
    fn file_of(&self, checkpoint: Checkpoint) -> &Path {
        if checkpoint.complete {
            &self.output
        } else {
            &self.growing
        }
    }

    /// The journal on disk, unless there is none or its file no longer ends as it says.
    fn load(&self) -> Option<Saved> {
        let saved: Saved =
            serde_json::from_slice(&fs::read(hidden(&self.output, "run")).ok()?).ok()?;
        let (
            file,
            Checkpoint {
                bytes, complete, ..
            },
        ) = (self.file_of(saved.checkpoint), saved.checkpoint);
        let grew = fs::metadata(file).ok()?.len() > bytes;
        (tail(file, bytes).ok()? == saved.tail && !(complete && grew)).then_some(saved)
    }

    /// Where this run starts, with the digest of the bytes before that; or why it must not.
    pub fn starting_point(&self, existing: Existing) -> Result<(Checkpoint, Sha256), String> {
        let is_empty = |path: &Path| fs::metadata(path).map_or(true, |it| it.len() == 0);
        if existing == Existing::Overwrite || (is_empty(&self.output) && is_empty(&self.growing)) {
            return Ok(Default::default());
        }
        match (self.load(), existing) {
            (Some(earlier), Existing::Resume) => {
                let refusal = |change| format!("cannot resume, because {change}; {AFRESH}");
                Ok((earlier.checkpoint, self.verify(&earlier).map_err(refusal)?))
            }
            (None, Existing::Resume) => Err(format!(
                "cannot resume, because no run is known to have left the file as it is; {AFRESH}"
            )),
            (Some(earlier), _) if !earlier.checkpoint.complete => Err(format!(
                "an unfinished run wrote this file; to continue it, use --resume, and {AFRESH}"
            )),
            _ => Ok(Default::default()),
        }
    }

    /// The digest of what an earlier run wrote, or the first thing that has changed since.
    fn verify(&self, earlier: &Saved) -> Result<Sha256, &'static str> {
        let (run, then) = (&self.run, &earlier.run);
        let is_other_version = run.version != then.version || earlier.digest.is_none();
        let changes = [
            (run.input != then.input, "the input has changed"),
            (is_other_version, "the version of rolecall has changed"),
            (run.model != then.model, "the model has changed"),
            (run.options != then.options, "the options have changed"),
        ];
        if let Some((_, change)) = changes.into_iter().find(|(changed, _)| *changed) {
            return Err(change);
        }
        let digest = digest(
            self.file_of(earlier.checkpoint),
            0,
            earlier.checkpoint.bytes,
        )
        .ok();
        let is_same = |digest: &Sha256| Some(hex(digest)) == earlier.digest;
        digest.filter(is_same).ok_or("the output has been edited")
    }

    /// Replaces the journal in one step, so that a kill leaves the old one or the new. A complete
    /// run that cannot be repeated leaves none.
    pub fn save(&self, checkpoint: Checkpoint, digest: &Sha256) -> io::Result<()> {
        let path = hidden(&self.output, "run");
        if checkpoint.complete && self.run.input.is_none() {
            return fs::remove_file(path);
        }
        let saved = Saved {
            run: self.run.clone(),
            checkpoint,
            tail: tail(self.file_of(checkpoint), checkpoint.bytes)?,
            digest: Some(hex(digest)),
        };
        let written = write_atomically(&path, |file| {
            Ok(serde_json::to_writer_pretty(file, &saved)?)
        });
        written.map_err(|error| match error {
            rolecall::Error::Io { source, .. } => source,
            other => io::Error::other(other),
        })
    }
}

fn hex(digest: &Sha256) -> String {
    format!("{:x}", digest.clone().finalize())
}

fn tail(file: &Path, end: u64) -> io::Result<String> {
    Ok(hex(&digest(file, end.saturating_sub(TAIL_BYTES), end)?))
}

/// Fails if the file is shorter than `end`.
pub fn digest(file: &Path, start: u64, end: u64) -> io::Result<Sha256> {
    let (mut file, mut digest) = (File::open(file)?, Sha256::new());
    file.seek(SeekFrom::Start(start))?;
    if io::copy(&mut file.take(end - start), &mut digest)? < end - start {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(digest)
}
