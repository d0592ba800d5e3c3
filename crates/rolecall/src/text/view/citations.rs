//! Citation and footnote marks: `[4]`, `[citation needed]`, `¹²`, `.3,4` and `.*`.

use super::{Edit, Seen, first_word, last_word, run, scan};
use crate::text::lexicon::{CONJUNCTIONS, LABELS, OPENERS, leads_on};
use crate::text::sentences::is_listed_abbreviation;
use crate::text::word_list::WordList;

const RAISED: [char; 12] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹', '˒', '⁻'];

/// The most bytes that are read from the start of a mark, which keeps the time linear.
const REACH: usize = 100;

/// After these, numbers in brackets are a noun: a source that is spoken of, or mathematics.
static BEFORE_NOUN: WordList = WordList::new(
    "are array be equals index interval is list range returns see set vector was were",
);

/// An encyclopedia's notes that do not end in `needed` or `?`.
static NOTE_WORDS: WordList = WordList::new(
    "clarify dead disputed dubious edit failed lower n nb note original unreliable update vague",
);

pub(super) fn raised(c: char) -> Option<char> {
    "0123456789,-".find(c).map(|index| RAISED[index])
}

pub(super) fn edits(text: &str) -> Vec<Edit> {
    let is_mark = |c: char| matches!(c, '[' | '*' | '†' | '‡' | '.' | ',' | ';') || is_raised(c);
    // The end of the last mark, and of the text that it follows.
    let mut last = None;
    scan(text, is_mark, |at, edits| {
        let rest = &text[at..text.floor_char_boundary(at + REACH)];
        let before = text[..at].trim_end_matches(' ');
        let earlier =
            last.filter(|&(end, _)| matches!(&text[end..at], "" | " " | "," | ", " | "-" | "–"));
        let (start, length) = match (rest.chars().next()?, earlier) {
            ('[', Some((end, cited))) => (end, bracketed(&text[..cited], rest)?),
            ('[', None) => (before.len(), bracketed(&text[..at], rest)?),
            ('.' | ',' | ';', _) => (at + 1, numbers(&text[..at], rest)?),
            _ => (at, sign(&text[..at], rest)?),
        };
        let end = at + length;
        let runs_on = text[end..].starts_with(char::is_alphanumeric);
        edits.push(
            if runs_on {
                Seen::As(' ')
            } else {
                Seen::Closing
            }
            .at(start..end),
        );
        last = Some((end, earlier.map_or(at, |(_, cited)| cited)));
        Some(end)
    })
}

fn is_raised(c: char) -> bool {
    !c.is_ascii() && RAISED.contains(&c)
}

/// Whether `before` ends in a mark that closes a phrase.
fn is_closed(before: &str) -> bool {
    let words = before.trim_end_matches(['.', ',', ';', ':', '!', '?', '"', '”', '’', ')']);
    words.len() < before.len() && words.ends_with(|c: char| c.is_alphanumeric() || c == '%')
}

/// The length of `3`, `3,4` or `12–15, 20`; not of a year, or of a range from 0.
fn number_list(text: &str, separators: &[&str]) -> usize {
    let (mut length, mut next) = (0, 0);
    while let digits @ 1..=3 = run(&text[next..], |c| c.is_ascii_digit())
        && !text[next..].starts_with('0')
    {
        length = next + digits;
        match separators
            .iter()
            .find(|&separator| text[length..].starts_with(separator))
        {
            Some(separator) => next = length + separator.len(),
            None => break,
        }
    }
    length
}

fn bracketed(before: &str, rest: &str) -> Option<usize> {
    let length = rest.find(']').filter(|&end| end < REACH / 2)? + 1;
    let (note, after) = (&rest[1..length - 1], &rest[length..]);
    let cited = before.trim_end_matches(' ');
    let (word, is_glued) = (last_word(cited), cited.len() == before.len());
    // At the start of a line it numbers an entry.
    if cited.is_empty() || cited.ends_with(char::is_whitespace) || note.is_empty() {
        return None;
    }
    let is_number = number_list(note, &[", ", "; ", ",", ";", "-", "–"]) == note.len();
    let is_mark = if is_number && is_glued {
        // `x[1]` is an index.
        word.len() != 1 && !cited[..cited.len() - word.len()].ends_with('_')
    } else if is_number {
        let is_noun = leads_on(word) || BEFORE_NOUN.has(word) || LABELS.has(word);
        // `[3] showed` may start a sentence.
        let is_subject = cited.ends_with('.')
            && !cited.ends_with("al.")
            && after.trim_start().starts_with(char::is_lowercase);
        !is_noun && !is_subject && (is_closed(cited) || cited.ends_with(char::is_alphanumeric))
    } else {
        let is_lower = note.starts_with(char::is_lowercase);
        let is_note = note.starts_with('^')
            || is_lower && (note.ends_with(" needed") || note.ends_with('?') && is_glued)
            || NOTE_WORDS.has(first_word(note)) && is_glued && note != "n";
        // `walk[s]` is an editor's change.
        let is_letter = is_lower && note.len() == 1 && word.len() > 2 && !"sdiy".contains(note);
        is_note
            || is_glued
                && !after.starts_with(char::is_alphabetic)
                && (is_letter || is_lower && is_closed(cited))
    };
    // `[4]:12–15` adds pages, as does `.[4]: 12`.
    let numbers = after.strip_prefix(':').map(|pages| {
        if is_closed(cited) {
            pages.trim_start()
        } else {
            pages
        }
    });
    let pages = numbers.map_or(0, |numbers| match number_list(numbers, &["-", "–"]) {
        0 => 0,
        digits => after.len() - numbers.len() + digits,
    });
    is_mark.then_some(length + pages)
}

/// Raised numbers that lost their formatting, with the mark before them: `infections.3,4 Then`,
/// `pain.(4) Then`.
fn numbers(before: &str, rest: &str) -> Option<usize> {
    let list = |text| number_list(text, &[",", "-", "–"]);
    let in_brackets = rest.strip_prefix(".(").map(list);
    let length = match in_brackets {
        Some(digits @ 1..) if rest[2 + digits..].starts_with(')') => digits + 3,
        _ => 1 + list(&rest[1..]),
    };
    let (after, word) = (&rest[length..], last_word(before));
    if length == 1 || after.starts_with(|c: char| !c.is_whitespace()) {
        return None;
    }
    let next = after.trim_start();
    let follows_word = word.len() >= 3 && !is_listed_abbreviation(word)
        || before.ends_with([')', '%'])
        || before.ends_with(|c: char| c.is_uppercase()) && word.len() >= 3;
    let is_mark = if rest.starts_with('.') {
        let starts = next.is_empty() || next.starts_with(char::is_uppercase);
        starts && (follows_word || ends_with_year(before) && OPENERS.has(first_word(next)))
    } else {
        // `apples,3 pears` only lacks a space.
        let next = first_word(next);
        follows_word
            && (CONJUNCTIONS.has(next) || OPENERS.has(next) || rest[1..length].contains(','))
    };
    is_mark.then_some(length)
}

fn ends_with_year(text: &str) -> bool {
    let (start, year) = (text.split_at_checked(text.len().saturating_sub(4))).unwrap_or_default();
    start.ends_with(' ') && matches!(year.parse(), Ok(1500..=2099))
}

/// Raised numbers, stars and daggers; not those of `m²`, `10³` or `char*`.
fn sign(before: &str, rest: &str) -> Option<usize> {
    let is_star = rest.starts_with('*');
    let is_sign = |c: char| is_raised(c) || matches!(c, '*' | '†' | '‡');
    let mut length = run(rest, is_sign);
    while let Some(more) = rest[length..].strip_prefix([',', '-', '–'])
        && more.starts_with(is_raised)
    {
        length = rest.len() - more.len() + run(more, is_raised);
    }
    let follows_word = last_word(before).len() >= if is_star { 5 } else { 4 };
    // An exponent may follow a bracket.
    let is_mark = follows_word || is_closed(before) && !before.ends_with(')');
    (is_mark && !rest[length..].starts_with(char::is_alphanumeric)).then_some(length)
}
