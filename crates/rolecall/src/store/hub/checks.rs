//! Whether a file is what its name says, and not a sign-in page, an error or a fragment.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Seek};
use std::path::Path;

use rolecall_nn::is_whole_safetensors;
use serde::de::IgnoredAny;
use sha2::{Digest, Sha256};

use super::{CONFIG, WEIGHTS};
use crate::store::container::hex;

/// Checks the form of the file at `path`. The error says what is wrong with "it".
pub(super) fn stored(path: &Path) -> io::Result<()> {
    form(&File::open(path)?, path)
}

/// Checks a file that is to be kept as `path`.
pub(super) fn fetched(file: &File, path: &Path, checksum: Option<&str>) -> io::Result<()> {
    if let Some(expected) = checksum {
        let found = sha256(file)?;
        if found != expected {
            return Err(invalid(format!("its SHA-256 is {found}, not {expected}")));
        }
    }
    form(file, path)
}

fn form(mut file: &File, path: &Path) -> io::Result<()> {
    file.rewind()?;
    let (is_right, kind) = if path.ends_with(WEIGHTS) {
        (is_whole_safetensors(file), "a whole safetensors file")
    } else if path.ends_with(CONFIG) {
        (has_key(file, "hidden_size"), "an encoder's configuration")
    } else {
        (
            serde_json::from_reader::<_, Tokenizer>(BufReader::new(file))
                .is_ok_and(|it| it.model.contains_key("vocab")),
            "a tokenizer",
        )
    };
    (is_right.then_some(())).ok_or_else(|| invalid(format!("it is not {kind}")))
}

/// An error from the hub may name a `model` too.
#[derive(serde::Deserialize)]
struct Tokenizer {
    model: HashMap<String, IgnoredAny>,
}

fn has_key(json: &File, key: &str) -> bool {
    serde_json::from_reader::<_, HashMap<String, IgnoredAny>>(BufReader::new(json))
        .is_ok_and(|object| object.contains_key(key))
}

/// Whether a body starts as HTML does. The first eight bytes of a safetensors file have zeros.
pub(super) fn is_web_page(start: &[u8]) -> bool {
    start.len() >= 8 && start.trim_ascii_start().starts_with(b"<") && !start[..8].contains(&0)
}

pub(super) fn sha256(mut file: &File) -> io::Result<String> {
    let mut hasher = Sha256::new();
    file.rewind()?;
    io::copy(&mut BufReader::with_capacity(1 << 18, file), &mut hasher)?;
    Ok(hex(&hasher.finalize()))
}

fn invalid(cause: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}
