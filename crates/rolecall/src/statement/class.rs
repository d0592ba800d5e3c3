//! A word's class, for want of its part of speech.

use super::lexicon::{self, ADVERBS, COORDINATORS, DETERMINERS, NUMBERS, PREPOSITIONS};
use super::lexicon::{RELATIVE_PRONOUNS, SUBORDINATORS};
use super::words::Words;
use crate::{Frame, PredicateKind};

/// A word's part in a noun phrase, as far as its spelling and the frames tell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Class {
    Noun,
    Pronoun,
    Determiner,
    Number,
    Adjective,
    Verb,
    /// The *'s* of a possessor.
    Possessive,
    Quote,
    /// A preposition, conjunction or mark, with which no noun phrase goes on.
    Boundary,
}

impl Words<'_> {
    pub fn class(&self, word: usize) -> Class {
        const CLOSED: [&[&str]; 5] = [
            PREPOSITIONS,
            COORDINATORS,
            RELATIVE_PRONOUNS,
            SUBORDINATORS,
            ADVERBS,
        ];
        let lower = self.at(word);
        match lower {
            _ if self.is_verb(word) => Class::Verb,
            "'s" => Class::Possessive,
            "'" if self.before(word).ends_with('s') && self.touches_previous(word) => {
                Class::Possessive
            }
            "\"" | "'" => Class::Quote,
            _ if lower.starts_with(|c: char| c.is_ascii_digit()) => Class::Number,
            _ if self.is_acronym(word) => Class::Noun,
            // *USA Today*
            _ if ADVERBS.contains(&lower)
                && self.is_capital(word)
                && !self.is_capital_anyway(word) =>
            {
                Class::Noun
            }
            _ if DETERMINERS.contains(&lower) => Class::Determiner,
            _ if CLOSED.iter().any(|list| list.contains(&lower)) => Class::Boundary,
            _ if lexicon::subject_case(lower).is_some() => Class::Pronoun,
            _ if NUMBERS.contains(&lower) => Class::Number,
            _ if lower == "%" || lexicon::MONEY.contains(&lower) => Class::Noun,
            _ if !lower.contains(char::is_alphanumeric) => Class::Boundary,
            _ => match self.frame(word).map(Frame::kind) {
                Some(PredicateKind::Noun) => Class::Noun,
                None if !lexicon::is_adjective(lower) => Class::Noun,
                _ => Class::Adjective,
            },
        }
    }

    /// Tells *US*, *WHO* and *IT* from pronouns.
    fn is_acronym(&self, word: usize) -> bool {
        let is_upper = self.is_capital(word) && !self.written(word).contains(char::is_lowercase);
        is_upper && self.at(word).len() > 1 && self.has_lower_case
    }
}
