use super::{Node, NodeId, TOP, Tree};

/// The deepest nesting of phrases. Treebanks stay under 50.
pub const MAX_DEPTH: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TreeError {
    #[error("unbalanced brackets: a \")\" closes nothing")]
    Unopened,
    #[error("unbalanced brackets: {0} not closed at the end of the tree")]
    Unclosed(usize),
    #[error("the tree is nested deeper than the limit of {MAX_DEPTH}")]
    TooDeep,
    #[error("the tree or one of its phrases has no words")]
    Empty,
    #[error("more follows the end of the tree")]
    Trailing,
    #[error("{0} is not in a bracket of its own with a tag, as in (NN cat)")]
    StrayWord(String),
    #[error("expected a parse bit like (NP*, * or *), found {0}")]
    BadParseBit(String),
    #[error("the sentence lacks a parse bit for each word")]
    NoParseBits,
}

/// Builds a tree from left to right, and puts it under [`TOP`] if it has no such root.
pub struct Builder {
    tree: Tree,
    /// Phrases that are not closed yet, outermost first.
    open: Vec<NodeId>,
}

impl Default for Builder {
    fn default() -> Self {
        let tree = Tree {
            nodes: Vec::new(),
            leaves: Vec::new(),
        };
        Self {
            tree,
            open: Vec::new(),
        }
    }
}

impl Builder {
    pub fn open(&mut self, label: &str) -> Result<(), TreeError> {
        if self.open.len() >= MAX_DEPTH {
            return Err(TreeError::TooDeep);
        }
        let is_root = self.tree.nodes.is_empty() && matches!(label, "" | TOP | "ROOT" | "S1");
        let id = if is_root {
            self.push(TOP, None, None)
        } else {
            self.add(label, None)?
        };
        self.open.push(id);
        Ok(())
    }

    pub fn leaf(&mut self, tag: &str, word: &str) -> Result<(), TreeError> {
        let id = self.add(tag, Some(word.into()))?;
        self.tree.leaves.push(id);
        self.tree.nodes[id].end += 1;
        Ok(())
    }

    pub fn close(&mut self) -> Result<(), TreeError> {
        let id = self.open.pop().ok_or(TreeError::Unopened)?;
        let node = &mut self.tree.nodes[id];
        node.end = self.tree.leaves.len();
        if node.children.is_empty() {
            Err(TreeError::Empty)
        } else {
            Ok(())
        }
    }

    /// The number of open brackets.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn finish(mut self) -> Result<Tree, TreeError> {
        if !self.open.is_empty() {
            return Err(TreeError::Unclosed(self.open.len()));
        }
        self.tree.nodes.first_mut().ok_or(TreeError::Empty)?.end = self.tree.leaves.len();
        Ok(self.tree)
    }

    fn add(&mut self, label: &str, word: Option<String>) -> Result<NodeId, TreeError> {
        let parent = match self.open.last() {
            Some(&parent) => parent,
            None if self.tree.nodes.is_empty() => self.push(TOP, None, None),
            None => return Err(TreeError::Trailing),
        };
        // An inner bracket without a label gets the treebank's label for an unknown phrase.
        let id = self.push(
            if label.is_empty() { "X" } else { label },
            word,
            Some(parent),
        );
        self.tree.nodes[parent].children.push(id);
        Ok(id)
    }

    fn push(&mut self, label: &str, word: Option<String>, parent: Option<NodeId>) -> NodeId {
        let start = self.tree.leaves.len();
        let label = label.into();
        self.tree.nodes.push(Node {
            label,
            word,
            parent,
            children: Vec::new(),
            start,
            end: start,
        });
        self.tree.nodes.len() - 1
    }
}
