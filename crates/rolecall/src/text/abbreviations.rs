//! The user's own abbreviations.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Words whose period ends a sentence only before a word such as *The* or *She*.
///
/// Letter case does not matter, and the final period may be left out. An entry that ends in `!`
/// or `?` is a name that has this mark.
///
/// ```
/// let mut options = rolecall::Options::default();
/// options.abbreviations = ["Insp.", "Fed. R. Civ. P.", "Panic!"].into_iter().collect();
/// assert!(!options.abbreviations.is_empty());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Abbreviations(Arc<BTreeSet<String>>);

impl Abbreviations {
    /// Whether there are none, as by default.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn contains(&self, word: &str) -> bool {
        !self.is_empty() && self.0.contains(&key(word))
    }
}

fn key(word: &str) -> String {
    let word = word.trim_start_matches(|c: char| !c.is_alphanumeric());
    word.trim_end_matches(['.', '"']).to_lowercase()
}

/// Of several words, as in `et seq.`, those with a mark and the last are the abbreviations.
fn keys(entry: &str) -> Vec<String> {
    let of_phrase = |phrase: &str| {
        let mut words = phrase.split_whitespace();
        let last = words.next_back();
        let marked = words.filter(|word| word.ends_with(['.', '!', '?']));
        Vec::from_iter(marked.chain(last).map(key))
    };
    let keys = entry.split([',', ';', '\t']).flat_map(of_phrase);
    keys.filter(|key| !key.is_empty()).collect()
}

impl<T: AsRef<str>> FromIterator<T> for Abbreviations {
    fn from_iter<I: IntoIterator<Item = T>>(entries: I) -> Self {
        let keys = entries.into_iter().flat_map(|entry| keys(entry.as_ref()));
        Self(Arc::new(keys.collect()))
    }
}

impl Serialize for Abbreviations {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.as_ref().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Abbreviations {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<String>::deserialize(deserializer).map(Self::from_iter)
    }
}
