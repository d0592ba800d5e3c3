//! From text as people write it to sentences and words, split as in the English Web Treebank.
//!
//! `view` hides what a reader does not read, `tokenize` cuts the rest into words and marks, and
//! `sentences` decides which periods belong to abbreviations and where sentences end. All take
//! linear time. None uses a regular expression, whose compilation would dominate a cold start.

mod abbreviations;
mod lexicon;
mod normalize;
mod sentences;
mod shapes;
#[cfg(test)]
mod tests;
mod tokenize;
mod usage;
mod view;
mod word_list;
mod words;

use std::ops::Range;

pub use abbreviations::Abbreviations;
pub use normalize::normalize_word;
use view::View;

const PAGE_BREAK: char = '\u{c}';
const PARAGRAPH_BREAK: char = '\u{2029}';

/// The tokens of a text, grouped into sentences. Ranges are bytes of the text, in order.
#[derive(Debug, Default)]
pub(crate) struct Segments {
    pub tokens: Vec<Range<usize>>,
    /// By their index, the tokens that are read otherwise than they are written.
    pub spellings: Vec<(usize, Box<str>)>,
    /// For each sentence, the index after its last token.
    pub sentence_ends: Vec<usize>,
    /// Each sentence with the hidden marks that cling to it; none for given tokens.
    pub extents: Vec<Range<usize>>,
}

/// Whether a text is split into sentences.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Split {
    Never,
    Prose,
}

/// Finds the tokens and sentences of a text, or nothing if it has more than `max_tokens`.
pub(crate) fn segment(
    text: &str,
    split: Split,
    own: &Abbreviations,
    max_tokens: usize,
) -> Option<Segments> {
    let view = View::of(text);
    let raw = tokenize::tokenize(view.text(), max_tokens)?;
    let (mut tokens, mut sentence_ends) = sentences::group(view.text(), &raw, own);
    if split == Split::Never {
        sentence_ends.drain(..sentence_ends.len().saturating_sub(1));
    }
    let firsts = std::iter::once(&0).chain(&sentence_ends);
    let extents = (firsts.zip(&sentence_ends))
        .map(|(&first, &end)| view.source_with_marks(tokens[first].start..tokens[end - 1].end))
        .collect();
    let mut spellings = Vec::new();
    for (index, token) in tokens.iter_mut().enumerate() {
        let seen = &view.text()[token.clone()];
        *token = view.source(token.clone());
        if seen.len() != token.len() {
            spellings.push((index, seen.into()));
        }
    }
    Some(Segments {
        tokens,
        spellings,
        sentence_ends,
        extents,
    })
}

/// How a stored token is read, where that is not how it is written.
pub(crate) fn spelling(token: &str) -> Option<Box<str>> {
    if !token.contains(|c: char| c.is_whitespace() || matches!(c, '&' | '<')) {
        return None;
    }
    // The record of a paragraph has spaces for its line breaks.
    let broken = token.replace("- ", "-\n");
    let view = View::of(&broken);
    (view.text() != broken && !view.text().is_empty()).then(|| view.text().into())
}

/// The offset of each sentence in code points, for callers who have tokens of their own.
pub fn sentence_starts(text: &str, own: &Abbreviations) -> Vec<usize> {
    let segments = segment(text, Split::Prose, own, usize::MAX).unwrap_or_default();
    let (mut byte, mut chars) = (0, 0);
    let start = |Range { start, .. }| {
        let passed = &text[std::mem::replace(&mut byte, start)..start];
        chars += passed.chars().count();
        chars
    };
    segments.extents.into_iter().map(start).collect()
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
