//! How a command ends when it does not simply succeed, and the exit status of each ending.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::progress;

const FAILED: u8 = 1;
pub const USAGE: u8 = 2;
const RECORD_ERRORS: u8 = 3;
const INTERRUPTED: u8 = 130;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Failed(String),
    /// The command line itself is wrong.
    #[error("{0}")]
    Usage(String),
    /// The run is complete and has already reported which records were errors.
    #[error("some records were errors")]
    RecordErrors,
    /// Whoever reads the output, such as `head`, has seen enough.
    #[error("the output was closed")]
    ClosedPipe,
}

impl Error {
    /// For `map_err`: attaches the file's name to an I/O error.
    pub fn io(path: &(impl AsRef<Path> + ?Sized)) -> impl Fn(io::Error) -> Self + '_ {
        move |error| match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Failed(format!("{}: {error}", path.as_ref().display())),
        }
    }

    /// For `map_err` on writes to standard output.
    pub fn stdout(error: io::Error) -> Self {
        Self::io("standard output")(error)
    }

    /// For `map_err`: a failure whose message is already complete.
    pub fn failed(error: impl std::fmt::Display) -> Self {
        Self::Failed(error.to_string())
    }

    /// Tells the user, and returns the exit status.
    pub fn report(&self) -> u8 {
        let status = match self {
            Self::Failed(_) => FAILED,
            Self::Usage(_) => USAGE,
            Self::RecordErrors => return RECORD_ERRORS,
            Self::ClosedPipe => return 0,
        };
        progress::note(format_args!("error: {self}"));
        status
    }
}

impl From<rolecall::Error> for Error {
    fn from(error: rolecall::Error) -> Self {
        match error {
            rolecall::Error::Options(message) => Self::Usage(message),
            other => Self::failed(other),
        }
    }
}

/// Makes Ctrl-C end the process at once with its own status. Nothing needs tidying first, because
/// every file that a command writes must survive a kill anyway.
pub fn exit_on_interrupt() -> Result<()> {
    let always = Arc::new(AtomicBool::new(true));
    let signal = signal_hook::consts::SIGINT;
    signal_hook::flag::register_conditional_shutdown(signal, INTERRUPTED.into(), always)
        .map(drop)
        .map_err(Error::failed)
}
