//! Cuts text into words and marks. A final period is always a token of its own here.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::normalize::{is_invisible, plain_character};
use super::{PAGE_BREAK, PARAGRAPH_BREAK, shapes, words};

/// What stands between a token and the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    Space,
    Line,
    Paragraph,
}

#[derive(Clone, Debug)]
pub(super) struct RawToken {
    pub bytes: Range<usize>,
    pub gap: Gap,
}

/// Gives up, with `None`, past `max_tokens`.
pub(super) fn tokenize(text: &str, max_tokens: usize) -> Option<Vec<RawToken>> {
    let mut tokens = Vec::new();
    let mut chunk = Chunk::default();
    let mut ends = Vec::new();
    let (mut offset, mut previous_end) = (0, 0);
    while let Some(skipped) = text[offset..].find(|c| !is_separator(c)) {
        let start = offset + skipped;
        offset = text[start..]
            .find(is_separator)
            .map_or(text.len(), |length| start + length);
        chunk.load(text, after_colour_code(text, start)..offset);
        let mut at = 0;
        while at < chunk.letters.len() {
            let origin = at;
            ends.clear();
            match shapes::whole_token(&chunk.letters, at) {
                Some(length) => ends.push(length),
                None => words::split_word(&chunk.letters[at..], &mut ends),
            }
            for end in ends.iter().map(|end| origin + end) {
                let bytes = chunk.bytes(at..end);
                let gap = match at {
                    _ if tokens.is_empty() => Gap::Paragraph,
                    0 => gap_of(&text[previous_end..bytes.start]),
                    _ => Gap::None,
                };
                previous_end = bytes.end;
                tokens.push(RawToken { bytes, gap });
                at = end;
            }
            if tokens.len() > max_tokens {
                return None;
            }
        }
    }
    Some(tokens)
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || plain_character(c).is_control()
}

/// Text copied from a terminal has codes such as `ESC [1;32m`, which nobody sees.
fn after_colour_code(text: &str, start: usize) -> usize {
    let code = text[start..]
        .strip_prefix('[')
        .filter(|_| text[..start].ends_with('\x1b'));
    let is_parameter = |c: char| c.is_ascii_digit() || c == ';';
    let rest = code.and_then(|code| code.trim_start_matches(is_parameter).strip_prefix('m'));
    rest.map_or(start, |rest| text.len() - rest.len())
}

fn gap_of(between: &str) -> Gap {
    if between == " " {
        return Gap::Space;
    }
    let breaks =
        between.matches(['\n', '\r', '\u{2028}']).count() - between.matches("\r\n").count();
    match breaks {
        _ if between.contains(PARAGRAPH_BREAK) => Gap::Paragraph,
        0 if between.contains(PAGE_BREAK) => Gap::Line,
        0 => Gap::Space,
        1 => Gap::Line,
        _ => Gap::Paragraph,
    }
}

/// A stretch of text without spaces, as a reader sees it: one plain character for each visible
/// grapheme, so that no rule can cut off an accent or break up an emoji.
#[derive(Default)]
struct Chunk {
    letters: Vec<char>,
    /// Where each letter is in the text. Records are far smaller than 4 GB.
    places: Vec<Range<u32>>,
}

impl Chunk {
    fn load(&mut self, text: &str, bytes: Range<usize>) {
        self.letters.clear();
        self.places.clear();
        let (chunk, origin) = (&text[bytes.clone()], bytes.start);
        let mut push = |c: char, offset: usize, length: usize| {
            // An en dash looks like a hyphen to the model, but never joins a prefix to its word.
            self.letters
                .push(if c == '–' { c } else { plain_character(c) });
            let start = (origin + offset) as u32;
            self.places.push(start..start + length as u32);
        };
        if chunk.is_ascii() {
            chunk
                .char_indices()
                .for_each(|(offset, c)| push(c, offset, 1));
            return;
        }
        for (offset, grapheme) in chunk.grapheme_indices(true) {
            if let Some(c) = grapheme
                .chars()
                .find(|&c| !is_invisible(plain_character(c)))
            {
                push(c, offset, grapheme.len());
            }
        }
    }

    fn bytes(&self, letters: Range<usize>) -> Range<usize> {
        self.places[letters.start].start as usize..self.places[letters.end - 1].end as usize
    }
}
