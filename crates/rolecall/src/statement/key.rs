//! A noun phrase's key: its name, or its head noun with the nouns compounded to it.

use std::ops::Range;

use super::class::Class;
use super::lexicon::{self, MEASURES, MONEY, QUANTITIES, RELATIVE_PRONOUNS};
use super::names;
use super::words::Words;

/// The words of a noun phrase that make its key.
#[derive(Clone, Debug)]
pub(super) struct Core {
    pub words: Range<usize>,
    pub is_name: bool,
}

impl Core {
    /// Finds the core of `phrase`, at or after the word `from`, which may be the model's head.
    pub fn find(words: &Words, phrase: &Range<usize>, from: usize) -> Option<Self> {
        let mut phrase = phrase.clone();
        let mut head = head(words, from..phrase.end)?;
        while let Some(start) = measured(words, head)
            && let Some(inner) = self::head(words, start..phrase.end)
        {
            (phrase.start, head) = (start, inner);
        }
        let name = names::name(words, head, &phrase);
        Some(Self {
            is_name: name
                .as_ref()
                .is_some_and(|name| name.len() > 1 || !words.is_capital_anyway(head)),
            words: name.unwrap_or_else(|| compound(words, head, &phrase)),
        })
    }

    /// The subject case of the pronoun that this is.
    pub fn pronoun(&self, words: &Words) -> Option<&'static str> {
        let word = self.words.start;
        match words.at(word) {
            "'s" if words.before(word) == "let" => Some("we"),
            _ if self.words.len() > 1 || words.class(word) == Class::Noun => None,
            other => lexicon::subject_case(other),
        }
    }

    pub fn key(&self, words: &Words) -> String {
        let pronoun = self.pronoun(words).map(String::from);
        pronoun.unwrap_or_else(|| words.lower_text(self.words.clone()))
    }
}

/// The last noun before whatever follows the nouns; without one, the last word that could stand
/// for one, as in *the poor* and *these two*.
fn head(words: &Words, range: Range<usize>) -> Option<usize> {
    let (mut noun, mut stand_in, mut owner) = (None, None, None);
    let mut word = range.start;
    while word < range.end {
        let whole = words.whole_word(word, &range);
        let last = whole.end - 1;
        let class = if whole.len() > 1 {
            Class::Noun
        } else {
            words.class(word)
        };
        let has_content =
            noun.is_some() || stand_in.is_some_and(|w| words.class(w) != Class::Determiner);
        match class {
            Class::Possessive => owner = noun.take().or(stand_in.take()).or(Some(word)),
            Class::Quote => {}
            _ if noun.is_some() && words.starts_argument(word) => break,
            Class::Noun => noun = Some(last),
            Class::Pronoun if noun.or(stand_in).is_none() => return Some(word),
            Class::Determiner if !has_content => stand_in = Some(word),
            Class::Number | Class::Adjective => stand_in = Some(word),
            // *Those arrested* ends here, and *the arrested men* does not.
            Class::Verb if noun.is_none() && words.before(word) != "those" => stand_in = Some(word),
            Class::Boundary if noun.is_none() && goes_on(words, stand_in, word) => {}
            _ => break,
        }
        word = whole.end;
    }
    let is_relative = range.len() == 1 && words.is(range.start, RELATIVE_PRONOUNS);
    noun.or(stand_in)
        .or(owner)
        .or(is_relative.then_some(range.start))
}

/// Whether the nouns are still to come, as in *only*, *more than 20* or *old and*.
fn goes_on(words: &Words, stand_in: Option<usize>, boundary: usize) -> bool {
    let Some(previous) = stand_in else {
        return true;
    };
    let (previous, next) = (words.class(previous), words.class(boundary + 1));
    match words.at(boundary) {
        "and" | "or" | "but" | "," | "to" => previous == next,
        "than" | "as" => next == Class::Number || words.is(boundary + 1, MONEY),
        _ => false,
    }
}

/// Where the thing starts that `head` only measures: *millions of*, *$20 billion in*.
fn measured(words: &Words, head: usize) -> Option<usize> {
    let is_money = words.is(head, MONEY);
    let is_quantity = match words.class(head) {
        Class::Number | Class::Determiner => !matches!(words.at(head), "that" | "those"),
        _ if words.is(head, MEASURES) => {
            let mut before = (head.saturating_sub(2)..head).map(|word| words.at(word));
            !before.any(|word| word == "the")
        }
        _ => is_money || words.is(head, QUANTITIES),
    };
    let link = (head + 1..).find(|&word| words.class(word) != Class::Number)?;
    let is_share = words.class(head) == Class::Number && words.class(link + 1) == Class::Number;
    let is_linked = words.at(link) == "of" || (words.at(link) == "in" && (is_money || is_share));
    (is_quantity && is_linked).then_some(link + 1)
}

/// `head` with the nouns and names before it. A hyphenated word there counts as an adjective.
fn compound(words: &Words, head: usize, phrase: &Range<usize>) -> Range<usize> {
    let mut compound = words.whole_word(head, phrase);
    if head > phrase.start
        && words.starts(
            head - 1,
            &[&["each", "other"], &["one", "another"], &["no", "one"]],
        )
    {
        compound.start -= 1;
    }
    while words.class(head) == Class::Noun && compound.start > phrase.start {
        let word = compound.start - 1;
        let is_measure = words.is(word, MONEY) || words.is(word, QUANTITIES);
        if words.class(word) != Class::Noun || is_measure {
            break;
        }
        let before = phrase.start..compound.start;
        let whole = words.whole_word(word, &before);
        let is_name = |run: &Range<usize>| *run != whole || !words.is_capital_anyway(whole.start);
        compound.start = match names::run(words, word, &before).filter(is_name) {
            Some(name) => name.start,
            None if whole.len() > 1 => break,
            None => word,
        };
    }
    compound
}
