//! Files by their paths: safe writing, names and TOML.

mod draft;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use draft::{Draft, check_writable, partial_path, write_atomically};

use crate::{Error, Result};

/// A file's extension in lower case, looking through `.gz`.
pub fn extension(path: &Path) -> String {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let extension = name
        .trim_end_matches(".gz")
        .rsplit_once('.')
        .map(|(_, extension)| extension);
    extension.unwrap_or_default().to_owned()
}

/// Reads a recipe of either engine; the parser's message has the line.
pub(crate) fn read_toml<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let text = std::fs::read_to_string(path).map_err(Error::io(path))?;
    toml::from_str(&text).map_err(|error| Error::Options(format!("{}: {error}", path.display())))
}
