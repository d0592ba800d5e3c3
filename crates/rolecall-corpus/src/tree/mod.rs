//! Penn Treebank trees, in an arena so that no operation recurses.

mod bracketed;
mod builder;
mod collins;
mod parse_bits;
mod reader;

use std::ops::Index;

pub use builder::{Builder, MAX_DEPTH, TreeError};
pub use reader::Reader;

use crate::Sentence;

/// The label that corpora give the node above a sentence.
pub const TOP: &str = "TOP";

/// The tag of a trace or another empty element.
pub const EMPTY_TAG: &str = "-NONE-";

/// A position in [`Tree::nodes`].
pub type NodeId = usize;

/// A phrase, or a leaf: a word with its tag as the label.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub label: String,
    /// Only on a leaf.
    pub word: Option<String>,
    pub parent: Option<NodeId>,
    /// At least one, except on a leaf.
    pub children: Vec<NodeId>,
    /// It covers leaves `start..end`. Empty elements count, until [`Tree::without_traces`].
    pub start: usize,
    pub end: usize,
}

impl Node {
    pub fn is_leaf(&self) -> bool {
        self.word.is_some()
    }

    /// The label without function tags and indices: `NP` for `NP-SBJ-1`.
    pub fn category(&self) -> &str {
        if self.is_leaf() || self.label.starts_with(['-', '=']) {
            return &self.label;
        }
        self.label.split(['-', '=']).next().unwrap_or_default()
    }

    /// The function tags and indices: `SBJ` and `1` for `NP-SBJ-1`.
    pub fn function_tags(&self) -> impl Iterator<Item = &str> {
        self.label[self.category().len()..]
            .split(['-', '='])
            .skip(1)
    }
}

/// A tree with at least one leaf, under a root labelled [`TOP`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tree {
    nodes: Vec<Node>,
    leaves: Vec<NodeId>,
}

/// One move of a left-to-right walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Open(NodeId),
    Leaf(NodeId),
    Close(NodeId),
}

impl Tree {
    pub const ROOT: NodeId = 0;

    /// In preorder: a parent comes before its children, so the reverse order is bottom-up.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The node of each word.
    pub fn leaves(&self) -> &[NodeId] {
        &self.leaves
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.leaves
            .iter()
            .filter_map(|&leaf| self[leaf].word.as_deref())
    }

    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.leaves.iter().map(|&leaf| self[leaf].label.as_str())
    }

    /// The nodes above one, nearest first.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self[node].parent, |&node| self[node].parent)
    }

    /// The brackets and leaves in the order in which they are written.
    pub fn walk(&self) -> Vec<Step> {
        let mut steps = Vec::with_capacity(2 * self.nodes.len());
        for (id, node) in self.nodes.iter().enumerate() {
            if node.is_leaf() {
                steps.push(Step::Leaf(id));
                let ended = self
                    .ancestors(id)
                    .take_while(|&above| self[above].end == node.end);
                steps.extend(ended.map(Step::Close));
            } else {
                steps.push(Step::Open(id));
            }
        }
        steps
    }

    /// Drops empty elements and the phrases that hold nothing else.
    pub fn without_traces(&self) -> Result<Self, TreeError> {
        let mut spoken = vec![false; self.nodes.len()];
        for (id, node) in self.nodes.iter().enumerate().rev() {
            spoken[id] |= node.is_leaf() && node.label != EMPTY_TAG;
            if let Some(parent) = node.parent {
                spoken[parent] |= spoken[id];
            }
        }
        let mut builder = Builder::default();
        for step in self.walk() {
            match step {
                Step::Open(id) if spoken[id] => builder.open(&self[id].label)?,
                Step::Leaf(id) if spoken[id] => {
                    builder.leaf(
                        &self[id].label,
                        self[id].word.as_deref().unwrap_or_default(),
                    )?;
                }
                Step::Close(id) if spoken[id] => builder.close()?,
                _ => {}
            }
        }
        builder.finish()
    }

    pub fn without_function_tags(mut self) -> Self {
        for node in &mut self.nodes {
            node.label.truncate(node.category().len());
        }
        self
    }

    /// The tree as a parser gives it: without traces or function tags.
    pub fn stripped(&self) -> Result<Self, TreeError> {
        Ok(self.without_traces()?.without_function_tags())
    }

    /// A sentence with this tree's words, tags and parse bits as they are, and no frames.
    pub fn to_sentence(&self) -> Sentence {
        let mut sentence = Sentence {
            words: self.words().map(String::from).collect(),
            tags: self.tags().map(String::from).collect(),
            parse_bits: self.to_parse_bits(),
            ..Sentence::default()
        };
        if sentence.tags.iter().all(|tag| tag == crate::UNKNOWN_TAG) {
            sentence.tags.clear();
        }
        sentence
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}
