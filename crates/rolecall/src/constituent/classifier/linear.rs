//! Sparse weights, eight bits each.

use serde::{Deserialize, Serialize};

use crate::constituent::features::Key;

/// A key in little-endian order, a label and a weight.
type Entry = [u8; 6];

fn key_of(&[a, b, c, d, ..]: &Entry) -> Key {
    Key::from_le_bytes([a, b, c, d])
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Linear {
    /// What a stored weight of 1 stands for.
    scale: f32,
    /// Sorted by key.
    #[serde(skip)]
    entries: Vec<Entry>,
    /// Where each of equal ranges of keys starts. Keys are hashes, so each range holds few.
    #[serde(skip)]
    starts: Vec<u32>,
}

impl Linear {
    /// From the key, label and size of each weight.
    pub fn new(mut weights: Vec<(Key, u8, f32)>) -> Self {
        weights.sort_unstable_by_key(|&(key, label, _)| (key, label));
        let scale = weights
            .iter()
            .map(|weight| weight.2.abs())
            .fold(1e-6, f32::max)
            / 127.0;
        let entry = |(key, label, weight): (Key, u8, f32)| {
            let [a, b, c, d] = key.to_le_bytes();
            [
                a,
                b,
                c,
                d,
                label,
                ((weight / scale).round() as i8).cast_unsigned(),
            ]
        };
        let entries = weights
            .into_iter()
            .map(entry)
            .filter(|entry| entry[5] != 0)
            .collect();
        let mut linear = Self {
            scale,
            entries,
            starts: Vec::new(),
        };
        linear.index();
        linear
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.entries.as_flattened().to_vec()
    }

    /// Whether the bytes were sound.
    pub fn load(&mut self, bytes: &[u8], labels: usize) -> bool {
        let (entries, rest) = bytes.as_chunks();
        self.entries = entries.to_vec();
        self.index();
        rest.is_empty()
            && self.scale.is_finite()
            && entries.iter().all(|entry| usize::from(entry[4]) < labels)
    }

    fn index(&mut self) {
        self.starts = vec![0; self.entries.len() / 2 + 2];
        for entry in &self.entries {
            let range = self.range_of(key_of(entry));
            self.starts[range + 1] += 1;
        }
        for range in 1..self.starts.len() {
            self.starts[range] += self.starts[range - 1];
        }
    }

    fn range_of(&self, key: Key) -> usize {
        ((u64::from(key) * (self.starts.len() as u64 - 1)) >> 32) as usize
    }

    /// The entries among which those of a key lie.
    #[inline(always)]
    fn near(&self, key: Key) -> &[Entry] {
        let range = self.range_of(key);
        &self.entries[self.starts[range] as usize..self.starts[range + 1] as usize]
    }

    /// A feature's labels and weights.
    pub fn weights(&self, key: Key) -> impl Iterator<Item = (usize, f32)> {
        let found = self
            .near(key)
            .iter()
            .filter(move |entry| key_of(entry) == key);
        found.map(|entry| {
            (
                usize::from(entry[4]),
                f32::from(entry[5].cast_signed()) * self.scale,
            )
        })
    }

    /// Whether any feature had a weight.
    pub fn add_scores(&self, keys: &[Key], scores: &mut [f32]) -> bool {
        // Locating and touching all the ranges first lets their cache misses overlap.
        let ranges = Vec::from_iter(keys.iter().map(|&key| (key, self.near(key))));
        let firsts = ranges.iter().filter_map(|(_, entries)| entries.first());
        std::hint::black_box(firsts.fold(0, |all, entry| all | entry[0]));
        let (mut sums, mut any) = ([0i32; 256], false);
        for (key, entries) in ranges {
            for entry in entries {
                // No branch, since a match is as likely as not.
                let matches = key_of(entry) == key;
                sums[usize::from(entry[4])] +=
                    i32::from(entry[5].cast_signed()) * i32::from(matches);
                any |= matches;
            }
        }
        for (score, sum) in scores.iter_mut().zip(sums) {
            *score += sum as f32 * self.scale;
        }
        any
    }
}
