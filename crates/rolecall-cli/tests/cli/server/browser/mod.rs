//! A real browser, driven by keyboard.

mod chromium;
mod firefox;

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use tempfile::TempDir;

use super::{program, wait_until};

#[derive(Clone, Copy)]
pub enum Key {
    Tab,
    Enter,
    ControlEnter,
    Down,
}

/// What differs between the browsers' protocols.
pub trait Driver {
    fn navigate(&mut self, url: &str);
    fn refresh(&mut self);
    fn resize(&mut self, width: u32, height: u32);
    /// The value of an expression, or of the promise that it gives.
    fn value(&mut self, script: &str) -> Value;
    fn type_text(&mut self, text: &str);
    fn press(&mut self, key: Key);
    /// A PNG of the window, in base 64.
    fn picture(&mut self) -> Value;
    /// The errors in the console, if the protocol tells them.
    fn faults(&self) -> Vec<String>;
}

pub struct Browser {
    pub driver: Box<dyn Driver>,
    /// Holds the profile and the downloads, so it goes after the browser.
    pub folder: TempDir,
}

impl Browser {
    pub fn chromium() -> Option<Self> {
        Self::start(&["chromium", "chromium-browser"], chromium::Chromium::start)
    }

    pub fn firefox() -> Option<Self> {
        Self::start(&["firefox-esr", "firefox"], firefox::Firefox::start)
    }

    fn start<D: Driver + 'static>(names: &[&str], start: fn(&Path, &Path) -> D) -> Option<Self> {
        let (program, folder) = (program(names)?, tempfile::tempdir().unwrap());
        let driver = Box::new(start(&program, folder.path()));
        Some(Self { driver, folder })
    }

    pub fn value(&mut self, script: &str) -> Value {
        self.driver.value(script)
    }

    pub fn wait_for(&mut self, condition: &str) {
        wait_until(condition, || self.value(condition) == true);
    }

    pub fn open(&mut self, url: &str) {
        self.load(|driver| driver.navigate(url));
    }

    pub fn reload(&mut self) {
        self.load(|driver| driver.refresh());
    }

    fn load(&mut self, start: impl FnOnce(&mut dyn Driver)) {
        self.value("document.title = 'old'");
        start(&mut *self.driver);
        self.wait_for("document.title != 'old' && document.readyState == 'complete'");
    }

    /// The text of each element that the selector finds.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll('{selector}')].map(e => e.textContent)");
        serde_json::from_value(self.value(&all)).unwrap()
    }

    /// Presses Tab until the focus is on such an element. It starts from the top, since after the
    /// last element the focus would leave the page.
    pub fn tab_to(&mut self, selector: &str) {
        self.value("document.querySelector('textarea, summary').focus()");
        for _ in 0..40 {
            if self.value(&format!("document.activeElement.matches('{selector}')")) == true {
                return;
            }
            self.driver.press(Key::Tab);
        }
        panic!("the keyboard does not reach {selector}");
    }

    pub fn choose(&mut self, selector: &str) {
        self.tab_to(selector);
        self.driver.press(Key::Enter);
    }

    /// Waits for a download, which must hold exactly this.
    pub fn downloaded(&self, name: &str, expected: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        let read = || std::fs::read_to_string(&path).unwrap_or_default();
        wait_until(name, || read().len() >= expected.len());
        assert_eq!(read(), expected);
        path
    }

    /// Saves a picture of the whole page, which it resizes to.
    pub fn screenshot(&mut self, width: u32, path: &Path) {
        self.driver.resize(width, 300);
        let height = self.value("document.documentElement.scrollHeight");
        self.driver.resize(width, height.as_u64().unwrap() as u32);
        let bytes = BASE64_STANDARD.decode(self.driver.picture().as_str().unwrap());
        std::fs::write(path, bytes.unwrap()).unwrap();
    }
}
