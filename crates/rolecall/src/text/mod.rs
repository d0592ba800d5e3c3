//! From text as people write it to sentences and words, split as in the English Web Treebank.
//!
//! `tokenize` cuts the text into words and marks; `sentences` then decides which periods belong
//! to abbreviations and where sentences end. Both take linear time, and only ever point into the
//! text. Neither uses a regular expression, whose compilation would dominate a cold start.

mod abbreviations;
mod lexicon;
mod normalize;
mod sentences;
mod shapes;
#[cfg(test)]
mod tests;
mod tokenize;
mod words;

use std::ops::Range;

pub use abbreviations::Abbreviations;
pub use normalize::normalize_word;

/// The tokens of a text, grouped into sentences.
#[derive(Debug, Default)]
pub(crate) struct Segments {
    /// Byte ranges in the text, in order.
    pub tokens: Vec<Range<usize>>,
    /// For each sentence, the index after its last token.
    pub sentence_ends: Vec<usize>,
}

/// Whether a text is split into sentences.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Split {
    Never,
    /// A line break may also end a heading.
    Prose,
    /// A line break is a space, except before an item of a list.
    Wrapped,
}

/// Finds the tokens and sentences of a text, or nothing if it has more than `max_tokens`.
pub(crate) fn segment(
    text: &str,
    split: Split,
    own: &Abbreviations,
    max_tokens: usize,
) -> Option<Segments> {
    let tokens = tokenize::tokenize(text, max_tokens)?;
    let mut segments = sentences::group(text, &tokens, own, split == Split::Prose);
    if split == Split::Never {
        let inner = segments.sentence_ends.len().saturating_sub(1);
        segments.sentence_ends.drain(..inner);
    }
    Some(segments)
}

/// The offset of each sentence in code points, for callers who have tokens of their own.
pub fn sentence_starts(text: &str) -> Vec<usize> {
    let segments =
        segment(text, Split::Prose, &Abbreviations::default(), usize::MAX).unwrap_or_default();
    let (mut first_token, mut byte, mut chars) = (0, 0, 0);
    let start = |end| {
        let start = segments.tokens[std::mem::replace(&mut first_token, end)].start;
        chars += text[std::mem::replace(&mut byte, start)..start]
            .chars()
            .count();
        chars
    };
    segments.sentence_ends.iter().copied().map(start).collect()
}

/// Whether most letters are not Latin ones. A lone symbol such as `π` does not count.
pub(crate) fn is_other_script(text: &str) -> bool {
    if text.is_ascii() {
        return false;
    }
    let is_latin = |c: char| {
        let plain = unicode_normalization::UnicodeNormalization::nfkd(c).next();
        matches!(plain, Some('\0'..='\u{2ff}' | '\u{1e00}'..='\u{1eff}'))
    };
    let letters = text.chars().filter(|c| c.is_alphabetic());
    let other = letters.clone().filter(|&c| !is_latin(c)).count();
    other >= 2 && other * 2 > letters.count()
}
