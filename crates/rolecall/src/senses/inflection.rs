//! From a word's form to its base.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// Endings, each with what takes its place.
const REGULAR: [(&str, &str); 19] = [
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ed", ""),
    ("ed", "e"),
    ("ied", "y"),
    ("ing", ""),
    ("ing", "e"),
    ("ying", "ie"),
    ("cked", "c"),
    ("cking", "c"),
    ("er", ""),
    ("er", "e"),
    ("ier", "y"),
    ("est", ""),
    ("est", "e"),
    ("iest", "y"),
    ("in", ""),
    ("in", "e"),
];
const LONGEST_ENDING: usize = 5;

/// Every base that regular English inflection could have turned into `form`.
pub(super) fn base_forms(form: &str) -> Vec<String> {
    let mut bases = Vec::new();
    for (ending, replacement) in REGULAR {
        let Some(stem) = form.strip_suffix(ending).filter(|stem| !stem.is_empty()) else {
            continue;
        };
        bases.push(format!("{stem}{replacement}"));
        if let [.., a, b] = stem.as_bytes()
            && a == b
            && b.is_ascii_alphabetic()
            && replacement.is_empty()
        {
            bases.push(stem[..stem.len() - 1].to_owned());
        }
    }
    bases
}

/// Whether `form` has an ending straight after a `base` that would have doubled its last letter, as
/// one syllable with one vowel and one last consonant does. So *taping* is no form of *tap*.
pub(super) fn lacks_doubling(form: &str, base: &str) -> bool {
    let is_vowel = |letter: char| "aeiouy".contains(letter);
    let rime = base.trim_start_matches(|letter| !is_vowel(letter));
    let doubles = matches!(rime.as_bytes(), &[_, last] if b"bdfgklmnprtvz".contains(&last));
    doubles
        && form
            .strip_prefix(base)
            .is_some_and(|it| it.starts_with(is_vowel))
}

/// For a kind of predicate and an ending, the ending that its base most often has.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct EditScripts(BTreeMap<String, String>);

/// Each split of `form` into a stem and an ending, the longest ending first.
fn splits(form: &str) -> impl Iterator<Item = (&str, &str)> {
    let starts = form.len().saturating_sub(LONGEST_ENDING).max(2)..form.len();
    starts.filter_map(|at| form.split_at_checked(at))
}

impl EditScripts {
    /// Learns from forms with their kinds and bases; endings that are known stay as they are.
    pub fn learn(&mut self, examples: &BTreeSet<(String, u8, String)>) {
        let mut counts: BTreeMap<String, BTreeMap<&str, usize>> = BTreeMap::new();
        for (form, kind, base) in examples {
            for (stem, ending) in splits(form) {
                // An edit that reaches beyond the ending counts against trusting this ending.
                let replacement = base.strip_prefix(stem).unwrap_or("?");
                *counts
                    .entry(format!("{kind}{ending}"))
                    .or_default()
                    .entry(replacement)
                    .or_default() += 1;
            }
        }
        for (key, replacements) in counts {
            if let Some((replacement, 2..)) =
                replacements.into_iter().max_by_key(|&(_, count)| count)
                && replacement != "?"
            {
                self.0.entry(key).or_insert_with(|| replacement.to_owned());
            }
        }
    }

    pub fn apply(&self, form: &str, kind: u8) -> String {
        splits(form)
            .find_map(|(stem, ending)| {
                Some(format!("{stem}{}", self.0.get(&format!("{kind}{ending}"))?))
            })
            .unwrap_or_else(|| form.to_owned())
    }
}
