//! Whether a word before a period is an abbreviation, and of what kind.

use super::clause::Clause;
use super::starts::CALENDAR;
use super::tokens::{Tokens, before};
use crate::text::lexicon::{DETERMINERS, LABELS, WEB_ENDINGS};
use crate::text::usage::{Usage, is_contraction, is_truncation};
use crate::text::word_list::WordList;

/// No abbreviation has more letters: `Microbiol`.
const MAX_LENGTH: usize = 10;

/// The most abbreviations in the name of a journal.
const MAX_SERIES: usize = 6;

static CONNECTIVES: WordList = WordList::new("cf e.g eg i.e ie p.s p.p.s viz vs");

pub(super) static TITLES: WordList = WordList::new(
    "adj adm amb assoc asst attn atty brig capt cdr cllr cmdr col comdr cpl det dr drs fr ft gen gov
     hon insp lieut lt maj messrs mlle mme mr mrs ms msgr mt mx pfc pres prof profs ps pvt rep reps
     rev revd rt sen sens sgt sra st ste supt",
);

static ORDINARY: WordList = WordList::new(
    "jan feb apr jun jul aug sep sept oct nov dec mon tue tues thu thur thurs fri ave blvd hwy rd
     assn bros co corp dept esq inc jr ltd mfg sr univ ala ariz calif colo conn fla ga ky md mich
     minn neb nev okla tenn tex va vt wis al approx appt avg esp excl govt ibid incl info misc resp seq
     sp spp cu lb lbs oz qt sq tbsp tsp yd yds yr yrs",
);

/// Abbreviations that are also words, so that only a capital marks them.
static CAPITALISED: WordList = WordList::new("mar wed sat sun am fed ill la mass ore pa wash");

/// They close a phrase, so any capital after them starts a sentence.
static CLOSING: WordList = WordList::new("etc hr hrs min mins sec secs");

/// Abbreviations before a number, and words or names elsewhere.
pub(super) static NUMBERING: WordList = WordList::new(
    "app apt art arts ca ch chap cl col cor ed eds eq eqs est ex exh ext fig figs gal heb isa matt
     max no nos op par para ph pop pp ref refs reg rom rs rte sec sect stat tab tel ver vol vols",
);

/// Words before which `I` is the pronoun.
static BEFORE_PRONOUN: WordList =
    WordList::new("am and as can could did do had have is nor or shall should than was will would");

/// What it takes for a sentence to end after an abbreviation, from most to least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// It leads into the next word, so nothing will do: `Dr.`, `e.g.`
    Leading,
    /// A word such as *The*.
    Own,
    /// A word that is seldom a name: `J.`
    Initial,
    /// A likely start, or a name and its verb: `U.S.`, `Inc.`
    Ordinary,
    /// Any capital: `etc.`
    Closing,
    /// It is probably a whole word, unless lower case or a number follows.
    Doubtful,
}

pub(in crate::text) fn is_listed_abbreviation(word: &str) -> bool {
    [&CONNECTIVES, &TITLES, &ORDINARY, &NUMBERING]
        .iter()
        .any(|list| list.has(word))
}

impl Tokens<'_> {
    /// The kind of the word at `at`, if it may be an abbreviation at all.
    pub fn kind(&self, at: usize, clause: &Clause) -> Option<Kind> {
        let word = self.word(at);
        let is_acronym = self.is_upper(at) && clause.has_lower;
        let has_own_capital = self.is_capitalised(at) && !self.is_upper(at);
        match word {
            _ if self.is_own(at + 1) => Some(Kind::Own),
            _ if !self.initial(at).is_alphabetic() => None,
            _ if self.is_letter(at) => self.letter_kind(at, clause),
            _ if CONNECTIVES.has(word) => Some(Kind::Leading),
            _ if TITLES.has(word) => Some(self.title_kind(at, clause)),
            _ if CLOSING.has(word) && clause.has_lower => Some(Kind::Closing),
            _ if word.contains('.') => is_dotted(word).then(|| self.dotted_kind(at)),
            _ if is_acronym => ORDINARY.has(word).then_some(Kind::Doubtful),
            _ if ORDINARY.has(word) || CLOSING.has(word) => Some(Kind::Ordinary),
            _ if CAPITALISED.has(word) && has_own_capital => Some(Kind::Ordinary),
            _ => self.guess_kind(at, clause),
        }
    }

    fn letter_kind(&self, at: usize, clause: &Clause) -> Option<Kind> {
        let (word, previous) = (self.word(at), self.word(before(at)));
        let is_labelled = LABELS.has(previous);
        let is_value = is_labelled || previous == "°" || self.is_number(before(at));
        let is_pronoun = BEFORE_PRONOUN.has(previous) || !self.is_capitalised(at + 2);
        match word {
            _ if self.is_letter(at + 2) && self.has_period(at + 2) && !is_labelled => {
                Some(Kind::Leading)
            }
            _ if at == clause.start && self.is_capitalised(at) => Some(Kind::Leading),
            "v" if !is_value => Some(Kind::Leading),
            "I" if is_pronoun => None,
            // `Elizabeth I.`
            "I" if self.is_capitalised(before(at)) => Some(Kind::Ordinary),
            _ if self.is_capitalised(at) && is_value => Some(Kind::Ordinary),
            _ if self.is_capitalised(at) => Some(Kind::Initial),
            _ if previous == "." && self.is_letter(at.wrapping_sub(2)) => Some(Kind::Initial),
            _ => (!is_labelled && word != "i").then_some(Kind::Doubtful),
        }
    }

    fn title_kind(&self, at: usize, clause: &Clause) -> Kind {
        let previous = before(at);
        // `rep` and `MS` are words of their own.
        let is_word =
            self.is_lower(at) || self.is_upper(at) && clause.has_lower && !self.is_upper(at + 2);
        // `on Elm St.`, `5th St.`
        let is_street = self.is_number(previous)
            || self.is_capitalised(previous)
                && clause.has_lower
                && !CALENDAR.has(self.word(previous));
        match (is_word, is_street) {
            (true, _) => Kind::Ordinary,
            (_, true) if self.word(at) == "St" => Kind::Ordinary,
            (_, true) => Kind::Initial,
            _ => Kind::Leading,
        }
    }

    /// `by W.H. Auden` has initials; `the U.S.`, `in L.A.` and `44 B.C.` have not.
    fn dotted_kind(&self, at: usize) -> Kind {
        let previous = self.word(before(at));
        let is_place = self.initial(at) == 'U' || matches!(previous, "," | "from" | "in" | "to");
        let is_thing = DETERMINERS.has(previous) || !self.is_lower(before(at));
        if self.is_upper(at) && !is_place && !is_thing {
            Kind::Initial
        } else {
            Kind::Ordinary
        }
    }

    /// An unlisted word goes by its shape and by how it is used.
    fn guess_kind(&self, at: usize, clause: &Clause) -> Option<Kind> {
        let (word, usage) = (self.word(at), self.usage(at));
        if word.len() > MAX_LENGTH || !word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return None;
        }
        if !(usage.is_abbreviation() || is_stump(word) || self.starts_series(at)) {
            (word.len() <= 5 || usage.is_unknown()).then_some(Kind::Doubtful)
        } else if self.is_capitalised(at) {
            Some(Kind::Ordinary)
        } else {
            Some(if clause.is_careful {
                Kind::Closing
            } else {
                Kind::Doubtful
            })
        }
    }

    /// `Ann. Intern. Med. in`: words that could be whole, but for what their series ends in.
    fn starts_series(&self, at: usize) -> bool {
        let is_part = |&part: &usize| {
            self.is_capitalised(part)
                && self.has_period(part)
                && (self.is_letter(part)
                    || is_truncation(self.word(part))
                    || is_stump(self.word(part)))
        };
        let parts = (at..)
            .step_by(2)
            .take(MAX_SERIES)
            .take_while(is_part)
            .count();
        let end = at + 2 * parts;
        let goes_on =
            self.is_lower(end) || self.is_number(end) || matches!(self.word(end), "," | ")" | "(");
        // Not `Tom. J. Smith` or `Tom. Fig. 2`.
        let is_next_own = self.usage(at).is_name()
            && parts == 2
            && (self.is_letter(at + 2) || is_listed_abbreviation(self.word(at + 2)));
        parts > 1
            && !is_next_own
            && !TITLES.has(self.word(at + 2))
            && (goes_on || (at + 2..end).any(|part| is_stump(self.word(part))))
    }
}

/// `U.S`, `a.m` or `Ph.D`, but not `node.js` or `go.com`.
fn is_dotted(word: &str) -> bool {
    let is_short = |part: &str| part.len() <= 4 && part.chars().all(char::is_alphabetic);
    let mut parts = word.split('.');
    parts
        .clone()
        .all(|part| is_short(part) && !WEB_ENDINGS.contains(&part))
        && parts.any(|part| part.len() == 1)
}

/// No word itself, and either without vowels (`Mgmt`) or what is left of one (`Biol`, `Natl`).
fn is_stump(word: &str) -> bool {
    let usage = Usage::of(word);
    if usage.is_common() || word.len() < 2 || !word.is_ascii() {
        return false;
    }
    let is_vowel = |c: char| "aeiouy".contains(c.to_ascii_lowercase());
    let is_acronym = word[1..].contains(char::is_uppercase);
    let is_short = word.len() <= 5;
    let ends_hard = !word[word.len() - 2..].contains(is_vowel);
    let is_cut = || {
        !word.ends_with(['a', 'e', 'o', 'y']) && is_truncation(word)
            || word.len() > 2 && is_short && !is_acronym && !word[1..].contains(is_vowel)
            || is_short && ends_hard && is_contraction(word)
    };
    is_short && !is_acronym && !word.contains(is_vowel) || !usage.is_name() && is_cut()
}
