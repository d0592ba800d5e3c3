//! `serve`, its page, and the outputs that it shares with `label`.
#![cfg(all(unix, feature = "builtin-models"))]

mod browser;
mod client;
mod html;
mod limits;
mod openapi;
mod outputs;
mod page;
mod requests;
mod routes;
mod statements;

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use client::{Connection, Response};

/// Any model finds `gave` here, with `Ada` as its ARG0.
const SENTENCE: &str = "Ada gave Bob a book.";

fn rolecall() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rolecall"));
    command.env_remove("ROLECALL_TOKEN");
    command
}

/// The standard output and standard error of `label` on JSON Lines.
fn label(arguments: &[&str], input: &str) -> (String, String) {
    let mut command = rolecall();
    command.args(["label", "--from", "jsonl"]).args(arguments);
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = piped.stderr(Stdio::piped()).spawn().unwrap();
    // It may have refused its arguments and left.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (text(output.stdout), text(output.stderr))
}

/// A folder with one frame file that is made up, and one that is malformed.
fn frame_files() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let give = r#"<frameset><predicate lemma="give"><roleset id="give.01" name="hand &lt;over&gt;">
        <roles><role n="0" descr="one who hands"/><role n="1" descr="=handed"/></roles>
        </roleset></predicate></frameset>"#;
    std::fs::write(folder.path().join("give.xml"), give).unwrap();
    std::fs::write(folder.path().join("torn.xml"), "<frameset><pred").unwrap();
    folder
}

/// The first of these programs on the path. Without one, says that a test is skipped.
fn program(names: &[&str]) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path);
    let mut programs = folders.flat_map(|folder| names.iter().map(move |name| folder.join(name)));
    let found = programs.find(|program| program.is_file());
    if found.is_none() {
        // The test harness would swallow `eprintln!`.
        let _ = writeln!(std::io::stderr(), "skipped: no {} on PATH", names[0]);
    }
    found
}

/// The deadline only keeps a broken test from hanging.
fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(120), "never: {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

/// `rolecall serve` on a free port, until this is dropped.
struct Server {
    child: Child,
    messages: BufReader<ChildStderr>,
    address: String,
}

impl Server {
    fn start(arguments: &[&str]) -> Self {
        Self::with_token("", arguments)
    }

    fn with_token(token: &str, arguments: &[&str]) -> Self {
        let mut command = rolecall();
        command.args(["serve", "--port", "0"]).args(arguments);
        command.env("ROLECALL_TOKEN", token).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut server = Self {
            messages: BufReader::new(child.stderr.take().unwrap()),
            child,
            address: String::new(),
        };
        server.address = server.says("listening on http://");
        server
    }

    /// Waits for a line that starts so, and returns its rest.
    fn says(&mut self, start: &str) -> String {
        let mut said = String::new();
        for line in (&mut self.messages).lines().map(Result::unwrap) {
            match line.strip_prefix(start) {
                Some(rest) => return rest.into(),
                None => said += &line,
            }
        }
        panic!("the server ended without saying {start:?}: {said}");
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        let sent = Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert!(sent.success());
    }

    fn connect(&self) -> Connection {
        Connection::open(&self.address)
    }

    fn get(&self, path: &str) -> Response {
        self.connect().send("GET", path, "", b"").response()
    }

    fn post(&self, path: &str, body: impl ToString) -> Response {
        self.connect().post(path, body).response()
    }

    fn metric(&self, name: &str) -> u64 {
        let (text, start) = (self.get("/metrics").body, format!("rolecall_{name} "));
        let value = text.lines().find_map(|line| line.strip_prefix(&start));
        value.map_or(0, |value| value.parse().unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
