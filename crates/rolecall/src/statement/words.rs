//! A sentence as the rules see it.

use std::ops::Range;

use crate::text::normalize_word;
use crate::{Frame, PredicateKind, Sentence};

/// Every method takes any index, and finds an empty word outside the sentence.
pub(super) struct Words<'a> {
    pub sentence: &'a Sentence,
    lower: Vec<String>,
    /// The index of the frame whose predicate each word is.
    frames: Vec<Option<usize>>,
    starts_argument: Vec<bool>,
    quoted: Vec<bool>,
    /// Whether the sentence is a title, whose capitals do not mark names.
    is_title: bool,
    pub has_lower_case: bool,
}

impl<'a> Words<'a> {
    pub fn new(sentence: &'a Sentence) -> Self {
        let tokens = sentence.tokens();
        let lower = tokens.iter().map(|token| normalize_word(token.word()));
        let mut words = Self {
            sentence,
            lower: lower.map(|word| word.to_lowercase()).collect(),
            frames: vec![None; tokens.len()],
            starts_argument: vec![false; tokens.len()],
            quoted: vec![false; tokens.len()],
            is_title: false,
            has_lower_case: sentence.text().contains(char::is_lowercase),
        };
        words.mark_quotations();
        let mut verbs = Vec::new();
        for (index, frame) in sentence.frames().iter().enumerate() {
            words.frames[frame.token()] = Some(index);
            if is_verbal(frame) {
                verbs.push(frame.token());
                for argument in frame.arguments() {
                    words.starts_argument[argument.tokens().start] = true;
                }
            }
        }
        verbs.retain(|&verb| verb > 0);
        words.is_title = !verbs.is_empty() && verbs.iter().all(|&verb| words.is_capital(verb));
        words
    }

    /// A quotation may have begun in an earlier sentence, or end in a later one.
    fn mark_quotations(&mut self) {
        let (mut is_open, mut last_mark) = (false, None);
        for word in 0..self.len() {
            if self.at(word) == "\"" {
                let closes_earlier =
                    self.touches_previous(word) && !self.touches_previous(word + 1);
                let follows_end = matches!(self.before(word), "," | "." | "!" | "?");
                if last_mark.replace(word).is_none() && closes_earlier && follows_end {
                    self.quoted[..word].fill(true);
                } else {
                    is_open = !is_open && !closes_earlier;
                }
            }
            self.quoted[word] = is_open;
        }
    }

    pub fn is_quoted(&self, word: usize) -> bool {
        self.quoted.get(word) == Some(&true)
    }

    pub fn len(&self) -> usize {
        self.lower.len()
    }

    /// In lower case, with plain punctuation.
    pub fn at(&self, word: usize) -> &str {
        self.lower.get(word).map_or("", String::as_str)
    }

    pub fn before(&self, word: usize) -> &str {
        self.at(word.wrapping_sub(1))
    }

    pub fn is(&self, word: usize, list: &[&str]) -> bool {
        list.contains(&self.at(word))
    }

    /// Whether one of `phrases` starts at `word`.
    pub fn starts(&self, word: usize, phrases: &[&[&str]]) -> bool {
        phrases.iter().any(|phrase| self.spells(word, phrase))
    }

    /// Whether one of `phrases` ends just before `word`.
    pub fn follows(&self, word: usize, phrases: &[&[&str]]) -> bool {
        let ends =
            |phrase: &&[&str]| phrase.len() <= word && self.spells(word - phrase.len(), phrase);
        phrases.iter().any(ends)
    }

    fn spells(&self, start: usize, phrase: &[&str]) -> bool {
        (start..).zip(phrase).all(|(at, word)| self.at(at) == *word)
    }

    /// As written. `range` is not empty.
    pub fn text(&self, range: Range<usize>) -> &'a str {
        let (tokens, origin) = (self.sentence.tokens(), self.sentence.bytes().start);
        let (start, end) = (
            tokens[range.start].bytes().start,
            tokens[range.end - 1].bytes().end,
        );
        &self.sentence.text()[start - origin..end - origin]
    }

    /// In lower case, with one space wherever the text has any gap.
    pub fn lower_text(&self, range: Range<usize>) -> String {
        let mut text = String::new();
        for word in range {
            if !text.is_empty() && !self.touches_previous(word) {
                text.push(' ');
            }
            text.push_str(self.at(word));
        }
        text
    }

    pub fn touches_previous(&self, word: usize) -> bool {
        let tokens = self.sentence.tokens();
        let pair = tokens.get(word.wrapping_sub(1)).zip(tokens.get(word));
        pair.is_some_and(|(previous, token)| previous.bytes().end == token.bytes().start)
    }

    /// Whether this is the hyphen within a word such as *long-term*.
    pub fn is_hyphen(&self, word: usize) -> bool {
        self.at(word) == "-" && self.touches_previous(word) && self.touches_previous(word + 1)
    }

    /// The hyphenated word that `word` is part of, as far as it lies `within`.
    pub fn whole_word(&self, word: usize, within: &Range<usize>) -> Range<usize> {
        let (mut start, mut last) = (word, word);
        while start >= within.start + 2 && self.is_hyphen(start - 1) {
            start -= 2;
        }
        while last + 2 < within.end && self.is_hyphen(last + 1) {
            last += 2;
        }
        start..last + 1
    }

    pub fn written(&self, word: usize) -> &str {
        self.sentence.tokens().get(word).map_or("", |t| t.word())
    }

    pub fn is_capital(&self, word: usize) -> bool {
        self.written(word).starts_with(char::is_uppercase)
    }

    /// Whether any word would have a capital here.
    pub fn is_capital_anyway(&self, word: usize) -> bool {
        self.is_title || matches!(self.before(word), "" | "\"" | ":")
    }

    pub fn frame_index(&self, word: usize) -> Option<usize> {
        self.frames.get(word).copied().flatten()
    }

    pub fn frame(&self, word: usize) -> Option<&'a Frame> {
        Some(&self.sentence.frames()[self.frame_index(word)?])
    }

    pub fn is_verb(&self, word: usize) -> bool {
        self.frame(word).is_some_and(is_verbal)
    }

    /// Whether an argument of some verb starts here.
    pub fn starts_argument(&self, word: usize) -> bool {
        self.starts_argument.get(word) == Some(&true)
    }
}

pub(super) fn is_verbal(frame: &Frame) -> bool {
    matches!(frame.kind(), PredicateKind::Verb | PredicateKind::Auxiliary)
}
