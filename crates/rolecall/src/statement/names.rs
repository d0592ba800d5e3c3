//! Where a name starts and ends.

use std::ops::Range;

use super::class::Class;
use super::lexicon;
use super::words::Words;

/// Small words within names.
const PARTICLES: &[&str] = &[
    "&", "al", "bin", "da", "de", "del", "der", "la", "van", "von",
];

/// Nouns in the names of bodies, which may hold *and*, *for* and *on*.
#[rustfmt::skip]
const BODIES: &[&str] = &[
    "act", "administration", "agency", "association", "board", "bureau", "center", "centers",
    "centre", "co.", "commission", "committee", "company", "corp.", "council", "department", "inc.",
    "institute", "minister", "ministry", "office", "organisation", "organization", "secretary",
];

#[rustfmt::skip]
const COUNTRIES: &[&[&str]] = &[
    &["antigua", "and", "barbuda"], &["bosnia", "and", "herzegovina"], &["kitts", "and", "nevis"],
    &["trinidad", "and", "tobago"],
];

/// Verbs that show their subject to be one thing.
const SINGULAR: &[&str] = &["does", "has", "is", "was"];

fn is_name_word(words: &Words, word: usize) -> bool {
    words.is_capital(word)
        && match words.class(word) {
            Class::Noun | Class::Adjective => true,
            Class::Number | Class::Verb => !words.is_capital_anyway(word),
            _ => false,
        }
}

/// The name that `word` is in, if it is in one.
pub(super) fn name(words: &Words, word: usize, within: &Range<usize>) -> Option<Range<usize>> {
    let mut name = run(words, word, within)?;
    if let Some(first) = name
        .start
        .checked_sub(2)
        .and_then(|w| run(words, w, within))
        && is_one_name(words, &first, &name)
    {
        name.start = first.start;
    }
    let is_body = words.is(name.end - 1, BODIES);
    // *Citizens of France* and *John Smith of Ohio* are no names, but *Bank of England* is.
    let is_plural = words.at(word).ends_with('s') && words.is_capital_anyway(word);
    let takes_of = is_body || (name.len() == 1 && !is_plural) || words.before(name.start) == "the";
    loop {
        let link = words.at(name.end);
        let skips_article = link != "and" && words.at(name.end + 1) == "the";
        let Some(next) = run(words, name.end + 1 + usize::from(skips_article), within) else {
            return Some(name);
        };
        let goes_on = match link {
            "of" => takes_of,
            "for" | "on" => is_body,
            "and" if is_body && !words.is(name.end - 1, BODIES) => !words.is(next.start, BODIES),
            _ => is_one_name(words, &name, &next),
        };
        if !goes_on {
            return Some(name);
        }
        name.end = next.end;
    }
}

/// The words with capitals around `word`.
pub(super) fn run(words: &Words, word: usize, within: &Range<usize>) -> Option<Range<usize>> {
    let part = |word: usize| {
        let whole = within
            .contains(&word)
            .then(|| words.whole_word(word, within))?;
        is_name_word(words, whole.start).then_some(whole)
    };
    let gap = |word: usize| usize::from(words.is(word, PARTICLES));
    let mut run = part(word)?;
    while let Some(next) = part(run.end).or_else(|| part(run.end + gap(run.end))) {
        run.end = next.end;
    }
    while let Some(last) = run.start.checked_sub(1)
        && let Some(previous) = part(last).or_else(|| part(last.wrapping_sub(gap(last))))
    {
        run.start = previous.start;
    }
    // The capital of *Angry Democrats* is the sentence's.
    while run.start < word
        && words.is_capital_anyway(run.start)
        && words.class(run.start) == Class::Adjective
        && !words.is_hyphen(run.start + 1)
        && !lexicon::starts_names(words.at(run.start))
    {
        run.start += 1;
    }
    Some(run)
}

/// Whether two runs with *and* between them name one thing.
fn is_one_name(words: &Words, first: &Range<usize>, second: &Range<usize>) -> bool {
    let is_bare = first.len() == 1 && !words.is(first.start, BODIES);
    let verb = words.at(second.end);
    let is_singular = SINGULAR.contains(&verb)
        || (words.is_verb(second.end) && verb.ends_with('s') && !verb.ends_with("ss"));
    words.at(first.end) == "and"
        && (words.at(first.start) == words.at(second.start) && first.len() + second.len() == 2
            || words.starts(first.end - 1, COUNTRIES)
            || is_bare && second.len() > 1 && words.is(second.end - 1, BODIES)
            || is_singular && words.starts_argument(first.start))
}
