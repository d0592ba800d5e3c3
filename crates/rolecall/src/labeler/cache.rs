//! Recent answers of the engine, since real corpora repeat their greetings and boilerplate.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use crate::engine::{Analysis, Query};

/// The bytes of keys in one generation: about 2,500 sentences, whose frames take 3 MB.
const GENERATION_BYTES: usize = 256 << 10;

/// All that a query says, as bytes; a field added to `Query` becomes part of it by itself.
#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Key(Vec<u8>);

impl Key {
    pub fn of(query: &Query) -> Self {
        let mut key = Self::default();
        query.hash(&mut key);
        key
    }
}

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("a key is compared whole, never by a digest")
    }
}

/// When the young generation is full it replaces the old one, so whatever was used lately stays.
#[derive(Default)]
pub(super) struct Cache {
    young: HashMap<Key, Analysis>,
    old: HashMap<Key, Analysis>,
    young_bytes: usize,
}

impl Cache {
    pub fn get(&mut self, key: &Key) -> Option<Analysis> {
        if let Some((key, analysis)) = self.old.remove_entry(key) {
            self.insert(key, analysis);
        }
        self.young.get(key).cloned()
    }

    pub fn insert(&mut self, key: Key, analysis: Analysis) {
        if self.young_bytes + key.0.len() > GENERATION_BYTES {
            self.old = std::mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        self.young_bytes += key.0.len();
        self.young.insert(key, analysis);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_stays_bounded_and_keeps_what_is_in_use() {
        let key = |n: usize| Key(format!("{n:01024}").into_bytes());
        let mut cache = Cache::default();
        for n in 0..5000 {
            cache.insert(key(n), Analysis::default());
            assert!(cache.get(&key(0)).is_some());
        }
        assert!(cache.get(&key(1)).is_none());
        assert!(cache.young.len() + cache.old.len() <= 2 * GENERATION_BYTES / 1024);
    }
}
