//! Classes of words, in lower case.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

#[rustfmt::skip]
pub(super) const DETERMINERS: &[&str] = &[
    "a", "all", "an", "another", "any", "both", "each", "either", "enough", "every", "few", "fewer",
    "her", "his", "its", "less", "many", "more", "most", "much", "my", "neither", "no", "other",
    "our", "own", "several", "some", "such", "that", "the", "their", "these", "this", "those",
    "whose", "your",
];

#[rustfmt::skip]
pub(super) const PREPOSITIONS: &[&str] = &[
    "about", "above", "across", "after", "against", "along", "amid", "among", "around", "as", "at",
    "before", "behind", "below", "beneath", "beside", "between", "beyond", "by", "despite",
    "during", "except", "for", "from", "in", "including", "inside", "into", "like", "near", "of",
    "off", "on", "onto", "outside", "over", "per", "since", "than", "through", "throughout", "to",
    "toward", "towards", "under", "until", "unto", "upon", "via", "with", "within", "without",
];

/// Prepositions of several words, which the models often take for the head of their phrase.
#[rustfmt::skip]
pub(super) const LONG_PREPOSITIONS: &[&[&str]] = &[
    &["along", "with"], &["apart", "from"], &["aside", "from"], &["as", "well", "as"],
    &["in", "addition", "to"], &["in", "spite", "of"], &["instead", "of"], &["on", "top", "of"],
    &["prior", "to"], &["rather", "than"],
];

/// Prepositions that are part of a quantity when a number follows: *about 300 people*.
pub(super) const ROUGHLY: &[&str] = &["about", "around", "between", "over", "under"];

pub(super) const COORDINATORS: &[&str] = &["and", "but", "nor", "or"];

pub(super) const RELATIVE_PRONOUNS: &[&str] = &["that", "which", "who", "whom"];

/// Words that start a clause wherever they stand.
#[rustfmt::skip]
pub(super) const SUBORDINATORS: &[&str] = &[
    "although", "because", "how", "if", "though", "unless", "when", "where", "whether", "while",
    "why",
];

/// Words that may follow a noun, or stand among auxiliaries, and do not end in *-ly*.
#[rustfmt::skip]
pub(super) const ADVERBS: &[&str] = &[
    "again", "ago", "almost", "alone", "already", "also", "always", "else", "even", "ever", "here",
    "just", "later", "never", "not", "now", "often", "once", "please", "sometimes", "soon", "still",
    "then", "there", "today", "tomorrow", "tonight", "too", "yesterday", "yet",
];

/// Each pronoun's subject case, then its other forms.
#[rustfmt::skip]
const PRONOUNS: &[&[&str]] = &[
    &["i", "me", "my", "myself"], &["you", "your", "yourself", "yourselves"],
    &["he", "him", "his", "himself"], &["she", "her", "herself"], &["it", "its", "itself"],
    &["we", "us", "our", "ourselves"], &["they", "them", "their", "themselves"], &["who", "whom"],
];

pub(super) fn subject_case(word: &str) -> Option<&'static str> {
    let forms = PRONOUNS.iter().find(|forms| forms.contains(&word))?;
    Some(forms[0])
}

/// Words that deny the event of which their phrase is a participant.
pub(super) const NEGATIVES: &[&str] = &["neither", "no", "nobody", "none", "noone", "nothing"];

/// *Not only* and *no more than* deny nothing.
pub(super) const AFTER_IDLE_NOT: &[&str] = &["just", "merely", "only"];
pub(super) const AFTER_IDLE_NO: &[&str] = &["doubt", "fewer", "less", "matter", "wonder"];

#[rustfmt::skip]
pub(super) const NUMBERS: &[&str] = &[
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
    "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety", "hundred",
    "thousand", "million", "billion", "trillion", "bn", "dozen", "half",
];

/// Nouns that only measure what follows their *of*.
#[rustfmt::skip]
pub(super) const QUANTITIES: &[&str] = &[
    "%", "amount", "amounts", "barrels", "billions", "bit", "bunch", "cent", "couple", "dozens",
    "fifth", "gallons", "handful", "hundreds", "kind", "kinds", "lot", "lots", "majority",
    "millions", "none", "number", "numbers", "percent", "plenty", "quarter", "quarters", "rest",
    "scores", "series", "set", "sort", "tens", "third", "thirds", "thousands", "tonnes", "tons",
    "total", "trillions", "variety", "worth",
];

/// After *the*, these are what is spoken of: *the number of jobs rose*.
pub(super) const MEASURES: &[&str] = &["amount", "number", "numbers", "quarter", "total"];

/// These measure what follows their *in*, too.
pub(super) const MONEY: &[&str] = &["$", "us$", "£", "¥", "€", "₹", "dollars", "euros", "pounds"];

/// The example `adjectives` of `rolecall-corpus` makes the list, and explains its marks.
#[derive(Default)]
struct Adjectives {
    endings: Vec<&'static str>,
    without_ending: FxHashSet<&'static str>,
    nouns_with_ending: FxHashSet<&'static str>,
    in_names: FxHashSet<&'static str>,
}

static ADJECTIVES: LazyLock<Adjectives> = LazyLock::new(|| {
    let mut list = Adjectives::default();
    for line in include_str!("adjectives.txt").lines() {
        match line.split_at(1) {
            ("-", ending) => list.endings.push(ending),
            ("!", noun) => list.nouns_with_ending.extend([noun]),
            ("^", adjective) => list.in_names.extend([adjective]),
            _ => list.without_ending.extend([line]),
        }
    }
    list
});

/// Whether a word is more often an adjective, participle or adverb than a noun.
pub(super) fn is_adjective(word: &str) -> bool {
    let list = &*ADJECTIVES;
    let has_ending = || word.len() > 3 && list.endings.iter().any(|end| word.ends_with(end));
    list.without_ending.contains(word) || (has_ending() && !list.nouns_with_ending.contains(word))
}

/// Whether an adjective is known to start names, as *federal* and *new* do.
pub(super) fn starts_names(adjective: &str) -> bool {
    ADJECTIVES.in_names.contains(adjective)
}
