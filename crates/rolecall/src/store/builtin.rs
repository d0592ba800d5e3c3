//! The models that are compiled into the program.

use crate::{Error, Result};

/// A numbered name means the same weights in every release, since users' files refer to it.
const NAMES: [&str; 4] = ["embedded-1", "embedded-2", "accurate-1", "constituent"];

/// `embedded` and `accurate` mean the newest of their line; this is the name to store for them.
pub(crate) fn lasting_name(name: &str) -> &str {
    match name {
        "embedded" => "embedded-2",
        "accurate" => "accurate-1",
        _ => name,
    }
}

#[cfg(feature = "builtin-models")]
fn bytes(name: &str) -> Option<&'static [u8]> {
    match name {
        "embedded-1" => Some(rolecall_models::EMBEDDED_1),
        "embedded-2" => Some(rolecall_models::EMBEDDED),
        "accurate-1" => Some(rolecall_models::ACCURATE),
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
    let lasting = lasting_name(name);
    NAMES.contains(&lasting).then(|| {
        bytes(lasting).ok_or_else(|| {
            Error::Model(format!(
                "this build has no `{name}` model; give a model's path, or build with the `builtin-models` feature"
            ))
        })
    })
}

#[cfg(all(test, feature = "builtin-models"))]
mod tests {
    use super::*;
    use crate::store::container::Container;

    #[test]
    fn a_lasting_name_keeps_its_weights() {
        let checksums = NAMES.map(|name| {
            // An owned copy has its checksum verified.
            let owned = find(name).unwrap().unwrap().to_vec();
            Container::parse(name, owned.into()).unwrap().checksum()[..8].to_owned()
        });
        // `constituent` has no number, so its pin moves when it is trained again.
        assert_eq!(checksums, ["f8cd3b76", "ad323522", "5ad7292c", "45471899"]);
    }
}
