//! Where models are kept: their file, the built-in names, and encoders from the hub.

mod builtin;
mod card;
pub(crate) mod container;
pub(crate) mod difference;
pub(crate) mod hub;
pub(crate) mod shared;

use std::io;
use std::path::Path;

pub(crate) use builtin::{lasting_name, numbered_name};
pub use card::Card;
use container::Container;

use crate::{Error, Result};

pub(crate) const DEFAULT: &str = "embedded";

/// Opens a built-in model by its name, the embedded one by default, or else a file.
pub(crate) fn open(model: Option<&str>) -> Result<Container> {
    let name = model.unwrap_or(DEFAULT);
    let path = Path::new(name);
    if builtin::has(name) {
        builtin::open(name)
    } else if name.chars().all(char::is_alphabetic) && !path.exists() {
        // A bare word is more likely a mistyped name than a missing file.
        Err(Error::Model(format!("{name}: {}", builtin::choices())))
    } else if name.chars().all(|it| it.is_alphanumeric() || it == '-') && !path.exists() {
        // Such as `large-2`. Programs may count on a missing file's kind of error here.
        let missing = io::Error::new(io::ErrorKind::NotFound, builtin::choices());
        Err(Error::io(path)(missing))
    } else {
        Container::open(path)
    }
}
