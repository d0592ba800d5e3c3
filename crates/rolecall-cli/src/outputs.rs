//! What every command checks of its outputs before it starts, and how it saves them.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use rolecall::internal::{check_writable, extension, partial_path, write_atomically};
use rolecall_corpus::Format;
use same_file::Handle;
use walkdir::WalkDir;

use crate::error::{Error, Result};

/// Besides corpora, what commands read from a folder: frame files, an encoder, CoNLL-2005's layers
/// and PropBank's skeletons.
#[rustfmt::skip]
const READ_IN_FOLDERS: [&str; 12] = [
    "xml", "safetensors", "config.json", "tokenizer.json", "words", "senses", "synt", "wsj", "cha",
    "col", "col2", "gold_skel",
];

/// Whether this is `-`, which stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn is_gzip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// Writes to standard output, or to a file that appears whole or not at all, gzipped if so named.
pub fn save(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    let Some(path) = path.filter(|path| !is_standard(path)) else {
        let mut stdout = io::stdout().lock();
        let written = stdout.write_all(bytes).and_then(|()| stdout.flush());
        return written.map_err(Error::stdout);
    };
    Ok(write_atomically(path, |file| {
        if !is_gzip(path) {
            return file.write_all(bytes);
        }
        let mut encoder = GzEncoder::new(file, Compression::default());
        encoder.write_all(bytes)?;
        encoder.try_finish()
    })?)
}

/// Refuses an output that is one of the inputs under any name, is another output, or cannot be
/// written; and a standard output that is one of the inputs. An input may be a file, a folder, `-`,
/// or a name that is no path, such as that of a built-in model.
pub fn check_outputs(
    inputs: impl IntoIterator<Item: AsRef<Path>>,
    outputs: impl IntoIterator<Item: AsRef<Path>>,
) -> Result<()> {
    let mut existing = Vec::from_iter(regular(Handle::stdout()).map(|it| (it, "-".into())));
    let outputs = outputs.into_iter().map(|path| path.as_ref().to_owned());
    let outputs = Vec::from_iter(outputs.filter(|path| !is_standard(path)));
    let mut places = HashSet::new();
    for output in &outputs {
        let overwritten = [output.clone(), partial_path(output)].into_iter();
        existing.extend(overwritten.filter_map(|path| Some((identity(&path)?, path))));
        let is_device = output.exists() && !output.is_file();
        if !places.insert(place(output)) && !is_device {
            let output = output.display();
            let message =
                format!("{output} is also another output of this command; choose a new name");
            return Err(Error::Usage(message));
        }
    }
    let inputs = inputs.into_iter().filter(|_| !existing.is_empty());
    for input in inputs.flat_map(|input| files_of(input.as_ref())) {
        let handle = identity(&input);
        if let Some((_, output)) = existing.iter().find(|(it, _)| Some(it) == handle.as_ref()) {
            let name = if is_standard(output) { &input } else { output }.display();
            return Err(Error::Usage(format!(
                "{name} is also an input, and cannot be both the input and the output; \
                 choose another name"
            )));
        }
    }
    Ok(outputs.iter().try_for_each(|path| check_writable(path))?)
}

/// The files that training writes. For a model, `-` is a name like any other.
#[cfg(feature = "training")]
pub fn model_files(model: &Path) -> [PathBuf; 2] {
    let model = if is_standard(model) {
        Path::new("./-")
    } else {
        model
    };
    [model.into(), model.with_added_extension("checkpoint")]
}

/// Only a regular file can be overwritten, and opening a pipe would wait for its other end.
pub fn identity(path: &Path) -> Option<Handle> {
    if is_standard(path) {
        return regular(Handle::stdin());
    }
    path.is_file().then(|| Handle::from_path(path).ok())?
}

pub fn regular(handle: io::Result<Handle>) -> Option<Handle> {
    handle
        .ok()
        .filter(|it| it.as_file().metadata().is_ok_and(|it| it.is_file()))
}

/// Where a file that may not exist yet will be.
fn place(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let in_real_folder = || {
        Some(
            absolute
                .parent()?
                .canonicalize()
                .ok()?
                .join(absolute.file_name()?),
        )
    };
    path.canonicalize()
        .ok()
        .or_else(in_real_folder)
        .unwrap_or(absolute)
}

/// A report beside a corpus is no part of it, so only files of the kinds that are read count.
fn files_of(input: &Path) -> Vec<PathBuf> {
    if !input.is_dir() {
        return vec![input.into()];
    }
    let is_read = |path: &PathBuf| {
        let is_listed = |kind: &&str| path.ends_with(kind) || extension(path) == *kind;
        Format::from_file_name(path).is_some() || READ_IN_FOLDERS.iter().any(is_listed)
    };
    let entries = WalkDir::new(input).follow_links(true).into_iter().flatten();
    entries
        .map(|entry| entry.into_path())
        .filter(is_read)
        .collect()
}
