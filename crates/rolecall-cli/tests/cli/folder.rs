//! Runs the command as a user would.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const GOLD: &str = "\
one 0 0 The DT (TOP(S(NP* - - (ARG0*
one 0 1 <cat> NN *) - - *)
one 0 2 ate VBD (VP* eat eat.01 (V*)
one 0 3 fish NN (NP*)))) - - (ARG1*)

two 0 0 Hello UH (TOP(INTJ*)) - -

";

/// A folder in which commands run, with `gold.conll` and a half-right `predicted.conll`.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.put("gold.conll", GOLD);
        folder.put("predicted.conll", GOLD.replace("ARG1", "ARG2"));
        folder
    }

    pub fn put(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn get(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rolecall"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command
    }

    /// Checks the exit status, and returns standard output and standard error.
    pub fn run(&self, line: &str, status: i32) -> (String, String) {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{line}: {stderr}");
        (stdout, stderr)
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(line, 0).0).unwrap()
    }
}

pub fn records(jsonl: &str) -> Vec<Value> {
    jsonl
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}
