//! Content heads, as Universal Dependencies chooses them, from constituent trees.
//!
//! The head is never a preposition, `to`, complementiser, auxiliary or copula that has a
//! complement. A coordination is headed by its first conjunct and a person's name by its first word.

mod names;
mod rules;

use crate::Sentence;
use crate::tree::Tree;

/// Each word's governor, with `None` for the root; nothing if the sentence has no sound tree.
pub fn content_heads(sentence: &Sentence) -> Option<Vec<Option<usize>>> {
    Tree::from_sentence(sentence)
        .ok()
        .map(|tree| governors(&tree))
}

/// Each word's governor, with `None` for the root. The dependencies are projective.
pub fn governors(tree: &Tree) -> Vec<Option<usize>> {
    let heads = head_words(tree);
    let mut governors = vec![None; tree.leaves().len()];
    for (id, node) in tree.nodes().iter().enumerate() {
        if let Some(parent) = node.parent.filter(|&parent| heads[parent] != heads[id]) {
            governors[heads[id]] = Some(heads[parent]);
        }
    }
    governors
}

/// For each node, the position of its content head word.
pub fn head_words(tree: &Tree) -> Vec<usize> {
    let mut heads = vec![0; tree.nodes().len()];
    for id in (0..heads.len()).rev() {
        heads[id] = rules::head_child(tree, id).map_or(tree[id].start, |child| heads[child]);
    }
    heads
}

/// The head of words `start..end`. Of several whose governor is outside, it is the one that
/// governs the most of the span, and the last of those that tie.
pub fn span_head(governors: &[Option<usize>], start: usize, end: usize) -> usize {
    let inside = |word: &usize| (start..end).contains(word);
    let mut governed = vec![0; end.saturating_sub(start)];
    for word in start..end {
        let above = |&word: &usize| governors.get(word).copied().flatten().filter(inside);
        // The bound keeps a cycle in governors read from a file from looping for ever.
        let top = std::iter::successors(Some(word), above)
            .take(end - start)
            .last();
        governed[top.unwrap_or(word) - start] += 1;
    }
    (start..end)
        .max_by_key(|word| governed[word - start])
        .unwrap_or(start)
}
