//! Prints the word list by which statements tell adjectives from nouns:
//!
//! ```sh
//! cargo run -p rolecall-corpus --example adjectives -- propbank-frames \
//!     data/ewt/train.conll data/masc/train.conll > crates/rolecall/src/statement/adjectives.txt
//! ```
//!
//! A line is `-ending` for an ending of adjectives, a bare word for an adjective or adverb without
//! one, `!word` for a noun with one, or `^word` for an adjective that starts names.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rolecall_corpus::frames::{Inventory, PartOfSpeech};

const ENDINGS: [&str; 16] = [
    "able", "al", "ary", "ed", "ese", "est", "ful", "ian", "ible", "ic", "ing", "ish", "ive",
    "less", "ly", "ous",
];

/// A single use may be a slip. A word of the frame files counts as this many.
const MIN_USES: usize = 2;

/// How often a word is each of these.
#[derive(Default)]
struct Uses {
    adjective: usize,
    noun: usize,
    start_of_name: usize,
    end_of_name: usize,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let frames = paths.next().ok_or("name the frame files, then corpora")?;
    let mut words: BTreeMap<String, Uses> = BTreeMap::new();
    for roleset in Inventory::read_dir(&frames)?.0.rolesets() {
        for alias in &roleset.aliases {
            let uses = words.entry(alias.text.to_lowercase()).or_default();
            match alias.part_of_speech {
                PartOfSpeech::Adjective => uses.adjective = MIN_USES,
                PartOfSpeech::Noun => uses.noun = MIN_USES,
                _ => {}
            }
        }
    }
    for path in paths {
        for sentence in rolecall_corpus::read_path(&path, None)? {
            for (at, word) in sentence.words.iter().enumerate() {
                let uses = words.entry(word.to_lowercase()).or_default();
                match (sentence.tag(at).unwrap_or_default(), sentence.tag(at + 1)) {
                    ("JJ" | "JJR" | "JJS" | "RB" | "RBR" | "VBN", _) => uses.adjective += 1,
                    ("NNP", Some("NNP" | "NNPS")) => uses.start_of_name += 1,
                    ("NNP", _) => uses.end_of_name += 1,
                    ("NN" | "NNS", _) => uses.noun += 1,
                    _ => {}
                }
            }
        }
    }
    for ending in ENDINGS {
        println!("-{ending}");
    }
    words.retain(|word, _| word.len() > 2 && word.bytes().all(|b| b.is_ascii_lowercase()));
    for (word, uses) in words {
        let has_ending = ENDINGS.iter().any(|ending| word.ends_with(ending));
        let is_adjective = if has_ending {
            uses.adjective >= uses.noun.max(uses.end_of_name.min(1))
        } else {
            uses.adjective > uses.noun && uses.adjective >= MIN_USES
        };
        match (is_adjective, has_ending) {
            (true, false) => println!("{word}"),
            (false, true) => println!("!{word}"),
            _ => {}
        }
        if is_adjective && uses.start_of_name > 0 {
            println!("^{word}");
        }
    }
    Ok(())
}
