//! The words of a stored sentence, and which of them a phrase means.

use std::ops::Range;
use std::sync::Arc;

use super::Excerpt;
use super::schema::{Phrase, Sentence, Word};
use crate::text::{Split, segment};

/// A record's text, whose offsets count code points.
pub(super) struct Text {
    pub whole: Arc<str>,
    /// Where each code point starts, and the end; none for ASCII.
    starts: Vec<usize>,
}

impl Text {
    pub fn new(text: &str) -> Self {
        let starts = || {
            text.char_indices()
                .map(|(at, _)| at)
                .chain([text.len()])
                .collect()
        };
        Self {
            whole: text.into(),
            starts: if text.is_ascii() {
                Vec::new()
            } else {
                starts()
            },
        }
    }

    fn length(&self) -> usize {
        self.starts.len().checked_sub(1).unwrap_or(self.whole.len())
    }

    pub fn excerpt(&self, chars: Range<usize>) -> Result<Excerpt, String> {
        let Range { start, end } = chars;
        if start > end || end > self.length() {
            return Err(format!("offsets {start} to {end} are outside the text"));
        }
        let byte = |offset| self.starts.get(offset).copied().unwrap_or(offset);
        Ok(Excerpt::new(&self.whole, byte(start)..byte(end), chars))
    }
}

/// Where a phrase says that it is, in either or both ways.
pub(super) struct Place {
    pub tokens: Option<Range<usize>>,
    pub chars: Option<Range<usize>>,
}

impl Place {
    fn new(
        token: Option<usize>,
        tokens: Option<[usize; 2]>,
        chars: Option<(usize, usize)>,
    ) -> Self {
        let single = token.map(|token| token..token.saturating_add(1));
        Self {
            tokens: tokens.map(|[start, end]| start..end).or(single),
            chars: chars.map(|(start, end)| start..end),
        }
    }
}

impl Word<'_> {
    pub fn place(&self) -> Place {
        Place::new(self.token, self.tokens, self.start.zip(self.end))
    }
}

impl Phrase<'_> {
    pub fn place(&self) -> Place {
        Place::new(self.token, self.tokens, self.start.zip(self.end))
    }

    /// An argument's role, if it is fit for a corpus.
    pub fn checked_role(&self) -> Result<&str, String> {
        let role = self.role.as_deref().unwrap_or_default().trim();
        if role.is_empty() || role.contains(|c: char| c.is_whitespace() || "()*".contains(c)) {
            return Err(format!(
                "each argument needs a \"role\" such as ARG0, not {role:?}"
            ));
        }
        Ok(role)
    }
}

/// A sentence's tokens, at least one.
pub(super) struct Words {
    /// Each one's code points, where they are known.
    pub chars: Vec<Option<Range<usize>>>,
    /// The indices and code points of those that have any.
    shown: Vec<(usize, Range<usize>)>,
    /// Whether the record has no list of tokens, so that these are the tokenizer's.
    pub are_made: bool,
}

impl Words {
    pub fn of(sentence: &Sentence, text: &Text) -> Result<Self, String> {
        let chars = match &sentence.tokens {
            Some(tokens) => Vec::from_iter(tokens.iter().map(|token| token.place().chars)),
            None => {
                let chars = sentence.start.unwrap_or(0)..sentence.end.unwrap_or(text.length());
                tokenize(&text.excerpt(chars)?)
            }
        };
        if chars.is_empty() {
            return Err("it has no words; give the record its \"text\"".into());
        }
        let shown = chars.iter().cloned().enumerate();
        let shown =
            shown.filter_map(|(index, chars)| Some((index, chars.filter(|c| !c.is_empty())?)));
        Ok(Self {
            shown: shown.collect(),
            chars,
            are_made: sentence.tokens.is_none(),
        })
    }

    /// The tokens of a phrase, at least one. Character offsets take every token that they touch.
    pub fn locate(&self, place: Place, name: &str) -> Result<Range<usize>, String> {
        let by_chars = place.chars.and_then(|Range { start, end }| {
            let first = self.shown.partition_point(|(_, chars)| chars.end <= start);
            let after = self.shown.partition_point(|(_, chars)| chars.start < end);
            let touched = self.shown.get(first..after)?;
            Some(touched.first()?.0..touched.last()?.0 + 1)
        });
        // Empty tokens touch nothing, so indices agree with offsets that leave them out.
        let shown = |tokens: &Range<usize>| {
            [tokens.start, tokens.end]
                .map(|at| self.shown.partition_point(|(index, _)| *index < at))
        };
        let count = self.chars.len();
        match (place.tokens, by_chars) {
            (Some(a), Some(b)) if shown(&a) != shown(&b) => Err(format!(
                "{name} has tokens {} to {}, but its \"start\" and \"end\" mean tokens {} to {}; \
                 remove the offsets that you did not correct",
                a.start, a.end, b.start, b.end
            )),
            (Some(tokens), _) | (_, Some(tokens)) if !tokens.is_empty() && tokens.end <= count => {
                Ok(tokens)
            }
            _ => Err(format!(
                "{name} needs token indices, or \"start\" and \"end\", within the sentence's \
                 {count} tokens"
            )),
        }
    }
}

fn tokenize(sentence: &Excerpt) -> Vec<Option<Range<usize>>> {
    let (text, start) = (Arc::from(sentence.text()), sentence.chars().start);
    let segments = segment(&text, Split::Never, &Default::default(), usize::MAX);
    let tokens = Excerpt::each(&text, segments.unwrap_or_default().tokens.into_iter());
    let chars = tokens.map(|token| Some(start + token.chars().start..start + token.chars().end));
    chars.collect()
}
