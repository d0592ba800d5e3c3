//! The word lists behind tokenising, and those that several stages share.

use super::word_list::WordList;

/// Prefixes that keep their hyphen, by the treebank's guidelines.
#[rustfmt::skip]
pub(super) const PREFIXES: &[&str] = &[
    "anti", "arch", "bi", "bio", "co", "counter", "cross", "cyber", "de", "e", "eco", "ex", "extra",
    "hyper", "inter", "intra", "macro", "mega", "micro", "mid", "mini", "mis", "multi", "neo",
    "non", "over", "post", "pre", "pro", "pseudo", "psycho", "quasi", "re", "semi", "socio", "sub",
    "un", "vice",
];

pub(super) const SUFFIXES: &[&str] = &["esque", "fold", "ish", "ism", "wise"];

pub(super) const CLITICS: &[&str] = &["n't", "'s", "'m", "'d", "'ll", "'re", "'ve"];

/// Two words written as one. Those that are also a word, such as `its` and `well`, stay whole.
#[rustfmt::skip]
pub(super) const FUSED_WORDS: &[(&str, &str)] = &[
    ("can", "not"), ("gon", "na"), ("wan", "na"), ("got", "ta"), ("out", "ta"), ("lem", "me"),
    ("gim", "me"), ("a", "lot"), ("ai", "nt"), ("are", "nt"), ("ca", "nt"), ("could", "nt"),
    ("did", "nt"), ("do", "nt"), ("does", "nt"), ("had", "nt"), ("has", "nt"), ("have", "nt"),
    ("is", "nt"), ("should", "nt"), ("was", "nt"), ("were", "nt"), ("wo", "nt"), ("would", "nt"),
    ("i", "m"), ("i", "ve"), ("you", "re"), ("you", "ve"), ("you", "ll"), ("they", "re"),
    ("they", "ve"), ("he", "s"), ("she", "s"), ("that", "s"), ("there", "s"), ("what", "s"),
];

pub(super) const SLASHED_WORDS: &[&str] = &["w/o", "w/out", "b/c", "n/a", "c/o", "a/c"];

#[rustfmt::skip]
pub(super) const UNITS: &[&str] = &[
    "am", "pm", "a.m", "p.m", "k", "m", "b", "bn", "x", "mm", "cm", "km", "ft", "in", "mi", "mg",
    "kg", "lb", "lbs", "oz", "ml", "hr", "hrs", "min", "sec", "yr", "yrs", "mph", "hz", "mhz",
    "ghz", "kb", "mb", "gb", "tb", "kw", "mw",
];

pub(super) const WEB_ENDINGS: &[&str] = &["com", "org", "net", "gov", "edu", "doc", "pdf"];

#[rustfmt::skip]
pub(super) const EMOTICONS: &[&str] = &[
    ":-)", ":-(", ":-D", ":-P", ":-/", ";-)", ":'(", ":)", ":(", ":D", ":P", ":O", ":/", ";)",
    "=)", "=(", "=D", "^_^", "<3",
];

pub(super) const PENN_BRACKETS: &[&str] = &["-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"];

/// Words that are seldom part of a name, so that their capital marks the start of a sentence.
pub(super) static OPENERS: WordList = WordList::new(
    "a after all also although an and any are as at because before both but by can could did do does
     each even every everyone for from have he her here his how however i if in instead is it its
     just later let many maybe meanwhile most my no nobody not now on once one only or our perhaps
     please she since so some still such thank thanks that the their then there these they this
     those thus to we what when where which while who why with would yet you your",
);

pub(super) static PREPOSITIONS: WordList = WordList::new(
    "about across after against among around as at before between by during for from in into like
     near of on onto over per since than through to toward towards under until upon via with within
     without",
);

pub(super) static DETERMINERS: WordList = WordList::new(
    "a all an any both each every her his its my no our some that the their these this those your",
);

pub(super) static CONJUNCTIONS: WordList = WordList::new("& and but nor or");

/// Nouns that are followed by a number or a letter: `step 2`, `plan B`.
pub(super) static LABELS: WordList = WordList::new(
    "annex appendix article attachment building category chapter class clause column complex
     condition equation exhibit experiment factor figure form gate grade group hepatitis item letter
     level line model note number option page panel paragraph part phase plan platform point protein
     question ref refs reference references room row rule schedule section series side size stage
     step subsection table team terminal type unit version vitamin volume war zone",
);

/// Whether a sentence hardly ever ends with this word.
pub(super) fn leads_on(word: &str) -> bool {
    PREPOSITIONS.has(word) || DETERMINERS.has(word) || CONJUNCTIONS.has(word)
}
