//! The tree behind a frame: the lexical engine's words under their governors, or a Penn tree.

use std::ops::Range;

use rolecall_corpus::tree::Tree;

use super::drawing::{self, Node};
use super::frame::Span;
use super::markup::put;
use crate::record::Arcs;
use crate::{Frame, Sentence};

/// The tree that the engine parsed, or else the one that came with a corpus sentence.
pub(super) fn penn_tree(sentence: &Sentence) -> Option<Tree> {
    let mut columns = sentence.origin.as_deref().cloned().unwrap_or_default();
    if !sentence.parse.is_empty() {
        (columns.tags, columns.parse_bits) = sentence.parse.iter().cloned().unzip();
    }
    if columns.parse_bits.is_empty() {
        return None;
    }
    columns.words = Vec::from_iter(sentence.tokens().iter().map(|token| token.text().into()));
    Tree::from_sentence(&columns).ok()
}

pub(super) fn write(
    html: &mut String,
    sentence: &Sentence,
    frame: &Frame,
    spans: &[Span],
    penn: Option<&Tree>,
) {
    let (mut nodes, caption) = match (&frame.arcs, penn) {
        (Some(arcs), _) => (
            of_arcs(arcs, sentence),
            "The predicate is at the top, and each word hangs from the one that it depends on.",
        ),
        (None, Some(tree)) => (
            of_phrases(tree, sentence),
            "The sentence's phrases, with Penn Treebank labels.",
        ),
        _ => return,
    };
    mark(&mut nodes, spans);
    put!(
        html,
        "<details class=\"rc-tree\"><summary>Tree</summary>\n\
         <p>{caption} A wide tree scrolls sideways.</p>\n\
         <div tabindex=\"0\" role=\"group\" aria-label=\"Tree\">"
    );
    drawing::write(html, &nodes);
    html.push_str("</div></details>");
}

fn of_arcs<'a>(arcs: &Arcs, sentence: &'a Sentence) -> Vec<Node<'a>> {
    let node = |(word, &governor): (usize, &Option<usize>)| {
        let token = arcs.first + word;
        Node::word(sentence.tokens()[token].text(), token, governor)
    };
    arcs.governors.iter().enumerate().map(node).collect()
}

/// The tree's nodes but its root, which says nothing, and then the words under their tags.
fn of_phrases<'a>(tree: &'a Tree, sentence: &'a Sentence) -> Vec<Node<'a>> {
    let phrases = tree.nodes()[Tree::ROOT + 1..].iter().map(|node| Node {
        is_word: false,
        tokens: node.start..node.end,
        ..Node::word(&node.label, 0, node.parent.and_then(|id| id.checked_sub(1)))
    });
    let words = sentence.tokens().iter().zip(tree.leaves()).enumerate();
    let words = words.map(|(at, (token, leaf))| Node::word(token.text(), at, leaf.checked_sub(1)));
    phrases.chain(words).collect()
}

/// Colours the nodes within each span, and names its role at the highest of them.
fn mark<'a>(nodes: &mut [Node<'a>], spans: &'a [Span]) {
    for span in spans {
        let holds =
            |inner: &Range<usize>| span.tokens.start <= inner.start && inner.end <= span.tokens.end;
        for index in 0..nodes.len() {
            if holds(&nodes[index].tokens) {
                let parent = nodes[index].parent.map(|parent| &nodes[parent].tokens);
                let is_highest = !parent.is_some_and(holds);
                nodes[index].role = is_highest.then(|| span.role());
                nodes[index].colour = Some(span.colour());
            }
        }
    }
}
