mod faults;
mod mock;
mod places;

use std::fs;
use std::time::Duration;

use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::*;
use crate::store::container::hex;
use mock::{Mock, content, send, serve, serve_part, stall};

/// Someone with an empty home folder, whose hub is a mock.
struct User {
    home: TempDir,
    mock: Mock,
}

impl User {
    fn of(mock: Mock) -> Self {
        let home = tempfile::tempdir().unwrap();
        Self { home, mock }
    }

    fn hub(&self, variables: &[(&str, &str)]) -> Hub {
        let endpoint = [("HF_ENDPOINT", self.mock.endpoint.as_str())];
        let variable = |name: &str| {
            let found = variables.iter().chain(&endpoint).find(|(n, _)| *n == name);
            found.map(|(_, value)| value.to_string())
        };
        let mut hub = Hub::from_variables(self.home.path(), variable);
        hub.patience.first_wait = Duration::from_millis(1);
        hub
    }

    /// Where the encoder `a/b` is kept by default.
    fn folder(&self) -> PathBuf {
        self.home.path().join(".cache/huggingface/rolecall/a--b")
    }

    fn names(&self) -> Vec<String> {
        let entries = self.folder().read_dir().unwrap();
        let mut names =
            Vec::from_iter(entries.map(|e| e.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }
}

fn checksum() -> String {
    hex(&Sha256::digest(content(WEIGHTS)))
}

/// Fetches `a/b`, and asserts that a folder which comes back has exactly its files.
fn fetch(hub: &Hub) -> std::result::Result<PathBuf, String> {
    let fetched = hub.fetch("a/b", Some(&checksum()), &|_, _| ());
    let folder = fetched.map_err(|error| error.to_string())?;
    assert!(
        FILES
            .iter()
            .all(|file| fs::read(folder.join(file)).unwrap() == content(file))
    );
    assert_eq!(folder.read_dir().unwrap().count(), FILES.len());
    Ok(folder)
}

#[track_caller]
fn assert_fails(hub: &Hub, cause: &str) {
    let message = fetch(hub).unwrap_err();
    assert!(message.contains(cause), "{message}");
}

fn put(folder: &Path, file: &str, bytes: &[u8]) {
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join(file), bytes).unwrap();
}

fn put_encoder(folder: &Path) {
    for file in FILES {
        put(folder, file, &content(file));
    }
}
