//! Drives headless Chromium through its DevTools protocol, over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use super::{Driver, Key};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --disable-dev-shm-usage \
    --hide-scrollbars --remote-debugging-pipe";

pub struct Chromium {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    /// All that the page reported unasked: errors among them.
    events: Vec<Value>,
}

impl Chromium {
    pub fn start(program: &Path, folder: &Path) -> Self {
        let is_root = folder.metadata().unwrap().uid() == 0;
        // Chromium reads commands from descriptor 3, and replies on 4.
        let mut child = Command::new("sh")
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >&2"#])
            .arg(program)
            .args(FLAGS.split_whitespace())
            .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
            .arg(format!("--user-data-dir={}/user", folder.display()))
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
        };
        let downloads = json!({"behavior": "allow", "downloadPath": folder});
        browser.call("Browser.setDownloadBehavior", downloads);
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let tab = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", tab)["sessionId"].take());
        for domain in ["Page", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        let focused = json!({"enabled": true});
        browser.call("Emulation.setFocusEmulationEnabled", focused);
        browser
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
}

impl Driver for Chromium {
    fn navigate(&mut self, url: &str) {
        self.call("Page.navigate", json!({"url": url}));
    }

    fn refresh(&mut self) {
        self.call("Page.reload", json!({}));
    }

    fn resize(&mut self, width: u32, height: u32) {
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 2, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    fn value(&mut self, script: &str) -> Value {
        let script = json!({"expression": script, "returnByValue": true, "awaitPromise": true});
        let mut reply = self.call("Runtime.evaluate", script);
        assert!(reply["exceptionDetails"].is_null(), "{reply}");
        reply["result"]["value"].take()
    }

    fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }

    fn press(&mut self, key: Key) {
        let (name, code, text, modifiers) = match key {
            Key::Tab => ("Tab", 9, "", 0),
            Key::Enter => ("Enter", 13, "\r", 0),
            Key::ControlEnter => ("Enter", 13, "\r", 2),
            Key::Down => ("ArrowDown", 40, "", 0),
        };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": name, "text": text, "modifiers": modifiers,
                               "windowsVirtualKeyCode": code});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    fn picture(&mut self) -> Value {
        self.call("Page.captureScreenshot", json!({}))["data"].take()
    }

    fn faults(&self) -> Vec<String> {
        let pointers = ["/params/entry/text", "/params/exceptionDetails/text"];
        let texts = |event: &Value| pointers.map(|at| event.pointer(at).map(Value::to_string));
        self.events.iter().flat_map(texts).flatten().collect()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // It quits, with its helper processes, when its pipe closes.
        drop(self.child.stdin.take());
        let _ = std::io::copy(&mut self.replies, &mut std::io::sink());
        let _ = self.child.wait();
    }
}
