//! From the library's errors to the package's exceptions.

use pyo3::exceptions::PyOSError;
use pyo3::{PyErr, import_exception};

import_exception!(rolecall._errors, DownloadError);
import_exception!(rolecall._errors, Error);
import_exception!(rolecall._errors, InputError);
import_exception!(rolecall._errors, ModelError);
import_exception!(rolecall._errors, OptionsError);

pub fn exception(error: rolecall::Error) -> PyErr {
    let message = error.to_string();
    match error {
        rolecall::Error::Io { path, source, .. } => match error_number(&source) {
            // From the number, Python picks a subclass such as `FileNotFoundError`.
            Some(number) if cfg!(unix) => {
                let cause = source.to_string();
                let cause = cause.split(" (os error").next().map(str::to_owned);
                PyOSError::new_err((number, cause, path.into_os_string()))
            }
            _ => std::io::Error::new(source.kind(), message).into(),
        },
        rolecall::Error::Input(_) => InputError::new_err(message),
        rolecall::Error::Model(_) => ModelError::new_err(message),
        rolecall::Error::Options(_) => OptionsError::new_err(message),
        rolecall::Error::Download(_) => DownloadError::new_err(message),
        _ => Error::new_err(message),
    }
}

/// A missing file keeps its number where the library words the cause itself.
fn error_number(error: &std::io::Error) -> Option<i32> {
    const ENOENT: i32 = 2;
    let is_missing = error.kind() == std::io::ErrorKind::NotFound;
    error.raw_os_error().or(is_missing.then_some(ENOENT))
}
