//! The spelling of a word that models see. Output never uses it.
//!
//! Stored models were trained on these spellings, so the mapping must not change.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Respells a word with plain punctuation and compatibility forms (NFKC), without Penn Treebank
/// escapes and invisible characters. The result may be empty.
pub fn normalize_word(word: &str) -> Cow<'_, str> {
    if word
        .bytes()
        .all(|b| b.is_ascii_graphic() && b != b'`' && b != b'\\')
    {
        return Cow::Borrowed(unescape(word).unwrap_or(word));
    }
    // Before NFKC, which would turn `´` into a space and an accent; and after it, because it
    // folds the full-width and small forms into marks that still need respelling.
    let visible = respell_characters(word.chars());
    let plain = respell_characters(visible.nfkc());
    let plain = plain.trim().replace("\\/", "/").replace("\\*", "*");
    unescape(&plain).map_or(Cow::Owned(plain), Cow::Borrowed)
}

/// The plain form of a treebank's whole-word escape.
fn unescape(word: &str) -> Option<&'static str> {
    Some(match word {
        "-LRB-" | "-lrb-" => "(",
        "-RRB-" | "-rrb-" => ")",
        "-LSB-" | "-lsb-" => "[",
        "-RSB-" | "-rsb-" => "]",
        "-LCB-" | "-lcb-" => "{",
        "-RCB-" | "-rcb-" => "}",
        "-LAB-" => "<",
        "-RAB-" => ">",
        "-AMP-" => "&",
        "''" => "\"",
        "/." => ".",
        "/?" => "?",
        _ => return None,
    })
}

fn respell_characters(characters: impl Iterator<Item = char>) -> String {
    let mut plain = String::new();
    for c in characters {
        match plain_character(c) {
            '—' => plain.push_str("--"),
            c if c.is_whitespace() => plain.push(' '),
            c if is_invisible(c) => {}
            c => plain.push(c),
        }
    }
    plain
}

/// One representative for each family of quotes, hyphens and dashes. U+0091 to U+0097 are such
/// marks in Windows-1252 text that was decoded as Latin-1.
pub(super) fn plain_character(c: char) -> char {
    match c {
        '`' | '´' | '‘' | '’' | '‚' | '‛' | '′' | 'ʼ' | '‹' | '›' | '\u{91}' | '\u{92}' => {
            '\''
        }
        '“' | '”' | '„' | '‟' | '″' | '«' | '»' | '\u{93}' | '\u{94}' => '"',
        '\u{2010}'..='\u{2013}' | '−' | '\u{96}' => '-',
        '\u{2015}' | '⸺' | '\u{97}' => '—',
        '⁄' => '/',
        other => other,
    }
}

/// Control, zero-width, direction and variation characters.
pub(super) fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_take_their_plain_spelling() {
        for (written, plain) in [
            ("cat", "cat"),
            ("-LRB-", "("),
            ("``", "\""),
            ("’’", "\""),
            ("“", "\""),
            ("n’t", "n't"),
            ("´s", "'s"),
            ("1\\/2", "1/2"),
            ("½", "1/2"),
            ("—", "--"),
            ("co\u{2011}op", "co-op"),
            ("…", "..."),
            ("ﬁne", "fine"),
            ("Ｈｉ", "Hi"),
            ("Zoe\u{308}", "Zoë"),
            ("hy\u{ad}phen\u{0}", "hyphen"),
            ("New\u{a0}York\n", "New York"),
            ("\u{200c}", ""),
        ] {
            assert_eq!(normalize_word(written), plain, "{written:?}");
        }
    }
}
