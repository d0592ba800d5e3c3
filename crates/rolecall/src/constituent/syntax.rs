//! A tree with what rules and features keep asking of it.

use rolecall_corpus::penn::is_punctuation;
use rolecall_corpus::tree::{NodeId, Tree, TreeError};
use rolecall_corpus::{Sentence, heads};

use crate::text::normalize_word;

/// Arguments are sought no higher above their predicate, which bounds the work on any tree.
pub(super) const MAX_CLIMB: usize = 24;

pub(super) struct Syntax<'a> {
    pub tree: &'a Tree,
    /// Normalised, in lower case.
    pub words: Vec<String>,
    categories: Vec<&'a str>,
    /// For each node, its head word after Collins, and its content head.
    heads: Vec<usize>,
    content_heads: Vec<usize>,
    /// For each node, its place among its parent's children.
    ranks: Vec<usize>,
}

impl<'a> Syntax<'a> {
    /// The tree must have no traces. Its function tags are ignored.
    pub fn new(tree: &'a Tree) -> Self {
        let mut ranks = vec![0; tree.nodes().len()];
        for node in tree.nodes() {
            for (rank, &child) in node.children.iter().enumerate() {
                ranks[child] = rank;
            }
        }
        Self {
            tree,
            words: tree
                .words()
                .map(|word| normalize_word(word).to_lowercase())
                .collect(),
            categories: tree.nodes().iter().map(|node| node.category()).collect(),
            heads: tree.head_words(),
            content_heads: heads::head_words(tree),
            ranks,
        }
    }

    pub fn category(&self, node: NodeId) -> &'a str {
        self.categories[node]
    }

    pub fn leaf(&self, word: usize) -> NodeId {
        self.tree.leaves()[word]
    }

    pub fn tag(&self, word: usize) -> &'a str {
        self.category(self.leaf(word))
    }

    pub fn head(&self, node: NodeId) -> usize {
        self.heads[node]
    }

    pub fn content_head(&self, node: NodeId) -> usize {
        self.content_heads[node]
    }

    pub fn head_leaf(&self, node: NodeId) -> NodeId {
        self.leaf(self.head(node))
    }

    pub fn head_word(&self, node: NodeId) -> &str {
        &self.words[self.head(node)]
    }

    pub fn first_word(&self, node: NodeId) -> &str {
        &self.words[self.tree[node].start]
    }

    /// The root is its own parent.
    pub fn parent(&self, node: NodeId) -> NodeId {
        self.tree[node].parent.unwrap_or(Tree::ROOT)
    }

    pub fn children(&self, node: NodeId) -> &'a [NodeId] {
        &self.tree[node].children
    }

    pub fn sisters_before(&self, node: NodeId) -> &'a [NodeId] {
        &self.children(self.parent(node))[..self.ranks[node]]
    }

    pub fn sisters_after(&self, node: NodeId) -> &'a [NodeId] {
        &self.children(self.parent(node))[self.ranks[node] + 1..]
    }

    /// The first of `nodes` that has one of these categories.
    pub fn find<'n>(
        &self,
        nodes: impl IntoIterator<Item = &'n NodeId>,
        categories: &[&str],
    ) -> Option<NodeId> {
        nodes
            .into_iter()
            .copied()
            .find(|&node| categories.contains(&self.category(node)))
    }

    /// Each node from `node` upwards, with its parent.
    pub fn climb(&self, node: NodeId) -> impl Iterator<Item = (NodeId, NodeId)> + use<'a> {
        let tree = self.tree;
        std::iter::once(node)
            .chain(tree.ancestors(node))
            .zip(tree.ancestors(node))
            .take(MAX_CLIMB)
    }

    pub fn covers(&self, node: NodeId, word: usize) -> bool {
        (self.tree[node].start..self.tree[node].end).contains(&word)
    }

    pub fn is_verb(&self, node: NodeId) -> bool {
        let category = self.category(node);
        category.starts_with("VB") || category == "MD"
    }

    /// Whether a node joins several phrases or words of one kind.
    pub fn is_coordination(&self, node: NodeId) -> bool {
        let alike = |child: &&NodeId| self.category(**child) == self.category(node);
        let children = self.children(node);
        self.find(children.iter().skip(1), &["CC", "CONJP"])
            .is_some()
            || children.iter().filter(alike).count() > 1
    }

    /// The highest node that covers exactly words `start..end`.
    pub fn node_over(&self, start: usize, end: usize) -> Option<NodeId> {
        let leaf = *self.tree.leaves().get(start)?;
        let upwards = std::iter::once(leaf).chain(self.tree.ancestors(leaf));
        upwards
            .filter(|&node| {
                node != Tree::ROOT && (self.tree[node].start, self.tree[node].end) == (start, end)
            })
            .last()
    }

    /// The nodes that may be arguments, in order of their first word: the sisters of the predicate
    /// and of its ancestors, and the children of the PPs among them.
    pub fn candidates(&self, predicate: usize) -> Vec<NodeId> {
        let mut candidates = Vec::new();
        for (node, parent) in self.climb(self.leaf(predicate)) {
            for &sister in self
                .children(parent)
                .iter()
                .filter(|&&sister| sister != node)
            {
                candidates.push(sister);
                if self.category(sister) == "PP" && self.children(sister).len() > 1 {
                    candidates.extend(self.children(sister));
                }
            }
        }
        // A hyphen may be a piece of the predicate, as in "re - elect".
        candidates
            .retain(|&node| !is_punctuation(self.category(node)) || self.category(node) == "HYPH");
        candidates.sort_unstable();
        candidates
    }

    /// The words of a node as they were written.
    pub fn text(&self, node: NodeId) -> String {
        let node = &self.tree[node];
        Vec::from_iter(self.tree.words().take(node.end).skip(node.start)).join(" ")
    }
}

/// The tree in a sentence's tags and parse bits; `None` if it lacks either.
pub(crate) fn tree_of(sentence: &Sentence) -> Option<Result<Tree, TreeError>> {
    let is_tagged = (0..sentence.words.len()).all(|word| sentence.tag(word).is_some());
    // Tools fill the column with `*` or with a bare root when they have no tree.
    let brackets: usize = sentence
        .parse_bits
        .iter()
        .map(|bit| bit.matches('(').count())
        .sum();
    let is_bracketed = brackets > 1
        || brackets == 1
            && (sentence.words.len() == 1 || !sentence.parse_bits[0].starts_with("(TOP"));
    (is_tagged && is_bracketed).then(|| Tree::from_sentence(sentence))
}
