//! The word lists behind tokenising and sentence splitting.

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

/// Abbreviations that lead into the next word, and so never end a sentence.
#[rustfmt::skip]
pub(super) const LEADING_ABBREVIATIONS: &[&str] = &[
    "Adm", "Attn", "Capt", "Cmdr", "Col", "Cpl", "Dr", "Drs", "Fr", "Gen", "Gov", "Hon", "Lt",
    "Maj", "Messrs", "Mme", "Mr", "Mrs", "Ms", "Mt", "Pres", "Prof", "Pvt", "Rep", "Reps", "Rev",
    "Sen", "Sens", "Sgt", "Supt", "cf", "e.g", "eg", "i.e", "ie", "viz", "vs", "P.S", "PS",
];

/// Abbreviations that may also end a sentence.
#[rustfmt::skip]
pub(super) const ABBREVIATIONS: &[&str] = &[
    "Jan", "Feb", "Apr", "Jun", "Jul", "Aug", "Sep", "Sept", "Oct", "Nov", "Dec", "Mon", "Tue",
    "Tues", "Thu", "Thur", "Thurs", "Fri", "Assn", "Ave", "Blvd", "Bros", "Co", "Corp", "Dept",
    "Esq", "Ft", "Inc", "Jr", "Ltd", "Mfg", "Ph.D", "Rd", "Sr", "St", "Ste", "Univ", "Ala", "Ariz",
    "Calif", "Colo", "Conn", "Fla", "Ga", "Ky", "Md", "Mich", "Minn", "Neb", "Nev", "Okla", "Tenn",
    "Tex", "Va", "Vt", "Wis", "al", "approx", "appt", "avg", "esp", "etc", "govt", "hrs", "ibid",
    "incl", "lb", "lbs", "misc", "oz", "sq", "tbsp", "tsp", "v", "yrs",
];

/// Abbreviations that are also words, so that only a capital marks them.
pub(super) const CAPITALISED_ABBREVIATIONS: &[&str] = &[
    "Mar", "Wed", "Sat", "Sun", "Ill", "La", "Mass", "Ore", "Pa", "Wash",
];

/// Abbreviations only before a number.
#[rustfmt::skip]
pub(super) const NUMBERING_ABBREVIATIONS: &[&str] = &[
    "Apt", "Art", "Ch", "Eq", "Ext", "Fig", "Figs", "No", "Nos", "Para", "Ph", "Ref", "Rs", "Sec",
    "Tel", "Vol", "c", "ca", "ed", "est", "p", "pp",
];

/// Words that are seldom part of a name, so that their capital marks the start of a sentence.
#[rustfmt::skip]
pub(super) const OPENERS: &[&str] = &[
    "A", "After", "All", "Also", "Although", "An", "And", "Any", "Are", "As", "At", "Because",
    "Before", "Both", "But", "By", "Can", "Could", "Did", "Do", "Does", "Each", "Even", "Every",
    "Everyone", "For", "From", "Have", "He", "Her", "Here", "His", "How", "However", "I", "If",
    "In", "Instead", "Is", "It", "Its", "Just", "Later", "Let", "Many", "Maybe", "Meanwhile",
    "Most", "My", "No", "Nobody", "Not", "Now", "On", "Once", "One", "Only", "Or", "Our", "Perhaps",
    "Please", "She", "Since", "So", "Some", "Still", "Such", "Thank", "Thanks", "That", "The",
    "Their", "Then", "There", "These", "They", "This", "Those", "Thus", "To", "We", "What", "When",
    "Where", "Which", "While", "Who", "Why", "With", "Would", "Yet", "You", "Your",
];

pub(super) fn is_opener_in_any_case(word: &str) -> bool {
    OPENERS
        .iter()
        .any(|opener| opener.eq_ignore_ascii_case(word))
}
