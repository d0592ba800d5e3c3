//! Where models are kept: their file, the built-in names, and encoders from the hub.

mod builtin;
mod card;
pub(crate) mod container;
pub(crate) mod difference;
pub(crate) mod hub;
pub(crate) mod shared;

use std::path::Path;

pub(crate) use builtin::lasting_name;
pub use card::Card;
use container::Container;

use crate::{Error, Result};

/// Opens a built-in model by its name, the embedded one by default, or else a file.
pub(crate) fn open(model: Option<&str>) -> Result<Container> {
    let name = model.unwrap_or("embedded");
    if builtin::has(name) {
        builtin::open(name)
    } else if name.chars().all(char::is_alphabetic) && !Path::new(name).exists() {
        // A bare word is more likely a mistyped name than a missing file.
        Err(Error::Model(format!(
            "{name}: no such file or built-in model; those are embedded, fast, accurate, large and constituent"
        )))
    } else {
        Container::open(Path::new(name))
    }
}
