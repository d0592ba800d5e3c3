//! Drives headless Chromium through its DevTools protocol, over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::wait_until;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --disable-dev-shm-usage \
    --hide-scrollbars --remote-debugging-pipe";

pub const CTRL: u8 = 2;

pub struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    /// All that the page reported unasked: requests, errors and dialogs.
    events: Vec<Value>,
    pub folder: TempDir,
}

impl Browser {
    /// `None` if there is no Chromium on the path.
    pub fn start() -> Option<Self> {
        let path = std::env::var_os("PATH")?;
        let names = ["chromium", "chromium-browser"];
        let mut programs = std::env::split_paths(&path).flat_map(|p| names.map(|n| p.join(n)));
        let Some(program) = programs.find(|program| program.is_file()) else {
            eprintln!("skipped: no Chromium on PATH");
            return None;
        };
        let folder = tempfile::tempdir().unwrap();
        let is_root = folder.path().metadata().unwrap().uid() == 0;
        // Chromium reads commands from descriptor 3, and replies on 4.
        let mut child = Command::new("sh")
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >&2"#])
            .arg(program)
            .args(FLAGS.split_whitespace())
            .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
            .arg(format!("--user-data-dir={}/user", folder.path().display()))
            .args(is_root.then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut browser = Self {
            replies: BufReader::new(child.stdout.take().unwrap()),
            child,
            session: None,
            calls: 0,
            events: Vec::new(),
            folder,
        };
        let downloads = json!({"behavior": "allow", "downloadPath": browser.folder.path()});
        browser.call("Browser.setDownloadBehavior", downloads);
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let tab = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", tab)["sessionId"].take());
        for domain in ["Page", "Network", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        let focused = json!({"enabled": true});
        browser.call("Emulation.setFocusEmulationEnabled", focused);
        Some(browser)
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut command = json!({"id": self.calls, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            command["sessionId"] = session.clone();
        }
        let commands = self.child.stdin.as_mut().unwrap();
        commands
            .write_all(format!("{command}\0").as_bytes())
            .unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium ended during {method}");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            assert_ne!(message["method"], "Page.javascriptDialogOpening");
            self.events.push(message);
        }
    }

    /// What is at `pointer` in each event of this kind so far.
    pub fn events(&self, method: &str, pointer: &str) -> Vec<String> {
        let events = self.events.iter().filter(|event| event["method"] == method);
        let values = events.filter_map(|event| event["params"].pointer(pointer)?.as_str());
        values.map(String::from).collect()
    }

    pub fn open(&mut self, url: &str) {
        self.call("Page.navigate", json!({"url": url}));
        self.wait_for("location.href != 'about:blank' && document.readyState == 'complete'");
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 2, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    pub fn value(&mut self, script: &str) -> Value {
        let script = json!({"expression": script, "returnByValue": true});
        let mut reply = self.call("Runtime.evaluate", script);
        assert!(reply["exceptionDetails"].is_null(), "{reply}");
        reply["result"]["value"].take()
    }

    /// The text of each element that the selector finds.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll('{selector}')].map(e => e.textContent)");
        serde_json::from_value(self.value(&all)).unwrap()
    }

    pub fn wait_for(&mut self, condition: &str) {
        wait_until(condition, || self.value(condition) == true);
    }

    pub fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }

    pub fn press(&mut self, key: &str, modifiers: u8) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "ArrowDown" => (40, ""),
            _ => unimplemented!("the code of {key}"),
        };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": key, "text": text, "modifiers": modifiers,
                               "windowsVirtualKeyCode": code});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Presses Tab until the focus is on such an element.
    pub fn tab_to(&mut self, selector: &str) {
        for _ in 0..40 {
            if self.value(&format!("document.activeElement.matches('{selector}')")) == true {
                return;
            }
            self.press("Tab", 0);
        }
        panic!("the keyboard does not reach {selector}");
    }

    /// Saves a picture of the whole page, which it resizes to.
    pub fn screenshot(&mut self, width: u32, path: &Path) {
        self.resize(width, 200);
        let height = self.value("document.documentElement.scrollHeight");
        self.resize(width, height.as_u64().unwrap() as u32);
        let picture = self.call("Page.captureScreenshot", json!({}));
        let bytes = BASE64_STANDARD.decode(picture["data"].as_str().unwrap());
        std::fs::write(path, bytes.unwrap()).unwrap();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It quits, with its helper processes, when its pipe closes.
        drop(self.child.stdin.take());
        let _ = std::io::copy(&mut self.replies, &mut std::io::sink());
        let _ = self.child.wait();
    }
}
