//! The models that are compiled into the program.

use crate::{Error, Result};

/// `None` when `name` is not one of ours.
pub(super) fn find(name: &str) -> Option<Result<&'static [u8]>> {
    (name == "embedded").then(|| {
        Err(Error::Model(format!(
            "this build has no `{name}` model; give a model's path, or build with the `builtin-models` feature"
        )))
    })
}
