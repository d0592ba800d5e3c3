//! Whether a capital is that of a name, or of the first word of a sentence.

use super::clause::Clause;
use super::shortened::{TITLES, is_listed_abbreviation};
use super::tokens::{Tokens, is_final_mark};
use crate::text::lexicon::{OPENERS, PREPOSITIONS, leads_on};
use crate::text::tokenize::Gap;
use crate::text::word_list::WordList;

/// How many tokens into a sentence its verb is sought.
const VERB_REACH: usize = 12;

/// The most tokens of a name.
const NAME_REACH: usize = 6;

/// The openers that also tell in a text of capitals.
static SUBJECTS: WordList = WordList::new(
    "a all an do he however i if it no our please she the there these they this we you your",
);

/// Their capital says nothing, and they often follow a time.
pub(super) static CALENDAR: WordList = WordList::new(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june
     july august september october november december central eastern mountain pacific bst cdt cet
     cst ct edt est et gmt mst pdt pst pt utc",
);

/// Further starts of sentences in mail and chat.
static CASUAL: WordList =
    WordList::new("anyway good great haha hope im lol oh ok see sorry very well yes");

/// Openers that more often go on with a sentence.
static LINKING: WordList = WordList::new("and are each is once or that which while");

static TIMES: WordList = WordList::new("afternoon day evening month morning night week year");

/// How much a word says, by itself, that a sentence starts with it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Start {
    /// A name, or no capital at all.
    Unknown,
    /// *Rivals*, *Water*
    Likely,
    /// *Nothing*, *Historians*
    Sure,
    /// *The*, *She*
    Opener,
}

impl Tokens<'_> {
    pub fn start(&self, at: usize, clause: &Clause) -> Start {
        let at = self.after_openers(at);
        let word = self.word(at);
        let is_shortened =
            self.has_period(at) && (self.is_letter(at) || is_listed_abbreviation(word));
        if !self.is_capitalised(at) || is_shortened || CALENDAR.has(word) {
            return Start::Unknown;
        }
        let (is_upper, next_is_upper) = (self.is_upper(at), self.is_upper(at + 1));
        if is_upper && next_is_upper
            || !clause.has_lower && (is_upper || self.is_letter(at) && next_is_upper)
        {
            let is_subject = SUBJECTS.has(word) && !TIMES.has(self.word(at + 1));
            // `AT 5 P.M. WE LEFT`
            let is_fronted = !clause.has_verb && PREPOSITIONS.has(self.word(clause.start));
            return if is_subject && !is_fronted {
                Start::Opener
            } else {
                Start::Unknown
            };
        }
        // `U.S. To Raise Rates`
        let in_title =
            !clause.has_lower && self.is_capitalised(at + 1) && self.is_capitalised(at + 2);
        let is_derived = word.len() > 6 && (word.ends_with("ing") || word.ends_with("lly"));
        match self.usage(at) {
            _ if is_upper || in_title && !self.starts_line(at) => Start::Unknown,
            _ if OPENERS.has(word) => Start::Opener,
            _ if self.goes_on_as_name(at) => Start::Unknown,
            usage if usage.mostly_starts() => Start::Sure,
            usage if usage.may_start() || usage.is_unknown() && is_derived => Start::Likely,
            _ => Start::Unknown,
        }
    }

    /// `Supreme Court`, `Fish and Wildlife`, `Table 3`; but not `Yesterday Ann` or `Add 2 eggs`.
    fn goes_on_as_name(&self, at: usize) -> bool {
        let (word, next) = (self.word(at), at + 1);
        let is_adverb = word.ends_with("ly") || word.ends_with("day") || PREPOSITIONS.has(word);
        let follower = next + usize::from(matches!(self.word(next), "&" | "and" | "of"));
        let is_name = self.is_capitalised(follower) && self.word(follower) != "I";
        (is_name || self.is_number(next))
            && self.gap(next) == Gap::Space
            && !is_adverb
            && !self.usage(at).is_verb()
    }

    /// Whether there is a verb from here on, before the next final mark.
    pub fn has_verb_ahead(&self, at: usize) -> bool {
        let goes_on = |&next: &usize| {
            let is_stop = is_final_mark(self.initial(next)) && !TITLES.has(self.word(next - 1));
            next == at || self.gap(next) < Gap::Paragraph && !is_stop
        };
        (at..at + VERB_REACH)
            .take_while(goes_on)
            .any(|next| self.is_verb(next))
    }

    /// The index after a name such as `Mrs. A. Finch`; `at` if none starts here.
    pub fn after_name(&self, at: usize) -> usize {
        let is_part = |&part: &usize| match self.word(part) {
            _ if part == at => self.is_capitalised(part),
            _ if self.gap(part) == Gap::Paragraph => false,
            "." => self.is_letter(part - 1) || TITLES.has(self.word(part - 1)),
            "-" | "and" => self.is_capitalised(part + 1),
            _ => self.is_capitalised(part),
        };
        at + (at..at + NAME_REACH).take_while(is_part).count()
    }

    /// Whether a name and its verb start here: `Maria stayed`, `Tom's dog barked`.
    pub fn starts_named_clause(&self, at: usize) -> bool {
        let at = self.after_openers(at);
        let in_capitals = self.is_upper(at) && self.is_upper(at + 1) && !leads_on(self.word(at));
        let end = if in_capitals {
            at + 1
        } else {
            self.after_name(at)
        };
        let is_plain = |&next: &usize| match self.word(next) {
            "'s" | "’s" => true,
            "which" | "who" => false,
            word => (self.is_lower(next) || in_capitals && self.is_upper(next)) && !leads_on(word),
        };
        let mut phrase = (end..end + 3).take_while(is_plain);
        end > at && !CALENDAR.has(self.word(at)) && phrase.any(|next| self.is_verb(next))
    }

    /// Whether someone who types no capitals may start a sentence here.
    pub fn starts_casually(&self, at: usize) -> bool {
        let word = self.word(at);
        CASUAL.has(word) || OPENERS.has(word) && !PREPOSITIONS.has(word) && !LINKING.has(word)
    }
}
