//! The trees that the constituent engine takes and gives.

use std::ops::Range;

use rolecall_corpus::tree::{Builder, Tree};

use crate::constituent::tree_of;
use crate::{Problem, Record};

/// The tree that came with a corpus sentence. A malformed one makes the record an error.
pub(super) fn given(record: &mut Record) -> Option<Tree> {
    let sentence = record.outcome.as_mut().ok()?.sentences.first_mut()?;
    let origin = sentence.origin.as_mut()?;
    origin.words = super::pieces::words(&sentence.tokens)
        .into_iter()
        .map(String::from)
        .collect();
    let (tree, line) = (tree_of(origin), origin.line);
    origin.words.clear();
    let problem = |error| {
        Problem::new(
            "malformed_sentence",
            format!("the parse bits from line {line} on are no tree: {error}"),
        )
    };
    tree?
        .map_err(|error| record.outcome = Err(problem(error)))
        .ok()
}

/// What a tree says about some of its words.
pub(super) fn slice(tree: &Tree, words: &Range<usize>) -> Option<Tree> {
    let mut builder = Builder::default();
    for word in words.clone() {
        let leaf = tree.leaves()[word];
        let opened = tree
            .ancestors(leaf)
            .take_while(|&node| word == words.start || tree[node].start == word);
        for node in Vec::from_iter(opened).into_iter().rev() {
            builder.open(&tree[node].label).ok()?;
        }
        builder
            .leaf(&tree[leaf].label, tree[leaf].word.as_deref()?)
            .ok()?;
        for _ in tree
            .ancestors(leaf)
            .take_while(|&node| word + 1 == words.end || tree[node].end == word + 1)
        {
            builder.close().ok()?;
        }
    }
    builder.finish().ok()
}

/// Adds a piece's tags and parse bits to its sentence's. All pieces share one root.
pub(super) fn append(parse: &mut Vec<(String, String)>, tree: &Tree) {
    let mut bits = tree.to_parse_bits();
    if let Some((_, last)) = parse.last_mut() {
        last.pop();
        bits[0].drain(..=tree[Tree::ROOT].label.len());
    }
    parse.extend(tree.tags().map(String::from).zip(bits));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_keep_their_brackets_and_join_under_one_root() {
        let tree: Tree = "(S (NP (PRP We)) (VP (VBD saw) (NP (DT a) (NN cat))))"
            .parse()
            .unwrap();
        let mut parse = Vec::new();
        for words in [0..2, 2..4] {
            append(&mut parse, &slice(&tree, &words).unwrap());
        }
        let bits = Vec::from_iter(parse.iter().map(|(_, bit)| bit.as_str()));
        assert_eq!(bits, ["(TOP(S(NP*)", "(VP*))", "(S(VP(NP*", "*))))"]);
    }
}
