//! The one way to write a file that appears whole or not at all.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::{Error, Result};

/// A file that is written as `NAME.partial`, and gets its name when it is finished.
///
/// The name is visible and always the same, so a kill leaves at most one, which the next run takes
/// over. A link is written through, and a device or a pipe in place.
#[derive(Debug)]
pub struct Draft {
    file: File,
    /// As the user gave it, for messages.
    path: PathBuf,
    target: PathBuf,
    /// `None` once there is nothing to rename or remove.
    partial: Option<PathBuf>,
}

impl Draft {
    /// Starts an empty file, and makes its folder. Dropped unfinished, it is removed.
    pub fn create(path: &Path) -> Result<Self> {
        let create = || {
            let draft = Self::resume(path)?;
            if draft.partial.is_some() {
                draft.file.set_len(0)?;
            }
            Ok(draft)
        };
        create().map_err(Error::io(path))
    }

    /// Takes over what an earlier run left. The error is `ResourceBusy` while another writes it.
    pub(crate) fn resume(path: &Path) -> io::Result<Self> {
        let (target, old) = target(path)?;
        let (file, partial) = if old.as_ref().is_some_and(|old| !old.is_file()) {
            (File::create(&target)?, None)
        } else {
            fs::create_dir_all(folder(&target))?;
            let partial = partial_path(&target);
            let file = lock(&partial)?;
            if let Some(old) = old {
                // Some file systems have no permissions to keep.
                let _ = file.set_permissions(old.permissions());
            }
            (file, Some(partial))
        };
        let path = path.to_owned();
        Ok(Self {
            file,
            path,
            target,
            partial,
        })
    }

    pub(crate) fn file(&self) -> &File {
        &self.file
    }

    /// Keeps the unfinished file for [`resume`](Self::resume).
    pub(crate) fn leave(mut self) {
        self.partial = None;
    }

    /// Brings the bytes to the disk, and only then replaces the old file.
    pub fn finish(mut self) -> Result<()> {
        if let Some(partial) = &self.partial {
            (self.file.sync_all())
                .and_then(|()| fs::rename(partial, &self.target))
                .map_err(Error::io(&self.path))?;
        }
        self.partial = None;
        Ok(())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(partial) = &self.partial {
            let _ = fs::remove_file(partial);
        }
    }
}

/// Lets `write` fill a [`Draft`] through a buffer, and finishes it.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut draft = Draft::create(path)?;
    let mut buffer = BufWriter::new(&mut draft);
    (write(&mut buffer).and_then(|()| buffer.flush())).map_err(Error::io(path))?;
    drop(buffer);
    draft.finish()
}

/// Fails where a [`Draft`] could not be made, so that no work is done in vain. It changes nothing.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = || {
        let (target, old) = target(path)?;
        if old.is_some_and(|old| !old.is_file()) {
            return Ok(());
        }
        replaced(&partial_path(&target))?;
        let existing = folder(&target).ancestors().find(|folder| folder.exists());
        // The error's own text would name a temporary file, which means nothing to the user.
        tempfile::tempfile_in(existing.unwrap_or(Path::new(".")))
            .map(drop)
            .map_err(|error| {
                let cause = format!("its folder cannot be written ({})", error.kind());
                io::Error::new(error.kind(), cause)
            })
    };
    check().map_err(Error::io(path))
}

/// Where the [`Draft`] of a file is written.
pub fn partial_path(path: &Path) -> PathBuf {
    path.with_added_extension("partial")
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// Where `path` leads, and what is there.
fn target(path: &Path) -> io::Result<(PathBuf, Option<fs::Metadata>)> {
    let old = replaced(path)?;
    let target = path.canonicalize().or_else(|_| match &old {
        // A link to a file that is yet to be made.
        None => fs::read_link(path).map(|link| folder(path).join(link)),
        Some(_) => Ok(path.to_owned()),
    });
    Ok((target.unwrap_or_else(|_| path.to_owned()), old))
}

/// What is at `path`, if anything; an error if that may not be replaced.
fn replaced(path: &Path) -> io::Result<Option<fs::Metadata>> {
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    if names_folder || path.is_dir() || path.as_os_str().is_empty() {
        let cause = "this names a folder; give the name of a file";
        return Err(io::Error::new(ErrorKind::IsADirectory, cause));
    }
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        old => old?,
    };
    // A rename would pass over the file's own protection. Opening a pipe would wait for its reader.
    if old.is_file() {
        File::options().append(true).open(path)?;
    }
    Ok(Some(old))
}

/// Two writers of one name would mix their bytes.
fn lock(partial: &Path) -> io::Result<File> {
    let file = (File::options().read(true).write(true))
        .create(true)
        .truncate(false)
        .open(partial)?;
    // Where the file system has no locks, writing goes on without one.
    let is_held = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    // Its last writer may have renamed it between our opening and locking it.
    if is_held || Handle::from_path(partial).ok() != Some(Handle::from_file(file.try_clone()?)?) {
        let cause = "another run is writing this file";
        return Err(io::Error::new(ErrorKind::ResourceBusy, cause));
    }
    Ok(file)
}
