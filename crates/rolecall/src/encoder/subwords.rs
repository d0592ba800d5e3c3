//! Words to the encoder's subword ids.

use std::collections::HashMap;
use std::sync::{PoisonError, RwLock};

use tokenizers::Tokenizer;

use crate::text::normalize_word;
use crate::{Error, Result};

/// The rest of a longer word, such as a URL, tells the encoder nothing about roles.
const MOST_SUBWORDS_IN_WORD: usize = 8;
const MOST_CHARACTERS_IN_WORD: usize = 64;
/// The start and end tokens.
const SPECIAL_TOKENS: usize = 2;
/// A few thousand words make up most text, and looking one up is far faster than splitting it.
const MOST_KNOWN_WORDS: usize = 14_000;

pub(crate) struct Subwords {
    tokenizer: Tokenizer,
    known: RwLock<HashMap<Box<str>, Box<[u32]>>>,
    start: u32,
    end: u32,
    unknown: u32,
    /// What word dropout puts in a subword's place.
    pub mask: u32,
    positions: usize,
}

/// A sentence's ids, and the index among them of each word's first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Encoded {
    pub ids: Vec<u32>,
    pub firsts: Vec<u32>,
}

fn unusable(cause: impl std::fmt::Display) -> Error {
    Error::Model(format!(
        "the encoder's tokenizer.json cannot be used: {cause}"
    ))
}

impl Subwords {
    pub fn new(tokenizer_json: &[u8], positions: usize) -> Result<Self> {
        let mut tokenizer = Tokenizer::from_bytes(tokenizer_json).map_err(unusable)?;
        tokenizer
            .with_padding(None)
            .with_truncation(None)
            .map_err(unusable)?;
        // A user's "[SEP]" is ordinary text.
        tokenizer.set_encode_special_tokens(true);
        let find = |names: [&str; 2]| {
            let id = names.iter().find_map(|name| tokenizer.token_to_id(name));
            id.ok_or_else(|| unusable(format!("it has neither {} nor {}", names[0], names[1])))
        };
        let unknown = find(["[UNK]", "<unk>"])?;
        if positions < SPECIAL_TOKENS + MOST_SUBWORDS_IN_WORD {
            return Err(Error::Model(format!(
                "the encoder has only {positions} positions"
            )));
        }
        Ok(Self {
            start: find(["[CLS]", "<s>"])?,
            end: find(["[SEP]", "</s>"])?,
            mask: find(["[MASK]", "<mask>"]).unwrap_or(unknown),
            unknown,
            tokenizer,
            known: RwLock::default(),
            positions,
        })
    }

    /// Appends at least one id.
    fn push_word(&self, word: &str, ids: &mut Vec<u32>) {
        let known = self.known.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = known.get(word) {
            return ids.extend_from_slice(found);
        }
        drop(known);
        let first = ids.len();
        self.split_word(word, ids);
        if word.len() <= MOST_CHARACTERS_IN_WORD {
            let mut known = self.known.write().unwrap_or_else(PoisonError::into_inner);
            if known.len() >= MOST_KNOWN_WORDS {
                known.clear();
            }
            known.insert(word.into(), ids[first..].into());
        }
    }

    fn split_word(&self, word: &str, ids: &mut Vec<u32>) {
        // The space marks the start of a word for RoBERTa; BERT ignores it.
        let mut spaced = String::from(" ");
        spaced.extend(normalize_word(word).chars().take(MOST_CHARACTERS_IN_WORD));
        match self.tokenizer.encode_fast(spaced, false) {
            Ok(encoding) if !encoding.is_empty() => {
                ids.extend(encoding.get_ids().iter().take(MOST_SUBWORDS_IN_WORD))
            }
            _ => ids.push(self.unknown),
        }
    }

    /// Encodes the leading words that fit the encoder's positions.
    pub fn encode(&self, words: &[impl AsRef<str>], encoded: &mut Encoded) {
        let Encoded { ids, firsts } = encoded;
        ids.clear();
        firsts.clear();
        ids.push(self.start);
        for word in words {
            let first = ids.len();
            self.push_word(word.as_ref(), ids);
            if ids.len() >= self.positions {
                ids.truncate(first);
                break;
            }
            firsts.push(first as u32);
        }
        ids.push(self.end);
    }

    pub fn words_that_fit(&self, words: &[&str]) -> usize {
        if words.len() * MOST_SUBWORDS_IN_WORD + SPECIAL_TOKENS <= self.positions {
            return words.len();
        }
        let mut encoded = Encoded::default();
        self.encode(words, &mut encoded);
        encoded.firsts.len()
    }
}
