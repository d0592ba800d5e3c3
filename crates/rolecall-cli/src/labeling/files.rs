//! Turns the paths on the command line into a list of things to read.

use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use rolecall::internal::InputFormat;
use same_file::Handle;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::journal;
use crate::error::{Error, Result};
use crate::outputs::{identity, is_standard, regular};

#[derive(Clone, Debug)]
pub enum Source {
    /// `--text`
    Text(String),
    Stdin,
    /// A regular file and its size.
    File(PathBuf, u64),
    /// A pipe or a device, which can be read only once.
    Stream(PathBuf),
    /// A folder tree of a shared task, whose files belong together or repeat each other.
    Layers(PathBuf),
}

impl Source {
    pub fn name(&self) -> &Path {
        match self {
            Self::Text(_) => Path::new("--text"),
            Self::Stdin => Path::new("standard input"),
            Self::File(path, _) | Self::Stream(path) | Self::Layers(path) => path,
        }
    }

    /// As it is on the command line.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Text(_) => None,
            Self::Stdin => Some(Path::new("-")),
            _ => Some(self.name()),
        }
    }

    /// Whether it can be read twice.
    pub fn is_stored(&self) -> bool {
        matches!(self, Self::File(..) | Self::Layers(_))
    }

    pub fn size(&self) -> Option<u64> {
        match self {
            Self::File(_, size) => Some(*size),
            _ => None,
        }
    }
}

/// Lists the files, those of a folder in the order of their names.
pub fn list(
    paths: &[PathBuf],
    format: Option<InputFormat>,
    output: Option<&Path>,
) -> Result<Vec<Source>> {
    if paths.is_empty() && io::stdin().is_terminal() {
        crate::progress::note("type some text, then an empty line to label it; Ctrl-D ends");
    }
    let mut sources = if paths.is_empty() {
        vec![Source::Stdin]
    } else {
        Vec::new()
    };
    let target = output.map_or_else(|| regular(Handle::stdout()), identity);
    let is_output = |file: &Source| target.is_some() && identity(file.name()) == target;
    for path in paths {
        if is_standard(path) {
            sources.push(Source::Stdin);
            continue;
        }
        let metadata = fs::metadata(path).map_err(Error::io(path))?;
        if metadata.is_file() {
            sources.push(Source::File(path.clone(), metadata.len()));
        } else if !metadata.is_dir() {
            sources.push(Source::Stream(path.clone()));
        } else if is_layered(path, format)? {
            sources.push(Source::Layers(path.clone()));
        } else {
            // What an earlier run, or the shell, has put into the folder for this one is no input.
            let is_ours = |file: &Source| file.size() == Some(0) || journal::exists(file.name());
            let files = folder(path)?.into_iter();
            sources.extend(files.filter(|file| !(is_output(file) && is_ours(file))));
        }
    }
    Ok(sources)
}

/// Whether this is a corpus laid out as the shared tasks lay theirs out, whose files must not
/// each be read by themselves.
fn is_layered(path: &Path, format: Option<InputFormat>) -> Result<bool> {
    if !matches!(format, None | Some(InputFormat::Corpus(_)))
        || !rolecall_corpus::is_corpus_folder(path)
    {
        return Ok(false);
    }
    let is_layer = |file: &Source| {
        let name = file
            .name()
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        name.contains(".words") || name.contains("_conll")
    };
    Ok(folder(path)?.iter().any(is_layer))
}

fn folder(path: &Path) -> Result<Vec<Source>> {
    let walk = WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let hidden = |entry: &walkdir::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !hidden(entry)) {
        let entry = entry.map_err(Error::failed)?;
        if entry.file_type().is_file() {
            let size = entry.metadata().map_err(Error::failed)?.len();
            files.push(Source::File(entry.into_path(), size));
        }
    }
    if files.is_empty() {
        return Err(Error::Failed(format!(
            "{}: the folder has no files",
            path.display()
        )));
    }
    Ok(files)
}

/// A digest of the files' contents, and of their names if the records carry those. `None` if some
/// input cannot be read twice.
pub fn digest(sources: &[Source], named: bool) -> Result<Option<String>> {
    let mut digest = Sha256::new();
    for source in sources {
        let files = match source {
            Source::File(..) => vec![source.clone()],
            Source::Layers(path) => folder(path)?,
            _ => return Ok(None),
        };
        for file in files {
            let path = file.name();
            digest.update(
                if named {
                    path.as_os_str()
                } else {
                    path.extension().unwrap_or_default()
                }
                .as_encoded_bytes(),
            );
            // A file that cannot be read becomes an error record, and counts as that.
            let copied = File::open(path).and_then(|mut file| io::copy(&mut file, &mut digest));
            digest.update(copied.unwrap_or(u64::MAX).to_le_bytes());
        }
    }
    Ok(Some(format!("{:x}", digest.finalize())))
}

/// A digest of what these files and folders hold, wherever they are.
pub fn digest_contents(paths: &[PathBuf]) -> Result<Option<String>> {
    let source = |path: &PathBuf| match path {
        _ if path.is_dir() => Source::Layers(path.clone()),
        _ if path.is_file() => Source::File(path.clone(), 0),
        _ => Source::Stream(path.clone()),
    };
    digest(&Vec::from_iter(paths.iter().map(source)), false)
}
