//! A tree as a column: each word's share of the brackets, with `*` for the word.

use super::{Builder, Step, Tree, TreeError};
use crate::error::quote;
use crate::formats::brackets;
use crate::{Sentence, UNKNOWN_TAG, penn};

impl Tree {
    /// The tree in a sentence's parse bits.
    pub fn from_sentence(sentence: &Sentence) -> Result<Self, TreeError> {
        if sentence.parse_bits.len() != sentence.words.len() {
            return Err(TreeError::NoParseBits);
        }
        let mut builder = Builder::default();
        for (index, (word, bit)) in sentence.words.iter().zip(&sentence.parse_bits).enumerate() {
            let (labels, closed) =
                brackets::split_cell(bit).ok_or_else(|| TreeError::BadParseBit(quote(bit)))?;
            for label in labels {
                builder.open(label)?;
            }
            builder.leaf(sentence.tag(index).unwrap_or(UNKNOWN_TAG), word)?;
            for _ in 0..closed {
                builder.close()?;
            }
        }
        builder.finish()
    }

    pub fn to_parse_bits(&self) -> Vec<String> {
        let mut bits = vec![String::new(); self.leaves.len()];
        for step in self.walk() {
            match step {
                Step::Open(id) => {
                    let bit = &mut bits[self[id].start];
                    bit.push('(');
                    bit.push_str(&penn::escape(&self[id].label));
                }
                Step::Leaf(id) => bits[self[id].start].push('*'),
                Step::Close(id) => bits[self[id].end - 1].push(')'),
            }
        }
        bits
    }
}
