//! Cuts *A, B and C* into its parts.

use std::ops::Range;

use super::class::Class;
use super::key::Core;
use super::lexicon::PREPOSITIONS;
use super::words::Words;

#[rustfmt::skip]
const JOINERS: &[&[&str]] = &[
    &["and", "/", "or"], &["and", "also"], &["and"], &["or"], &["nor"], &["as", "well", "as"],
    &["but", "also"],
];

/// Words that announce a list, and belong to none of its parts.
const OPENERS: &[&[&str]] = &[&["both"], &["either"], &["neither"], &["not", "only"]];

pub(super) struct Conjunct {
    pub words: Range<usize>,
    pub core: Core,
}

/// The conjuncts of a noun phrase, whose `head` is that of the first; none if it has no noun.
pub(super) fn conjuncts(words: &Words, phrase: Range<usize>, head: usize) -> Vec<Conjunct> {
    let Some(core) = Core::find(words, &phrase, head) else {
        return Vec::new();
    };
    let mut parts = vec![Conjunct {
        words: phrase.clone(),
        core,
    }];
    // Commas alone make no list: what follows the last *and* describes the part before it.
    let mut listed = 1;
    while let Some(last) = parts.last_mut()
        && let Some((end, is_joined, next)) = next_conjunct(words, last)
    {
        last.words.end = end;
        parts.push(next);
        if is_joined {
            listed = parts.len();
        }
    }
    parts.truncate(listed);
    parts[listed - 1].words.end = phrase.end;
    if listed > 1 {
        let after_opener = phrase.start + length_of(words, phrase.start, OPENERS);
        parts[0].words.start = after_opener.min(parts[0].core.words.start);
    }
    parts
}

fn length_of(words: &Words, start: usize, phrases: &[&[&str]]) -> usize {
    let found = phrases.iter().find(|phrase| words.starts(start, &[phrase]));
    found.map_or(0, |phrase| phrase.len())
}

/// Where `part` ends, whether more than a comma joins the next one to it, and that one.
fn next_conjunct(words: &Words, part: &Conjunct) -> Option<(usize, bool, Conjunct)> {
    let after_core = part.core.words.end;
    let has_complement = words.is(after_core, PREPOSITIONS) && !words.starts(after_core, JOINERS);
    let is_end = |&word: &usize| {
        let is_within = has_complement && !words.is_verb(word) || words.class(word) == Class::Quote;
        words.at(word) == "," || words.starts(word, JOINERS) || !is_within
    };
    let end = (after_core..part.words.end).find(is_end)?;
    let after_comma = end + usize::from(words.at(end) == ",");
    let joiner = length_of(words, after_comma, JOINERS);
    let mut start = after_comma + joiner;
    // *To Ada and to Bob*
    if joiner > 0
        && words.is(start, PREPOSITIONS)
        && words.at(start) == words.before(part.words.start)
    {
        start += 1;
    }
    let rest = start..part.words.end;
    let starts_clause = words.is_verb(start) && !words.starts_argument(start + 1);
    if start == end || words.class(start) == Class::Boundary || starts_clause {
        return None;
    }
    let core = Core::find(words, &rest, start)?;
    let is_conjunct = if has_complement {
        // *The price of oil and gas* is one thing, but parallel phrases are two.
        let article = words.at(start);
        words.at(core.words.end) == words.at(after_core) && core.words.end < rest.end
            || words.class(start) == Class::Determiner
                && article == words.at(part.words.start)
                && article != words.at(after_core + 1)
    } else {
        // *Ada Byron, the founder and chair* is one person.
        let is_first_word =
            words.is_capital_anyway(part.core.words.start) && part.core.words.len() == 1;
        let may_be_alike =
            is_first_word && (core.is_name || words.class(start) != Class::Determiner);
        joiner > 0 || core.is_name == part.core.is_name || may_be_alike
    };
    is_conjunct.then_some((end, joiner > 0, Conjunct { words: rest, core }))
}
