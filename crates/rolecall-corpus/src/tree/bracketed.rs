//! A tree as text: `(TOP (S (NP (NNP Ada)) (VP (VBD left))))`.

use std::fmt;
use std::str::FromStr;

use super::{Builder, Step, Tree, TreeError};
use crate::error::quote;
use crate::penn::escape;

/// Parses exactly one tree, and keeps its traces and function tags.
impl FromStr for Tree {
    type Err = TreeError;

    fn from_str(text: &str) -> Result<Self, TreeError> {
        let mut trees = parse_all(text)?;
        let tree = trees.pop().ok_or(TreeError::Empty)?;
        if trees.is_empty() {
            Ok(tree)
        } else {
            Err(TreeError::Trailing)
        }
    }
}

/// Parses trees that follow one another.
pub(super) fn parse_all(text: &str) -> Result<Vec<Tree>, TreeError> {
    let mut trees = Vec::new();
    let mut builder = Builder::default();
    let mut tokens = tokens(text).peekable();
    let is_atom = |token: &&str| !matches!(*token, "(" | ")");
    while let Some(token) = tokens.next() {
        match token {
            "(" => {
                let label = tokens.next_if(is_atom).unwrap_or_default();
                match tokens.next_if(is_atom) {
                    None => builder.open(label)?,
                    Some(word) => match tokens.next() {
                        Some(")") => builder.leaf(label, word)?,
                        Some(_) => return Err(TreeError::StrayWord(quote(word))),
                        None => return Err(TreeError::Unclosed(builder.depth() + 1)),
                    },
                }
            }
            ")" => builder.close()?,
            word => return Err(TreeError::StrayWord(quote(word))),
        }
        if builder.depth() == 0 {
            trees.push(std::mem::take(&mut builder).finish()?);
        }
    }
    match builder.depth() {
        0 => Ok(trees),
        open => Err(TreeError::Unclosed(open)),
    }
}

/// Brackets, and the runs of other text between them and white space.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_ascii_start();
        let boundary = |c: char| c == '(' || c == ')' || c.is_ascii_whitespace();
        let length = text
            .find(boundary)
            .map_or(text.len(), |length| length.max(1));
        let token;
        (token, text) = text.split_at(length);
        (!token.is_empty()).then_some(token)
    })
}

/// Writes one line. Round brackets in words become `-LRB-` and `-RRB-`.
impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for step in self.walk() {
            match step {
                Step::Open(Self::ROOT) => write!(f, "({}", self[Self::ROOT].label)?,
                Step::Open(id) => write!(f, " ({}", escape(&self[id].label))?,
                Step::Leaf(id) => {
                    let word = self[id].word.as_deref().unwrap_or_default();
                    write!(f, " ({} {})", escape(&self[id].label), escape(word))?;
                }
                Step::Close(_) => f.write_str(")")?,
            }
        }
        Ok(())
    }
}
