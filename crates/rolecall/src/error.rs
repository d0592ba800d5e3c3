//! The library's one error type.

use std::path::{Path, PathBuf};

/// What every call that can fail returns.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed. Each message names what is at fault and, where possible, what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
    /// Text, tokens or a corpus that cannot be used.
    #[error("{0}")]
    Input(String),
    /// A model, checkpoint or encoder that is damaged, too new or does not fit.
    #[error("{0}")]
    Model(String),
    /// Options or a recipe that are out of range or contradict each other.
    #[error("{0}")]
    Options(String),
    /// A pretrained encoder could not be fetched.
    #[error("{0}")]
    Download(String),
    /// A thread could not be started, or the engine failed.
    #[error("{0}")]
    Runtime(String),
}

impl Error {
    /// For `map_err`: attaches the path to an I/O error.
    pub(crate) fn io(path: &Path) -> impl FnOnce(std::io::Error) -> Self + '_ {
        move |source| Self::Io {
            path: path.to_owned(),
            source,
        }
    }
}

impl From<rolecall_nn::Error> for Error {
    fn from(error: rolecall_nn::Error) -> Self {
        match error {
            rolecall_nn::Error::Weights(message) => Self::Model(message),
            rolecall_nn::Error::Batch(message) => Self::Input(message),
            rolecall_nn::Error::Device(message) => Self::Runtime(message),
        }
    }
}
