//! The models that are compiled into the program.

use crate::{Error, Result};

pub(super) const NAMES: [&str; 2] = ["embedded", "constituent"];

#[cfg(feature = "builtin-models")]
fn bytes(name: &str) -> Option<&'static [u8]> {
    match name {
        "embedded" => Some(rolecall_models::EMBEDDED),
        "constituent" => Some(rolecall_models::CONSTITUENT),
        _ => None,
    }
}

#[cfg(not(feature = "builtin-models"))]
fn bytes(_name: &str) -> Option<&'static [u8]> {
    None
}

/// `None` when `name` is not one of ours.
pub(super) fn find(name: &str) -> Option<Result<&'static [u8]>> {
    NAMES.contains(&name).then(|| {
        bytes(name).ok_or_else(|| {
            Error::Model(format!(
                "this build has no `{name}` model; give a model's path, or build with the `builtin-models` feature"
            ))
        })
    })
}

#[cfg(all(test, feature = "builtin-models"))]
mod tests {
    use super::*;
    use crate::model::container::Container;

    #[test]
    fn every_built_in_model_has_its_checksum() {
        for name in NAMES {
            let owned = find(name).unwrap().unwrap().to_vec();
            assert_eq!(
                Container::parse(name, owned.into())
                    .err()
                    .map(|error| error.to_string()),
                None
            );
        }
    }
}
