//! The hidden file beside an output that says how far its run got, and what that run was.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::status::Tally;

/// How much of the output's end is compared to tell that it is still the journal's.
const TAIL_BYTES: u64 = 4096;

/// Everything that decides the bytes of an output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub version: String,
    /// `None` for input that cannot be read again.
    pub input: Option<String>,
    pub model: String,
    pub options: String,
}

impl Run {
    /// The first thing that differs, in words.
    pub fn change_from(&self, earlier: &Self) -> Option<&'static str> {
        let changes = [
            (self.input != earlier.input, "the input has"),
            (self.model != earlier.model, "the model has"),
            (
                self.version != earlier.version,
                "the version of rolecall has",
            ),
            (self.options != earlier.options, "the options have"),
        ];
        changes
            .into_iter()
            .find_map(|(changed, what)| changed.then_some(what))
    }
}

/// A point between two records at which the output can be cut and continued.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Checkpoint {
    pub bytes: u64,
    pub tally: Tally,
    pub complete: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Journal {
    pub run: Run,
    pub checkpoint: Checkpoint,
    /// A digest of the output's last bytes before the checkpoint.
    tail: String,
}

/// `.roles.jsonl.rolecall-run` for `roles.jsonl`.
fn path(output: &Path, suffix: &str) -> PathBuf {
    let name = output.file_name().unwrap_or_default().to_string_lossy();
    output.with_file_name(format!(".{name}.rolecall-run{suffix}"))
}

pub fn exists(output: &Path) -> bool {
    path(output, "").exists()
}

pub fn remove(output: &Path) -> io::Result<()> {
    fs::remove_file(path(output, ""))
}

impl Journal {
    /// The output's journal, unless there is none or the output is no longer what it describes.
    pub fn load(output: &Path) -> Option<Self> {
        let journal: Self = serde_json::from_slice(&fs::read(path(output, "")).ok()?).ok()?;
        let Checkpoint {
            bytes, complete, ..
        } = journal.checkpoint;
        let grew = fs::metadata(output).ok()?.len() > bytes;
        (tail(output, bytes).ok()? == journal.tail && !(complete && grew)).then_some(journal)
    }

    /// Replaces the journal in one step, so that a kill leaves the old one or the new.
    pub fn save(output: &Path, run: &Run, checkpoint: Checkpoint) -> io::Result<()> {
        let journal = Self {
            run: run.clone(),
            checkpoint,
            tail: tail(output, checkpoint.bytes)?,
        };
        let draft = path(output, ".new");
        fs::write(&draft, serde_json::to_vec_pretty(&journal)?)?;
        fs::rename(draft, path(output, ""))
    }
}

/// Fails if the file is shorter than `end`.
fn tail(output: &Path, end: u64) -> io::Result<String> {
    let mut bytes = vec![0; end.min(TAIL_BYTES) as usize];
    let mut file = File::open(output)?;
    file.seek(SeekFrom::Start(end - bytes.len() as u64))?;
    file.read_exact(&mut bytes)?;
    Ok(format!("{:x}", Sha256::digest(bytes)))
}
