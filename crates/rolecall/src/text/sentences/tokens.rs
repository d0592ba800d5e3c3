//! The tokens of a text, by index. Every index is valid: outside the text, words are empty.

use crate::text::Abbreviations;
use crate::text::normalize::plain_character;
use crate::text::tokenize::{Gap, RawToken};
use crate::text::usage::Usage;
use crate::text::word_list::WordList;

/// The longest run of quotes or brackets that is skipped, which keeps a text of them linear.
pub(super) const MAX_RUN: usize = 8;

/// What shows a verb, though the corpora do not count it as one.
static AUXILIARIES: WordList = WordList::new(
    "'d 'll 'm 're 've n't ’d ’ll ’m ’re ’ve n’t can could may might must shall should will would",
);

pub(super) struct Tokens<'a> {
    pub text: &'a str,
    pub raw: &'a [RawToken],
    pub own: &'a Abbreviations,
}

/// The index before `at`, which is outside the text for the first.
pub(super) fn before(at: usize) -> usize {
    at.wrapping_sub(1)
}

impl Tokens<'_> {
    pub fn word(&self, at: usize) -> &str {
        (self.raw.get(at)).map_or("", |token| &self.text[token.bytes.clone()])
    }

    pub fn gap(&self, at: usize) -> Gap {
        self.raw.get(at).map_or(Gap::Paragraph, |token| token.gap)
    }

    pub fn starts_line(&self, at: usize) -> bool {
        self.gap(at) >= Gap::Line
    }

    pub fn initial(&self, at: usize) -> char {
        self.word(at).chars().next().map_or(' ', plain_character)
    }

    pub fn usage(&self, at: usize) -> Usage {
        Usage::of(self.word(at))
    }

    pub fn is_capitalised(&self, at: usize) -> bool {
        self.initial(at).is_uppercase()
    }

    /// Not `mRNA`, `p53` or an address, which keep their spelling at the start of a sentence.
    pub fn is_lower(&self, at: usize) -> bool {
        self.initial(at).is_lowercase()
            && !self
                .word(at)
                .contains(|c: char| c.is_uppercase() || matches!(c, '0'..='9' | ':' | '@'))
    }

    pub fn is_number(&self, at: usize) -> bool {
        self.initial(at).is_ascii_digit()
    }

    /// A word of several letters, all capitals.
    pub fn is_upper(&self, at: usize) -> bool {
        self.is_capitalised(at)
            && !self.is_letter(at)
            && !self.word(at).contains(char::is_lowercase)
    }

    pub fn is_letter(&self, at: usize) -> bool {
        self.word(at).parse().is_ok_and(char::is_alphabetic)
    }

    pub fn has_period(&self, at: usize) -> bool {
        let next = at.wrapping_add(1);
        self.word(next) == "." && self.gap(next) == Gap::None
    }

    /// Whether this may well be the verb of a clause.
    pub fn is_verb(&self, at: usize) -> bool {
        let word = self.word(at);
        let is_past = word.len() > 4 && (word.ends_with("ed") || word.ends_with("ED"));
        is_past || AUXILIARIES.has(word) || word.len() > 1 && self.usage(at).is_verb()
    }

    /// A verb that needs a subject before it, as a command does not.
    pub fn is_inflected_verb(&self, at: usize) -> bool {
        self.is_verb(at) && self.word(at).ends_with(['s', 'd'])
    }

    /// Whether this mark ends one of the user's abbreviations, which may be several tokens.
    pub fn is_own(&self, mark: usize) -> bool {
        let glued = (0..MAX_RUN.min(mark)).take_while(|back| self.gap(mark - back) == Gap::None);
        let stretch = |back: usize| self.raw[mark - back - 1].bytes.start..self.raw[mark].bytes.end;
        !self.own.is_empty()
            && glued
                .map(stretch)
                .any(|bytes| self.own.contains(&self.text[bytes]))
    }

    /// Skips the quotes and brackets that close what came before.
    pub fn after_closers(&self, at: usize) -> usize {
        let closes = |&at: &usize| match self.initial(at) {
            ')' | ']' | '}' => self.gap(at) <= Gap::Space,
            '"' | '\'' => {
                let is_quote = !self.word(at).contains(char::is_alphanumeric);
                let stands_alone = self.gap(at + 1) > Gap::None && self.gap(at) < Gap::Paragraph;
                let is_closing = matches!(self.word(at), "”" | "''") && stands_alone;
                is_quote && (self.gap(at) == Gap::None || is_closing)
            }
            _ => false,
        };
        at + (at..at + MAX_RUN).take_while(closes).count()
    }

    /// Skips the quotes and brackets that open what follows.
    pub fn after_openers(&self, at: usize) -> usize {
        let opens = |&at: &usize| matches!(self.initial(at), '"' | '\'' | '(' | '[');
        at + (at..at + MAX_RUN).take_while(opens).count()
    }
}

pub(super) fn is_final_mark(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | '…' | '。' | '！' | '？' | '؟' | '।')
}
