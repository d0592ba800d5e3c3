//! A fixed set of words.

use std::collections::HashSet;
use std::sync::OnceLock;

/// No listed word is longer.
const MAX_LENGTH: usize = 16;

pub(super) struct WordList {
    words: &'static str,
    set: OnceLock<HashSet<&'static [u8]>>,
}

impl WordList {
    /// `words` are in lower case, with white space between them.
    pub const fn new(words: &'static str) -> Self {
        let set = OnceLock::new();
        Self { words, set }
    }

    /// In any letter case.
    pub fn has(&self, word: &str) -> bool {
        let mut buffer = [0; MAX_LENGTH];
        let Some(lower) = buffer.get_mut(..word.len()) else {
            return false;
        };
        lower.copy_from_slice(word.as_bytes());
        lower.make_ascii_lowercase();
        let collect = || self.words.split_whitespace().map(str::as_bytes).collect();
        self.set.get_or_init(collect).contains(&*lower)
    }
}
