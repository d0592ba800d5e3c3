//! Where a word ends, and where it falls apart into several tokens.

use super::lexicon::{
    CLITICS, FUSED_WORDS, OPENERS, PREFIXES, SLASHED_WORDS, SUFFIXES, UNITS, WEB_ENDINGS,
};
use super::shapes::{run, starts_with};

/// Appends the end of each token in the word that `rest` starts with.
pub(super) fn split_word(rest: &[char], ends: &mut Vec<usize>) {
    let mut word = &rest[..word_length(rest)];
    ends.push(word.len());
    // Twice, for `shouldn't've`.
    for _ in 0..2 {
        let is_clitic = |c: &&&str| word.len() > c.len() && is(&word[word.len() - c.len()..], c);
        let is_decade = matches!(word, [.., '0', '\'', 's']);
        if let Some(clitic) = CLITICS.iter().find(is_clitic).filter(|_| !is_decade) {
            word = &word[..word.len() - clitic.len()];
            ends.push(word.len());
        }
    }
    ends.extend(fused_at(word).or_else(|| unit_at(word)));
    ends.reverse();
}

fn is(letters: &[char], word: &str) -> bool {
    letters.len() == word.len() && starts_with(letters, word)
}

fn is_any(letters: &[char], words: &[&str]) -> bool {
    words.iter().any(|word| is(letters, word))
}

fn is_opener(letters: &[char]) -> bool {
    OPENERS.has(&String::from_iter(letters))
}

/// Runs of letters and digits, and the marks that join them.
fn word_length(rest: &[char]) -> usize {
    let mut part = 0..run(rest, char::is_alphanumeric);
    while let Some(&mark) = rest.get(part.end) {
        let next = part.end + 1..part.end + 1 + run(&rest[part.end + 1..], char::is_alphanumeric);
        let (before, after) = (&rest[part.clone()], &rest[next.clone()]);
        if after.is_empty() {
            let kept = (mark == '/' && is(before, "w")) || (mark == '$' && is(before, "US"));
            return part.end + usize::from(kept);
        }
        let is_slashed = mark == '/' && is_any(&rest[..next.end], SLASHED_WORDS);
        let is_dotted = mark == '.' && rest.get(next.end) == Some(&'.') && is_degree(before, after);
        if !(joins(before, mark, after) || is_slashed || is_dotted) {
            break;
        }
        part = next;
    }
    part.end
}

/// The halves of `B.Sc.` or `M.Phil.`, but not of `A.Then.` or `J.Smith.`
fn is_degree(before: &[char], after: &[char]) -> bool {
    matches!(before, ['B' | 'D' | 'M']) && after.len() <= 4 && !is_opener(after)
}

fn joins(before: &[char], mark: char, after: &[char]) -> bool {
    let (last, first) = (before[before.len() - 1], after[0]);
    let between_digits = last.is_ascii_digit() && first.is_ascii_digit();
    match mark {
        '_' => true,
        '\'' => first.is_alphabetic(),
        '-' => is_any(before, PREFIXES) || is_any(after, SUFFIXES),
        ':' => between_digits,
        ',' => between_digits && matches!(run(after, |c| c.is_ascii_digit()), 2 | 3),
        '&' => before.len() <= 3 && after.len() <= 2,
        '*' => before.len() <= 2 && last.is_alphabetic() && first.is_alphabetic(),
        '.' => {
            // `left.Then` and `left.then` lack a space, unlike `Ph.D`, `node.js` and `Amazon.Com`.
            let capitalised = first.is_uppercase() && after[1..].iter().all(|c| c.is_lowercase());
            let initials = before.len() <= 2 && after.len() == 1;
            let runs_on = before.len() > 3 && is_opener(after);
            !(capitalised || runs_on) || initials || is_any(after, WEB_ENDINGS)
        }
        _ => false,
    }
}

/// The seam of `cannot`, `gonna`, or a contraction without its apostrophe.
fn fused_at(word: &[char]) -> Option<usize> {
    FUSED_WORDS.iter().find_map(|(head, tail)| {
        (starts_with(word, head) && is(&word[head.len()..], tail)).then_some(head.len())
    })
}

/// The seam of `5pm` or `2.5kg`, but not of `1st`, `1990s` or `3D`.
fn unit_at(word: &[char]) -> Option<usize> {
    let number = run(word, |c| c.is_ascii_digit() || matches!(c, '.' | ',' | ':'));
    let unit = &word[number..];
    let spelt_out = unit.len() >= 4 && unit.iter().all(|c| c.is_lowercase());
    (number > 0 && (spelt_out || is_any(unit, UNITS))).then_some(number)
}
