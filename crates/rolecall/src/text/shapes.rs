//! Tokens that are not words: addresses, dates, emoticons and punctuation.
//!
//! Each rule takes the rest of a chunk and gives the length of its match. A rule that can fail
//! looks only a bounded way ahead, which keeps tokenising linear.

use super::lexicon::{EMOTICONS, PENN_BRACKETS};

/// The longest name before the `@` of an address (RFC 5321).
const MAX_MAILBOX: usize = 64;

/// Numbers whose hyphens and slashes do not split them; `9` is a digit and `8` an optional one.
const NUMBER_SHAPES: [&str; 11] = [
    "9-999-999-9999",
    "999-999-9999",
    "999/999-9999",
    "99999-9999",
    "999-9999",
    "9-9999",
    "9999-99-99",
    "9999/99/99",
    "98/98/9988",
    "98-98-9988",
    "98/99",
];

/// The length of the token at `at`, unless a word starts there.
pub(super) fn whole_token(chunk: &[char], at: usize) -> Option<usize> {
    let rest = &chunk[at..];
    let follows_word = at > 0 && chunk[at - 1].is_alphanumeric();
    if rest[0].is_alphanumeric() {
        return url(rest).or_else(|| email(rest)).or_else(|| number(rest));
    }
    let attached = if follows_word {
        None
    } else {
        marked_word(rest)
    };
    Some(
        attached
            .or_else(|| emoticon(rest, follows_word))
            .unwrap_or_else(|| punctuation(rest)),
    )
}

/// Whether `letters` start with the ASCII `prefix`, in any case.
pub(super) fn starts_with(letters: &[char], prefix: &str) -> bool {
    letters.len() >= prefix.len()
        && prefix
            .bytes()
            .zip(letters)
            .all(|(p, c)| c.eq_ignore_ascii_case(&p.into()))
}

/// How many of the leading `letters` pass the test.
pub(super) fn run(letters: &[char], test: impl Fn(char) -> bool) -> usize {
    letters.iter().take_while(|&&c| test(c)).count()
}

fn ends_word(letters: &[char], at: usize) -> bool {
    letters.get(at).is_none_or(|c| !c.is_alphanumeric())
}

fn url(rest: &[char]) -> Option<usize> {
    let starts = [
        "http://", "https://", "ftp://", "file://", "mailto:", "www.",
    ];
    let start = starts.iter().find(|start| starts_with(rest, start))?;
    let mut depth = 0;
    let mut end = start.len() - usize::from(start.ends_with('.'));
    for (at, &c) in rest.iter().enumerate().skip(end) {
        match c {
            '<' | '>' | '"' | '—' | '…' => break,
            ')' | ']' if depth == 0 => break,
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            _ => {}
        }
        // Trailing punctuation belongs to the sentence.
        if c.is_alphanumeric() || matches!(c, '/' | '=' | '_' | '-' | '#' | ')' | ']') {
            end = at + 1;
        }
    }
    Some(end)
}

fn email(rest: &[char]) -> Option<usize> {
    let window = &rest[..rest.len().min(MAX_MAILBOX)];
    let mailbox = run(window, |c| {
        c.is_alphanumeric() || matches!(c, '.' | '_' | '-' | '+' | '%')
    });
    if rest.get(mailbox) != Some(&'@') || ends_word(rest, mailbox + 1) {
        return None;
    }
    let end = mailbox
        + 1
        + run(&rest[mailbox + 1..], |c| {
            c.is_alphanumeric() || "._-".contains(c)
        });
    rest[..end]
        .iter()
        .rposition(|c| c.is_alphanumeric())
        .map(|last| last + 1)
}

fn number(rest: &[char]) -> Option<usize> {
    if !rest[0].is_ascii_digit() {
        return None;
    }
    NUMBER_SHAPES.iter().find_map(|shape| {
        let mut at = 0;
        for wanted in shape.chars() {
            match (wanted, rest.get(at)) {
                ('8' | '9', Some(c)) if c.is_ascii_digit() => at += 1,
                ('8', _) => {}
                (_, Some(&c)) if c == wanted => at += 1,
                _ => return None,
            }
        }
        ends_word(rest, at).then_some(at)
    })
}

/// A word that starts with a mark: `@name`, `#topic`, `.5`, `'90s`, `'s`, `-LRB-`.
fn marked_word(rest: &[char]) -> Option<usize> {
    let tail = &rest[1..];
    let length = match rest[0] {
        '@' | '#' if tail.first()?.is_alphabetic() => {
            run(tail, |c| c.is_alphanumeric() || c == '_')
        }
        '.' if tail.first()?.is_ascii_digit() => run(tail, |c| c.is_ascii_digit()),
        '-' => {
            PENN_BRACKETS
                .iter()
                .find(|name| starts_with(rest, name))?
                .len()
                - 1
        }
        '\'' => {
            let length = run(tail, char::is_alphanumeric);
            let is = |word: &&str| word.len() == length && starts_with(tail, word);
            let digits = run(tail, |c| c.is_ascii_digit());
            let year = digits == 2 && (length == 2 || tail[2..length] == ['s']);
            let elided = ["s", "m", "d", "ll", "re", "ve", "em", "til"]
                .iter()
                .any(is);
            ((year || elided) && tail.get(length) != Some(&'\'')).then_some(length)?
        }
        _ => return None,
    };
    Some(1 + length)
}

fn emoticon(rest: &[char], follows_word: bool) -> Option<usize> {
    EMOTICONS
        .iter()
        // Glued to a word, `:D` or `:/` is more likely a colon and what it introduces.
        .filter(|face| !follows_word || face.ends_with([')', '(']))
        .find(|face| starts_with(rest, face) && ends_word(rest, face.len()))
        .map(|face| face.len())
}

fn punctuation(rest: &[char]) -> usize {
    match rest[0] {
        '.' | '!' | '?' | '…' => run(rest, |c| matches!(c, '.' | '!' | '?' | '…')),
        '-' | '=' | '*' | '_' | '~' | '+' => run(rest, |c| "-=*_~+".contains(c)),
        mark @ ('<' | '>' | '#' | '$' | ',' | '/') => run(rest, |c| c == mark),
        '\'' if rest.get(1) == Some(&'\'') => 2,
        _ => 1,
    }
}
