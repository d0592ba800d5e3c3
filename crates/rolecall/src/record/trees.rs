//! Which sentences are drawn as trees.

use super::Sentence;

/// Whether a record's HTML has trees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Trees {
    /// Those that it has anyway, from its corpus or the constituent engine.
    #[default]
    AtHand,
    /// The lexical engine keeps its own too.
    Wanted,
    /// The whole input is too long. Its first record says so.
    LeftOut { is_first: bool },
}

impl Trees {
    /// Every frame repeats the drawing, and nobody could read a wider one.
    pub const MAX_WORDS: usize = 120;

    pub fn cover(self, sentence: &Sentence) -> bool {
        !matches!(self, Self::LeftOut { .. }) && sentence.tokens().len() <= Self::MAX_WORDS
    }
}
