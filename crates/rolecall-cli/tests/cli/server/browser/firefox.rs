//! Drives headless Firefox through Marionette, its own protocol, which needs no further program.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use super::{Driver, Key, wait_until};

/// Without its toolbars, the window may be as narrow as a phone.
const BARE_WINDOW: &str =
    ":root { min-width: 0 !important } #navigator-toolbox { display: none !important }";

pub struct Firefox {
    child: Child,
    connection: BufReader<TcpStream>,
}

impl Firefox {
    pub fn start(program: &Path, folder: &Path) -> Self {
        let profile = folder.join("profile");
        let preferences = json!({
            "marionette.port": 0,
            // So it reaches nothing but this machine.
            "network.dns.disabled": true,
            "network.proxy.type": 0,
            "browser.download.folderList": 2,
            "browser.download.dir": folder,
            "browser.download.alwaysOpenPanel": false,
            "toolkit.legacyUserProfileCustomizations.stylesheets": true,
        });
        let preferences = preferences.as_object().unwrap().iter();
        let lines = preferences.map(|(name, value)| format!("user_pref({name:?}, {value});\n"));
        fs::create_dir_all(profile.join("chrome")).unwrap();
        fs::write(profile.join("user.js"), lines.collect::<String>()).unwrap();
        fs::write(profile.join("chrome/userChrome.css"), BARE_WINDOW).unwrap();
        let mut child = Command::new(program)
            .args(["--headless", "--marionette", "--no-remote", "--profile"])
            .arg(&profile)
            .env("HOME", folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let port = || fs::read_to_string(profile.join("MarionetteActivePort")).unwrap_or_default();
        wait_until("Firefox listens", || {
            assert_eq!(child.try_wait().unwrap(), None, "Firefox ended");
            !port().is_empty()
        });
        let stream = TcpStream::connect(format!("127.0.0.1:{}", port().trim())).unwrap();
        let connection = BufReader::new(stream);
        let mut firefox = Self { child, connection };
        assert_eq!(firefox.receive()["marionetteProtocol"], 3);
        firefox.call("NewSession", json!({}));
        firefox
    }

    /// A message is its length, a colon and JSON.
    fn send(&mut self, method: &str, parameters: Value) -> std::io::Result<()> {
        let command = json!([0, 0, method, parameters]).to_string();
        let message = format!("{}:{command}", command.len());
        self.connection.get_mut().write_all(message.as_bytes())
    }

    fn receive(&mut self) -> Value {
        let mut length = Vec::new();
        self.connection.read_until(b':', &mut length).unwrap();
        assert_eq!(length.pop(), Some(b':'), "Firefox ended");
        let length = serde_json::from_slice(&length).unwrap();
        serde_json::from_reader(self.connection.by_ref().take(length)).unwrap()
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.send(&format!("WebDriver:{method}"), parameters)
            .unwrap();
        let mut reply = self.receive();
        assert!(reply[2].is_null(), "{method}: {}", reply[2]);
        reply[3].get_mut("value").map_or(Value::Null, Value::take)
    }

    /// Holds down the keys of each chord in turn.
    fn strike(&mut self, chords: impl Iterator<Item = String>) {
        let mut actions = Vec::new();
        for chord in chords {
            for kind in ["keyDown", "keyUp"] {
                actions.extend(chord.chars().map(|key| json!({"type": kind, "value": key})));
            }
        }
        let keyboard = json!({"type": "key", "id": "keyboard", "actions": actions});
        self.call("PerformActions", json!({"actions": [keyboard]}));
    }
}

impl Driver for Firefox {
    fn navigate(&mut self, url: &str) {
        self.call("Navigate", json!({"url": url}));
    }

    fn refresh(&mut self) {
        self.call("Refresh", json!({}));
    }

    fn resize(&mut self, width: u32, height: u32) {
        self.call("SetWindowRect", json!({"width": width, "height": height}));
    }

    fn value(&mut self, script: &str) -> Value {
        let script = format!("return ({script})");
        self.call("ExecuteScript", json!({"script": script, "args": []}))
    }

    fn type_text(&mut self, text: &str) {
        self.strike(text.chars().map(String::from));
    }

    fn press(&mut self, key: Key) {
        // WebDriver spells keys in Unicode's private area.
        let chord = match key {
            Key::Tab => "\u{e004}",
            Key::Enter => "\u{e006}",
            Key::ControlEnter => "\u{e009}\u{e006}",
            Key::Down => "\u{e015}",
        };
        self.strike([chord.into()].into_iter());
    }

    fn picture(&mut self) -> Value {
        self.call("TakeScreenshot", json!({"full": false}))
    }

    fn faults(&self) -> Vec<String> {
        Vec::new()
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        // Its helper processes leave when it is gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
