//! Finds examples that were taken from held-out sentences, perhaps shortened or reworded.

use std::collections::{HashMap, HashSet};

use crate::{Sentence, penn};

/// Sharing this many trigrams, as a run of eight words does, is always too close.
const TOO_MANY: usize = 6;

/// Fewer shared trigrams than this may be chance, unless they are the whole example.
const TOO_FEW: usize = 2;

#[derive(Default)]
pub(super) struct HeldOut {
    /// Each sentence's letters and digits, which no tokenisation changes.
    spellings: HashSet<String>,
    sentences_with: HashMap<String, Vec<usize>>,
    trigram_counts: Vec<usize>,
}

impl HeldOut {
    pub fn new(sentences: &[Sentence]) -> Self {
        let mut held_out = Self::default();
        for (index, sentence) in sentences.iter().enumerate() {
            let terms = terms(&sentence.words);
            let trigrams = trigrams(&terms);
            held_out.spellings.insert(terms.concat());
            held_out.trigram_counts.push(trigrams.len());
            for trigram in trigrams {
                held_out
                    .sentences_with
                    .entry(trigram)
                    .or_default()
                    .push(index);
            }
        }
        held_out
    }

    /// Whether the words spell a held-out sentence, or share with one a long run or half of the
    /// trigrams of either.
    pub fn resembles(&self, words: &[String]) -> bool {
        let terms = terms(words);
        let trigrams = trigrams(&terms);
        let mut shared: HashMap<usize, usize> = HashMap::new();
        for sentence in trigrams
            .iter()
            .filter_map(|trigram| self.sentences_with.get(trigram))
            .flatten()
        {
            *shared.entry(*sentence).or_default() += 1;
        }
        let too_close = |(sentence, shared): (usize, usize)| {
            let shorter = trigrams.len().min(self.trigram_counts[sentence]);
            shared >= TOO_MANY
                || shared == trigrams.len()
                || (shared >= TOO_FEW && 2 * shared >= shorter)
        };
        self.spellings.contains(&terms.concat()) || shared.into_iter().any(too_close)
    }
}

/// Runs of letters and digits, in lower case.
fn terms(words: &[String]) -> Vec<String> {
    let words: Vec<_> = words.iter().map(|word| penn::unescape(word)).collect();
    let runs = words
        .iter()
        .flat_map(|word| word.split(|c: char| !c.is_alphanumeric()));
    runs.filter(|run| !run.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn trigrams(terms: &[String]) -> HashSet<String> {
    terms.windows(3).map(|window| window.join(" ")).collect()
}
