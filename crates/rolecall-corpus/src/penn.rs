//! The Penn Treebank's spelling of brackets and quotes.

use std::borrow::Cow;

const BRACKETS: [(&str, &str); 6] = [
    ("-LRB-", "("),
    ("-RRB-", ")"),
    ("-LSB-", "["),
    ("-RSB-", "]"),
    ("-LCB-", "{"),
    ("-RCB-", "}"),
];

/// A word as people write it: `(` for `-LRB-`, and `"` for Penn's opening and closing quotes.
pub fn unescape(word: &str) -> Cow<'_, str> {
    match word {
        "``" | "''" => "\"".into(),
        _ if word.contains("B-") => {
            let replace =
                |word: String, (code, bracket): &(&str, &str)| word.replace(code, bracket);
            BRACKETS.iter().fold(word.to_owned(), replace).into()
        }
        _ => word.into(),
    }
}

/// A word or label that is safe inside a bracketed tree.
pub(crate) fn escape(word: &str) -> Cow<'_, str> {
    let word = crate::formats::table::cell(word, crate::UNKNOWN);
    if word.contains(['(', ')']) {
        word.replace('(', "-LRB-").replace(')', "-RRB-").into()
    } else {
        word
    }
}

/// Whether a tag marks punctuation.
pub fn is_punctuation(tag: &str) -> bool {
    matches!(tag, "," | "." | ":" | "``" | "''" | "HYPH" | "NFP")
        || BRACKETS.iter().any(|(code, _)| *code == tag)
}
