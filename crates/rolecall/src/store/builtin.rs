//! The models that are compiled into the program.

use std::path::Path;

use super::container::{Container, is_container};
use super::{difference, shared};
use crate::{Error, Result};

/// A numbered name means the same weights in every release, since users' files refer to it.
const NAMES: [&str; 8] = [
    "embedded-1",
    "embedded-2",
    "embedded-3",
    "embedded-4",
    "fast-1",
    "accurate-1",
    "large-1",
    "constituent",
];

/// A name without a number means the newest of its line; this is the name to store for it.
pub(crate) fn lasting_name(name: &str) -> &str {
    match name {
        "embedded" => "embedded-4",
        "accurate" => "accurate-1",
        // Users could give these names to their own files before they were built in.
        "fast" | "large" if is_container(Path::new(name)) => name,
        "fast" => "fast-1",
        "large" => "large-1",
        _ => name,
    }
}

/// The name that pins the weights of a built-in model, if it has one.
pub(crate) fn numbered_name(name: &str) -> Option<&str> {
    Some(lasting_name(name)).filter(|it| NAMES.contains(it) && it.ends_with(char::is_numeric))
}

/// What to say of a name that is none of these, and no file's.
pub(super) fn choices() -> String {
    let numbered = Vec::from_iter(NAMES.into_iter().filter_map(numbered_name)).join(", ");
    format!(
        "no such file or built-in model; those are embedded, fast, accurate, large and constituent, or with a number {numbered}"
    )
}

#[cfg(feature = "builtin-models")]
fn bytes(name: &str) -> Option<&'static [u8]> {
    match name {
        "embedded-1" => Some(rolecall_models::EMBEDDED_1),
        "embedded-2" => Some(rolecall_models::EMBEDDED_2),
        "embedded-3" => Some(rolecall_models::EMBEDDED_3),
        "embedded-4" => Some(rolecall_models::EMBEDDED),
        "fast-1" => Some(rolecall_models::FAST),
        "accurate-1" => Some(rolecall_models::ACCURATE),
        "large-1" => Some(rolecall_models::LARGE),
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
    let lasting = lasting_name(name);
    let bytes = bytes(lasting).ok_or_else(|| {
        Error::Model(format!(
            "this build has no `{name}` model; give a model's path, or build with the `builtin-models` feature"
        ))
    })?;
    let whole = || Container::parse(name, bytes.into());
    match lasting {
        "embedded-1" => difference::restore(name, bytes, &open("embedded-2")?),
        "embedded-2" => difference::restore(name, bytes, &open("embedded-3")?),
        "embedded-3" => difference::restore(name, bytes, &open("embedded-4")?),
        "fast-1" => Ok(whole()?.borrowing(&shared::ENTRIES, open("embedded")?)),
        _ => whole(),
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
            [
                "f8cd3b76", "ad323522", "612874a7", "477ea03c", "1a684349", "5ad7292c", "4c98875e",
                "2d9376eb"
            ]
        );
    }

    #[test]
    fn a_part_gets_the_entries_that_it_was_trained_with() {
        use sha2::{Digest, Sha256};
        let (fast, mut digest) = (open("fast-1").unwrap(), Sha256::new());
        for name in shared::ENTRIES {
            digest.update(fast.bytes(name).unwrap());
        }
        assert_eq!(
            super::super::container::hex(&digest.finalize()[..4]),
            "407d5557"
        );
    }
}
