//! Files by their paths: safe writing, names and TOML.

use std::path::Path;

use crate::{Error, Result};

/// Lets `write` fill a file beside `path`, then renames it, so that `path` is never half written.
pub(crate) fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut std::fs::File) -> Result<()>,
) -> Result<()> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let mut builder = tempfile::Builder::new();
    // The default for temporary files would hide a model from other users.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder
        .tempfile_in(folder.unwrap_or(Path::new(".")))
        .map_err(Error::io(path))?;
    write(file.as_file_mut())?;
    file.as_file().sync_all().map_err(Error::io(path))?;
    file.persist(path)
        .map_err(|error| Error::io(path)(error.error))?;
    Ok(())
}

/// A file's extension in lower case, looking through `.gz`.
pub(crate) fn extension(path: &Path) -> String {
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
