//! The models that are compiled into the program.

use super::container::Container;
use super::difference;
use crate::{Error, Result};

/// A numbered name means the same weights in every release, since users' files refer to it.
const NAMES: [&str; 5] = [
    "embedded-1",
    "embedded-2",
    "embedded-3",
    "accurate-1",
    "constituent",
];

/// `embedded` and `accurate` mean the newest of their line; this is the name to store for them.
pub(crate) fn lasting_name(name: &str) -> &str {
    match name {
        "embedded" => "embedded-3",
        "accurate" => "accurate-1",
        _ => name,
    }
}

/// The model from which this one is stored as a difference.
fn successor(name: &str) -> Option<&'static str> {
    match name {
        "embedded-1" => Some("embedded-2"),
        "embedded-2" => Some("embedded-3"),
        _ => None,
    }
}

#[cfg(feature = "builtin-models")]
fn bytes(name: &str) -> Option<&'static [u8]> {
    match name {
        "embedded-1" => Some(rolecall_models::EMBEDDED_1),
        "embedded-2" => Some(rolecall_models::EMBEDDED_2),
        "embedded-3" => Some(rolecall_models::EMBEDDED),
        "accurate-1" => Some(rolecall_models::ACCURATE),
        "constituent" => Some(rolecall_models::CONSTITUENT),
        _ => None,
    }
}

#[cfg(not(feature = "builtin-models"))]
fn bytes(_name: &str) -> Option<&'static [u8]> {
    None
}

pub(super) fn has(name: &str) -> bool {
    NAMES.contains(&lasting_name(name))
}

pub(super) fn open(name: &str) -> Result<Container> {
    let bytes = bytes(lasting_name(name)).ok_or_else(|| {
        Error::Model(format!(
            "this build has no `{name}` model; give a model's path, or build with the `builtin-models` feature"
        ))
    })?;
    match successor(name) {
        Some(successor) => difference::restore(name, bytes, &open(successor)?),
        None => Container::parse(name, bytes.into()),
    }
}

#[cfg(all(test, feature = "builtin-models"))]
mod tests {
    use super::*;

    #[test]
    fn a_lasting_name_keeps_its_weights() {
        let checksums = NAMES.map(|name| {
            // An owned copy has its checksum verified.
            let owned = open(name).unwrap().into_bytes();
            Container::parse(name, owned.into()).unwrap().checksum()[..8].to_owned()
        });
        // `constituent` has no number, so its pin moves when it is trained again.
        assert_eq!(
            checksums,
            ["f8cd3b76", "ad323522", "612874a7", "5ad7292c", "2d9376eb"]
        );
    }
}
