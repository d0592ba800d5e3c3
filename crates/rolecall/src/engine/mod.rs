//! What the `Labeler` asks of an engine: words in, frames over word indices out.

mod explanation;

use std::ops::Range;

use rolecall_corpus::tree::Tree;
use serde::{Deserialize, Serialize};

pub use explanation::{Explanation, Feature, Neighbour, Reason};

use crate::{PredicateKind, Result};

/// How the lexical engine picks a predicate's arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Decode {
    /// The most probable spans over all trees.
    #[default]
    Marginal,
    /// The spans of the single best tree.
    Viterbi,
}

/// The method by which a model labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EngineKind {
    /// A neural parser of latent lexicalized trees: the more accurate on raw text.
    Lexical,
    /// Feature-based classifiers over a Penn tree. It finds verbs only, and can explain its choices.
    Constituent,
}

/// One sentence, or one piece of a long one.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(crate) struct Query<'a> {
    /// As the user wrote them, at least one; the engine normalises them.
    pub words: &'a [&'a str],
    /// Given predicates, each of which yields one frame, in this order. `None` asks the engine to find them.
    pub predicates: Option<&'a [usize]>,
    pub decode: Decode,
    /// The input's tree over these words, for the constituent engine.
    pub tree: Option<&'a Tree>,
    pub explain: bool,
    /// Whether the lexical engine also gives each frame's best tree.
    pub arcs: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Analysis {
    pub frames: Vec<FoundFrame>,
    /// The tree that the engine parsed for itself.
    pub tree: Option<Tree>,
    /// If asked for, each word's governor in the best tree of each frame.
    pub arcs: Vec<Vec<Option<usize>>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FoundFrame {
    pub predicate: usize,
    /// The predicate's other words, in order.
    pub particles: Vec<usize>,
    pub lemma: String,
    pub roleset: String,
    pub kind: PredicateKind,
    pub confidence: f32,
    /// In order; they overlap neither each other nor the predicate, and `C-X` follows an `X`.
    pub arguments: Vec<FoundArgument>,
    pub explanation: Option<Explanation>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FoundArgument {
    pub role: String,
    pub words: Range<usize>,
    pub head: usize,
    pub confidence: f32,
}

pub(crate) trait Engine: Send + Sync {
    /// Labels a batch on the calling thread. A result never depends on its neighbours.
    fn analyse(&self, queries: &[Query]) -> Result<Vec<Analysis>>;

    fn kind(&self) -> EngineKind {
        EngineKind::Lexical
    }

    /// How many of the leading `words` fit the encoder's positions; at least one.
    fn words_that_fit(&self, words: &[&str]) -> usize;

    /// The number of words in a batch at which `analyse` is fastest.
    fn batch_words(&self) -> usize;
}
