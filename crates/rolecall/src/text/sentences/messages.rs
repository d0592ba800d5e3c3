//! Mail and posts that have lost their line breaks: greetings, fields, links, rules and signatures
//! run into each other without a mark.

use super::clause::Clause;
use super::starts::Start;
use super::tokens::{Tokens, before};
use crate::text::lexicon::{CONJUNCTIONS, OPENERS, leads_on};
use crate::text::tokenize::Gap;
use crate::text::word_list::WordList;

/// Starts of sentences that are rare inside a title or a name.
static OPENINGS: WordList = WordList::new(
    "are as attached can could for here hope how if in let please see sorry thank thanks the there
     these they this we what",
);

static SIGN_OFFS: WordList = WordList::new("cheers regards respectfully sincerely");

static EXTENSIONS: WordList =
    WordList::new("csv doc docx htm jpg pdf png ppt pptx txt xls xlsx zip");

/// The most tokens of a file's name.
const FILE_REACH: usize = 10;

impl Tokens<'_> {
    /// Whether a sentence starts at `at`, though no final mark came before.
    pub fn follows_message_part(&self, at: usize, clause: &Clause) -> bool {
        if matches!(self.gap(at), Gap::None | Gap::Paragraph) {
            return false;
        }
        if !self.is_capitalised(at) {
            return self.starts_divider(at, clause);
        }
        let follows_stamp = at == clause.start + 3 && self.starts_time_stamp(clause.start);
        follows_stamp
            || is_rule(self.word(at - 1))
            || SIGN_OFFS.has(self.word(before(at - 1)))
                && self.word(at - 1) == ","
                && clause.words <= 2
            || self.follows_address(at, clause)
            || self.follows_name(at, clause)
            || self.starts_field(at, clause)
    }

    /// A rule or a time stamp, or a further link or attachment.
    fn starts_divider(&self, at: usize, clause: &Clause) -> bool {
        let (last, word) = (self.word(at - 1), self.word(at));
        match word {
            "-" => (is_file(last) || matches!(last, ")" | ">>")) && self.starts_file(at + 1),
            _ if is_link(word) => is_link(last),
            // Not the blank of a form, which follows a colon or lies inside a sentence.
            _ if is_rule(word) => {
                last != ":" && !clause.has_verb && !self.is_lower(at - 1) && !self.is_lower(at + 1)
            }
            _ => self.starts_time_stamp(at) && !self.is_lower(at - 1) && !leads_on(last),
        }
    }

    /// Such as `01/26/2001 11:36 AM`.
    fn starts_time_stamp(&self, at: usize) -> bool {
        self.is_number(at)
            && self.word(at).contains('/')
            && self.word(at + 1).contains(':')
            && matches!(self.word(at + 2), "AM" | "PM")
    }

    fn starts_file(&self, at: usize) -> bool {
        let name = (at + 1..at + FILE_REACH).take_while(|&next| self.gap(next) == Gap::None);
        is_file(self.word(at + name.count()))
    }

    fn follows_address(&self, at: usize, clause: &Clause) -> bool {
        let last = self.word(at - 1);
        let address = self.word(if matches!(last, ">" | "]") {
            before(at - 1)
        } else {
            at - 1
        });
        let is_mailbox = address.find('@').is_some_and(|place| place > 0);
        let least = if clause.has_verb {
            Start::Sure
        } else {
            Start::Likely
        };
        (is_link(address) || is_mailbox || last == ">>") && self.start(at, clause) >= least
    }

    /// A greeting, a signature or a subject, with a sentence run on: `Sara 555-0142 Please call`.
    fn follows_name(&self, at: usize, clause: &Clause) -> bool {
        let (last, word, next) = (self.word(at - 1), self.word(at), self.word(at + 1));
        if !OPENINGS.has(word) || self.is_upper(at) || leads_on(last) || OPENERS.has(last) {
            return false;
        }
        // Not `Man In the Mirror`, or `Good Hope and`.
        let is_prose = self.is_lower(at + 1)
            && self.gap(at + 1) == Gap::Space
            && !CONJUNCTIONS.has(next)
            && (!leads_on(next) || self.is_lower(at + 2));
        let is_apart = match last {
            "," | "-" => {
                clause.words <= 3
                    && !clause.has_lower
                    && !clause.has_verb
                    && self.starts_line(clause.start)
            }
            ")" => {
                clause.words > 2
                    && self.word(before(at - 1)).len() > 1
                    && !self.is_number(before(at - 1))
            }
            _ if self.is_lower(at - 1) => {
                matches!(word, "Please" | "Thanks") && !self.is_verb(at - 1)
            }
            _ if self.is_number(at - 1) => clause.words > 1,
            _ => self.is_capitalised(at - 1) && !self.is_letter(at - 1),
        };
        is_prose && is_apart && !self.has_period(before(at - 1))
    }

    /// The second field of `Date: May 7 Place: Room 4`.
    fn starts_field(&self, at: usize, clause: &Clause) -> bool {
        let is_field = |at: usize| self.word(at + 1) == ":" && self.gap(at + 2) == Gap::Space;
        let last = self.word(at - 1);
        let ends_value =
            self.is_number(at - 1) || matches!(last, ")" | ">" | "AM" | "PM") || last.contains('@');
        let are_upper = self.is_upper(at) && self.is_upper(clause.start);
        is_field(clause.start) && is_field(at) && at > clause.start + 2 && (ends_value || are_upper)
    }
}

fn is_rule(word: &str) -> bool {
    word.len() >= 5 && word.bytes().all(|byte| b"-=_*~".contains(&byte))
}

fn is_link(word: &str) -> bool {
    word.len() > 8 && word.contains("://")
}

fn is_file(word: &str) -> bool {
    word.rsplit('.')
        .next()
        .is_some_and(|end| EXTENSIONS.has(end))
}
