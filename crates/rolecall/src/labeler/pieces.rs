//! Cuts a sentence that is too long for the engine.

use std::ops::Range;

use crate::Token;
use crate::engine::Engine;
use crate::input::limits::MAX_TOKEN_CHARS;

/// The most words in a piece of a sentence that has to be cut anyway. Such text is a run-on or a
/// table, the chart's cost grows steeply with length, and few training sentences are longer.
const PIECE_WORDS: usize = 80;

/// The words that the engine reads for these tokens.
pub(super) fn words(tokens: &[Token]) -> Vec<&str> {
    fn word(token: &Token) -> &str {
        let text = token.word();
        if token.chars().len() <= MAX_TOKEN_CHARS {
            return text;
        }
        text.char_indices()
            .nth(MAX_TOKEN_CHARS)
            .map_or(text, |(end, _)| &text[..end])
    }
    tokens.iter().map(word).collect()
}

/// Ranges that cover the tokens; just one if they fit.
pub(super) fn cut(tokens: &[Token], max_words: usize, engine: &dyn Engine) -> Vec<Range<usize>> {
    let words = words(tokens);
    let whole = words.len() <= max_words && engine.words_that_fit(&words) >= words.len();
    let longest = if whole {
        words.len()
    } else {
        max_words.min(PIECE_WORDS)
    };
    let mut pieces = Vec::new();
    let mut start = 0;
    while start < words.len() {
        let rest = &words[start..];
        let mut length = rest.len().min(longest);
        if !whole {
            length = engine.words_that_fit(&rest[..length]).clamp(1, length);
        }
        if length < rest.len() {
            // Of the best places in the later half the last, but not so as to leave a stub.
            let last = length.min((rest.len() * 3).div_ceil(4)).min(rest.len() - 1);
            length = (last.div_ceil(2)..=last)
                .max_by_key(|&at| seam(rest[at - 1], rest[at]))
                .unwrap_or(length);
        }
        pieces.push(start..start + length);
        start += length;
    }
    pieces
}

/// How few arguments are likely to cross a cut between these two words.
fn seam(before: &str, after: &str) -> u8 {
    let opens_clause = matches!(after, "and" | "but" | "so" | "then" | "because" | "or");
    match before {
        "." | "!" | "?" => 5,
        ";" | ":" | "..." | "--" | "—" => 4,
        "," if opens_clause => 3,
        "," => 2,
        _ => u8::from(opens_clause),
    }
}
