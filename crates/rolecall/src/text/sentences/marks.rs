//! Whether a final mark ends its sentence.

use super::clause::Clause;
use super::starts::Start;
use super::tokens::{MAX_RUN, Tokens, is_final_mark};
use crate::text::lexicon::{DETERMINERS, EMOTICONS, PREPOSITIONS, leads_on};
use crate::text::tokenize::Gap;
use crate::text::word_list::WordList;

/// Names with an `!` that another name often follows, as in `Yahoo! Finance`.
static EXCLAIMED_NAMES: WordList = WordList::new("e jeopardy joomla panic wham y yahoo yum");

/// After these, older prose goes on in lower case: `Alas! the bridge was gone.`
static INTERJECTIONS: WordList = WordList::new("ah alas behold hark lo o oh");

/// How many tokens before its mark a title's capital is sought.
const TITLE_REACH: usize = 4;

impl Tokens<'_> {
    /// If the token at `at` ends the sentence, where the next one begins.
    pub fn end_after_mark(&self, at: usize, clause: &Clause) -> Option<usize> {
        let mark = self.word(at);
        let is_face = |at| is_emoticon(self.word(at)) && self.gap(at) < Gap::Line;
        if is_face(at) {
            return (at > clause.start && self.start(at + 1, clause) == Start::Opener)
                .then_some(at + 1);
        }
        if !mark.chars().all(is_final_mark) || at == clause.start {
            return None;
        }
        let closed = self.after_closers(at + 1);
        let next = (closed..closed + MAX_RUN)
            .find(|&at| !is_face(at))
            .unwrap_or(closed);
        let initial = self.initial(next);
        let is_quoted = closed > at + 1;
        let is_ellipsis =
            mark.ends_with("..") || mark.ends_with('…') || self.ends_spaced_ellipsis(at);
        // `"Why?" she asked` and `"Why?" Ada asked` are one sentence each.
        let is_tagged =
            is_quoted && (initial.is_lowercase() || mark != "." && self.tags_speech(next));
        let ends = if matches!(initial, ',' | ';' | ':') || is_final_mark(initial) || is_tagged {
            false
        } else if is_ellipsis {
            self.starts_after_ellipsis(at, next, clause)
        } else if mark == "." {
            self.gap(next) > Gap::None || self.is_capitalised(self.after_openers(next))
        } else {
            !self.is_inner_mark(at, next, clause)
        };
        ends.then_some(next)
    }

    fn ends_spaced_ellipsis(&self, at: usize) -> bool {
        self.word(at) == "." && self.word(at - 1) == "."
    }

    fn starts_after_ellipsis(&self, at: usize, next: usize, clause: &Clause) -> bool {
        let mut back = (clause.start..at).rev().take(MAX_RUN);
        let last = back.find(|&at| !is_final_mark(self.initial(at)));
        let last = last.map_or("", |at| self.word(at));
        // `[...]` and `that . . . Congress` mark words left out of a quotation.
        if clause.words == 0 || matches!(last, "[" | "(") {
            return false;
        }
        let first = self.after_openers(next);
        match self.start(next, clause) {
            // `Well... I` and `I wonder . . . I` hesitate.
            _ if self.word(first) == "I" => {
                clause.is_complete && clause.words > 3 && self.gap(at) == Gap::None
            }
            Start::Unknown => self.is_capitalised(first) && !leads_on(last),
            _ => true,
        }
    }

    /// Whether a `!` or `?` is that of a name, a title or an aside.
    fn is_inner_mark(&self, at: usize, next: usize, clause: &Clause) -> bool {
        let (name, word) = (at - 1, self.word(next));
        if self.word(at).len() > 1 || self.gap(at) != Gap::None {
            return false;
        }
        let is_known = self.word(at) == "!"
            && self.is_capitalised(name)
            && EXCLAIMED_NAMES.has(self.word(name));
        if is_known || self.is_own(at) {
            // `Panic! At The Disco`
            let is_name = PREPOSITIONS.has(word) && self.is_capitalised(next + 1);
            let is_person = !self.usage(next).is_common() && self.starts_named_clause(next);
            let starts = self.start(next, clause) >= Start::Sure || clause.is_complete && is_person;
            return is_name || !starts;
        }
        // `Wham!'s` and `Oklahoma! (1943)`
        if matches!(word, "'s" | "’s")
            || word == "(" && self.is_number(next + 1) && self.word(next + 1).len() == 4
        {
            return true;
        }
        let is_aside = || INTERJECTIONS.has(self.word(name)) || self.tags_speech(next);
        clause.is_careful
            && self.is_lower(next)
            && (self.ends_title(at, next, clause) || is_aside())
    }

    /// `Jeopardy! twice` and `Guess who? was`; but not `Thanks Tom! see you`.
    fn ends_title(&self, at: usize, next: usize, clause: &Clause) -> bool {
        let name = at - 1;
        if clause.words == 1 {
            return self.word(at) == "!" && !self.is_upper(name) && self.is_verb(next);
        }
        let mut inner = (clause.start + 1..at).rev().take(TITLE_REACH);
        let has_title = inner.any(|word| self.is_capitalised(word) && self.word(word) != "I");
        let goes_on = !self.starts_casually(next)
            || DETERMINERS.has(self.word(next))
            || self.is_inflected_verb(next) && !clause.has_verb;
        let is_linked = PREPOSITIONS.has(self.word(next))
            || self.is_inflected_verb(next) && self.word(next) != "is";
        self.is_capitalised(name) && goes_on || has_title && is_linked
    }
}

fn is_emoticon(word: &str) -> bool {
    word.starts_with(|c| matches!(c, '\u{2600}'..='\u{27bf}' | '\u{1f300}'..='\u{1faff}'))
        || word.starts_with([':', ';', '=', '^', '<']) && EMOTICONS.contains(&word)
}
