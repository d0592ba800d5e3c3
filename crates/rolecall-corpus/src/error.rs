use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{}{source}", place(path, 0))]
    Io {
        path: Option<PathBuf>,
        source: io::Error,
    },
    /// Text that breaks its format. `line` counts from 1, and is 0 when no one line is at fault.
    #[error("{}{message}", place(path, *line))]
    Malformed {
        path: Option<PathBuf>,
        line: usize,
        message: String,
    },
    /// Gold and predicted sentences that are not the same text. `sentence` counts from 1.
    #[error("gold and predicted do not line up at sentence {sentence}: {message}")]
    Misaligned { sentence: usize, message: String },
}

impl Error {
    pub fn malformed(line: usize, message: impl Into<String>) -> Self {
        Self::Malformed {
            path: None,
            line,
            message: message.into(),
        }
    }

    /// Names the file, unless the error already names one.
    pub fn in_file(mut self, file: &Path) -> Self {
        if let Self::Io { path, .. } | Self::Malformed { path, .. } = &mut self {
            path.get_or_insert_with(|| file.to_owned());
        }
        self
    }
}

impl From<io::Error> for Error {
    fn from(source: io::Error) -> Self {
        Self::Io { path: None, source }
    }
}

fn place(path: &Option<PathBuf>, line: usize) -> String {
    match (path, line) {
        (None, 0) => String::new(),
        (None, _) => format!("line {line}: "),
        (Some(path), 0) => format!("{}: ", path.display()),
        (Some(path), _) => format!("{}, line {line}: ", path.display()),
    }
}

/// A piece of input in quotes, cut short enough for a message.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
