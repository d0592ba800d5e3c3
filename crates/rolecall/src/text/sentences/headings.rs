//! Sentences that end with their line, as headings do. Any other line break is a space.

use std::ops::Range;

use super::clause::Clause;
use super::starts::Start;
use super::tokens::Tokens;
use crate::text::lexicon::{OPENERS, leads_on};
use crate::text::tokenize::Gap;

/// The most tokens of a heading, and of a line that is measured.
const LINE_REACH: usize = 24;

impl Tokens<'_> {
    /// Whether the line before `at` ends a sentence, though it has no final mark.
    pub fn follows_heading(&self, at: usize, clause: &Clause) -> bool {
        if self.gap(at) != Gap::Line || clause.words == 0 {
            return false;
        }
        let (last, first) = (self.word(at - 1), self.after_openers(at));
        let is_open = matches!(last, "," | ":" | ";");
        let may_end = match last {
            // `said,` and the quotation belong together.
            _ if is_open => first == at,
            "A" | ")" | "\"" | "”" => true,
            _ => last.ends_with(char::is_alphanumeric) && !leads_on(last),
        };
        if !may_end || self.is_lower(first) || !self.initial(first).is_alphanumeric() {
            return false;
        }
        let is_one_line = self.starts_line(clause.start)
            && at - clause.start <= LINE_REACH
            && !(clause.start + 1..at).any(|token| self.starts_line(token));
        // The capitals of `I`, `THE` and `read The Times` say nothing.
        let may_be_name = self.word(first) == "I"
            || self.is_upper(first)
            || self.is_capitalised(first + 1) && self.is_verb(at - 1);
        match self.start(at, clause) {
            Start::Opener if !may_be_name => true,
            Start::Sure if is_one_line || !is_open && self.has_verb_ahead(first) => true,
            _ if is_open || !is_one_line => false,
            Start::Likely => !self.wants_object(at, clause) || self.has_verb_ahead(first),
            _ => self.is_heading(at, clause),
        }
    }

    /// Whether the line before `at` looks like a heading, though the next starts with a name.
    fn is_heading(&self, at: usize, clause: &Clause) -> bool {
        let end = (at + 1..at + LINE_REACH).find(|&next| self.starts_line(next));
        let (line, next_line) = (clause.start..at, at..end.unwrap_or(at + LINE_REACH));
        if self.is_in_capitals(next_line.clone()) {
            return 2 * self.width(line) < self.width(next_line);
        }
        let is_numbered = self.is_number(line.start) && self.word(line.start).contains('.');
        if self.is_in_capitals(line.clone()) || is_numbered && !clause.has_verb {
            return true;
        }
        let is_title = (line.clone()).all(|word| !self.is_lower(word) || leads_on(self.word(word)));
        let is_prose = !is_title || OPENERS.has(self.word(line.start)) && !self.is_capitalised(at);
        let is_name =
            |word| self.is_capitalised(word) && (is_prose || !self.usage(word).may_start());
        let splits_name = is_name(at - 1)
            && self.is_capitalised(at)
            && (clause.words > 1 || self.usage(at - 1).is_name());
        // A wrapped line is full: the next word did not fit on it.
        let has_room = self.width(line) + 1 + self.word(at).len() < self.width(next_line);
        let has_subject = self.has_verb_ahead(at) && (is_title || !self.is_number(at));
        has_subject && !splits_name && (is_title || has_room && !self.wants_object(at, clause))
    }

    /// `The mayor thanked`
    fn wants_object(&self, at: usize, clause: &Clause) -> bool {
        self.is_lower(at - 1) && self.is_verb(at - 1)
            || clause.has_verb && OPENERS.has(self.word(clause.start))
    }

    fn is_in_capitals(&self, mut tokens: Range<usize>) -> bool {
        tokens.clone().any(|token| self.is_upper(token))
            && !tokens.any(|token| self.word(token).contains(char::is_lowercase))
    }

    fn width(&self, tokens: Range<usize>) -> usize {
        self.raw[tokens.end - 1].bytes.end - self.raw[tokens.start].bytes.start
    }
}
