//! Whether a period belongs to an abbreviation inside a sentence. At the end of one, the treebank
//! gives the period to the sentence.

use super::clause::Clause;
use super::shortened::{Kind, NUMBERING};
use super::starts::Start;
use super::tokens::{Tokens, before};
use crate::text::lexicon::{CONJUNCTIONS, DETERMINERS, OPENERS, PREPOSITIONS, leads_on};
use crate::text::tokenize::Gap;
use crate::text::usage::is_truncation;

/// So many words are taken for a sentence even if none is known as a verb.
const SENTENCE_WORDS: usize = 6;

impl Tokens<'_> {
    pub fn ends_abbreviation(&self, period: usize, clause: &Clause) -> bool {
        if self.word(period) != "." || self.gap(period) != Gap::None {
            return false;
        }
        let (at, next) = (period - 1, self.after_closers(period + 1));
        if self.gap(next) == Gap::Paragraph {
            return false;
        }
        if NUMBERING.has(self.word(at)) && self.is_label(at, next) {
            return true;
        }
        let first = self.after_openers(next);
        let has_capital = self.initial(first).is_alphabetic() && !self.is_lower(first);
        match self.kind(at, clause) {
            None => false,
            Some(Kind::Leading) => true,
            Some(Kind::Doubtful) => next == period + 1 && self.is_cut_short(at, clause),
            Some(kind) => !has_capital || !self.starts_after(at, kind, next, clause),
        }
    }

    /// Whether `next` numbers the word at `at`: `3`, `(3)`, `S2`, `B`, `IV`.
    fn is_label(&self, at: usize, next: usize) -> bool {
        let label = next + usize::from(matches!(self.word(next), "(" | "[" | "#" | "§" | "$"));
        let word = self.word(label);
        let is_roman = word.chars().all(|c| "IVX".contains(c));
        let is_code = self.is_letter(label)
            || is_roman
            || word.len() <= 5 && word.contains(|c: char| c.is_ascii_digit());
        // `No. I left.`
        let is_answer = self.word(at).eq_ignore_ascii_case("no") && OPENERS.has(word);
        self.is_number(label)
            || is_roman && word.len() > 1
            || self.is_capitalised(at) && self.is_capitalised(label) && is_code && !is_answer
    }

    /// Whether what follows a word that could be whole shows that it is not.
    fn is_cut_short(&self, at: usize, clause: &Clause) -> bool {
        let (word, next) = (self.word(at), at + 2);
        if matches!(self.word(next), "," | ";" | ":") {
            true
        } else if self.is_number(next) {
            self.is_numbered(at, clause)
        } else if self.is_upper(next) {
            // `THE MAX. LOAD`
            self.is_upper(at) && NUMBERING.has(word) && DETERMINERS.has(self.word(before(at)))
        } else {
            let is_unit = self.is_number(before(at)) && word.len() <= 3;
            let awaits_verb = !clause.has_verb && clause.words > 1 && self.is_inflected_verb(next);
            let may_be_short = !self.usage(at).is_frequent() || is_unit || awaits_verb;
            // A last word alone is a signature.
            let goes_on = self.is_lower(next)
                && !self.starts_casually(next)
                && self.gap(next + 1) < Gap::Paragraph;
            clause.is_careful && may_be_short && goes_on
        }
    }

    /// `Thm. 4`, `Prop. 2 and 3`, `b. 1950`, `J. Virol. 12`; but not `Rome. 20 people`.
    fn is_numbered(&self, at: usize, clause: &Clause) -> bool {
        let (word, previous, after) = (self.word(at), before(at), self.word(at + 3));
        let counts_nothing = matches!(after, "," | ")" | ";")
            || CONJUNCTIONS.has(after)
            || self.word(at + 2).contains(':');
        let is_term = !self.usage(at).is_name() || is_truncation(word) && counts_nothing;
        self.is_capitalised(at) && clause.has_lower && word.len() <= 5 && is_term
            || self.is_letter(at) && !self.is_number(previous)
            || self.word(previous) == "."
                && self.gap(previous) == Gap::None
                && self.usage(at).is_unknown()
    }

    /// Whether the capital at `next` starts a sentence after the abbreviation at `at`.
    fn starts_after(&self, at: usize, kind: Kind, next: usize, clause: &Clause) -> bool {
        let is_whole = clause.has_verb || clause.words >= SENTENCE_WORDS;
        let is_clear = match self.start(next, clause) {
            _ if kind == Kind::Closing => true,
            // `At 5 p.m. I left.`
            Start::Opener => self.word(next) != "I" || clause.has_verb,
            Start::Sure => kind >= Kind::Initial && is_whole && self.starts_clause(at, next),
            Start::Likely => kind >= Kind::Ordinary && is_whole && self.starts_clause(at, next),
            Start::Unknown => false,
        };
        is_clear
            || kind >= Kind::Ordinary
                && clause.is_complete
                && !self.qualifies(at, next)
                && self.starts_named_clause(next)
    }

    /// Whether a verb comes. The first word may be one, but not in `the U.S. Open`.
    fn starts_clause(&self, at: usize, next: usize) -> bool {
        let (word, second) = (self.word(next), self.word(next + 1));
        let is_plural_subject = word.ends_with('s') && self.is_lower(next + 1) && !leads_on(second);
        is_plural_subject
            || (second != "to" || self.is_verb(next))
                && self.has_verb_ahead(next + usize::from(self.is_upper(at)))
    }

    /// `the U.S. Army`; but `to the U.S.`, `9 P.M.` and `, D.C.` are complete.
    fn qualifies(&self, at: usize, next: usize) -> bool {
        let preposition = self.word(at.wrapping_sub(2));
        let is_complete = PREPOSITIONS.has(preposition) && !preposition.eq_ignore_ascii_case("of")
            || self.is_number(before(at))
            || self.word(before(at)) == ",";
        self.is_upper(at)
            && self.word(at).contains('.')
            && self.usage(next).is_common()
            && !is_complete
    }
}
