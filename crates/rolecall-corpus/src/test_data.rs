//! Where the tests of every crate find the published corpora.

use std::io::Write;
use std::path::PathBuf;

/// The folder that `ROLECALL_DATA` names. Without one, it says that the calling test is skipped.
pub fn test_data() -> Option<PathBuf> {
    let folder = std::env::var_os("ROLECALL_DATA").filter(|folder| !folder.is_empty());
    if folder.is_none() {
        let thread = std::thread::current();
        let test = thread.name().unwrap_or("a test");
        // The harness would hide what `eprintln!` writes in a test that passes.
        let line = format!("skipped: {test} needs the corpora; set ROLECALL_DATA\n");
        let _ = std::io::stderr().write_all(line.as_bytes());
    }
    folder.map(PathBuf::from)
}
