//! A model file is refused or labels; it never panics. Run with `HF_HUB_OFFLINE=1`.
#![no_main]

use sha2::{Digest, Sha256};

const CHECKSUM: std::ops::Range<usize> = 16..48;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A right checksum lets the damage reach the parsers behind it.
    let mut bytes = bytes.to_vec();
    if let Some(checksum) = bytes.get(CHECKSUM.end..).map(Sha256::digest) {
        bytes[CHECKSUM].copy_from_slice(&checksum);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let builder = rolecall::Labeler::builder().model(file.path().to_string_lossy());
    if let Ok(labeler) = builder.threads(1).build() {
        let _ = labeler.label("Ana called the match off.");
    }
});
