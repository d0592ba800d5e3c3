//! From an argument to the participants that it names.

use std::ops::Range;

use super::class::Class;
use super::conjuncts::{Conjunct, conjuncts};
use super::key::Core;
use super::lexicon::{AFTER_IDLE_NO, MONEY, NEGATIVES, PREPOSITIONS, RELATIVE_PRONOUNS, ROUGHLY};
use super::naming::Naming;
use super::nesting::{self, Link};
use super::words::Words;
use crate::senses::functions;
use crate::{Argument, Frame, PredicateKind};

#[derive(Clone, Default)]
pub(super) struct Participant {
    pub text: Option<String>,
    pub key: Option<String>,
    /// Whether it is *nobody*, *no nation* or the like.
    pub is_negative: bool,
}

/// An argument with the `C-` pieces that continue it.
pub(super) struct Filler<'a> {
    pub first: &'a Argument,
    pub pieces: Vec<&'a Argument>,
}

impl<'a> Filler<'a> {
    pub fn new(first: &'a Argument) -> Self {
        let pieces = Vec::new();
        Self { first, pieces }
    }

    /// The arguments of `frame` whose role passes `test`, but for relative pronouns.
    pub fn all(frame: &'a Frame, test: impl Fn(&str) -> bool) -> Vec<Self> {
        let mut fillers: Vec<Self> = Vec::new();
        for first in frame.arguments().iter().filter(|it| test(it.role())) {
            match fillers.last_mut() {
                _ if first.role().starts_with("R-") => {}
                Some(filler) if first.role().starts_with("C-") => filler.pieces.push(first),
                _ => fillers.push(Self::new(first)),
            }
        }
        fillers
    }

    /// The surest argument with this function, or else the relative pronoun that has it.
    pub fn of(frame: &'a Frame, function: &str) -> Option<Self> {
        let has_it = |role: &str| functions::function(frame.roleset(), role) == Some(function);
        let fillers = Self::all(frame, has_it).into_iter().rev();
        let surest = fillers.max_by(|a, b| a.first.confidence().total_cmp(&b.first.confidence()));
        surest.or_else(|| {
            frame
                .arguments()
                .iter()
                .find(|it| has_it(it.role()))
                .map(Self::new)
        })
    }

    pub fn text(&self) -> String {
        self.with_pieces(self.first.text())
    }

    fn with_pieces(&self, start: &str) -> String {
        let texts = std::iter::once(start).chain(self.pieces.iter().map(|piece| piece.text()));
        Vec::from_iter(texts).join(" ")
    }

    /// One for each conjunct, and at least one. `link` is that of `frame`.
    pub fn participants(
        &self,
        words: &Words,
        frame: &Frame,
        link: Option<Link>,
        naming: &Naming,
    ) -> Vec<Participant> {
        let mut phrase = without_preposition(words, self.first.tokens());
        let mut head = self.first.head().max(phrase.start);
        if let Some(antecedent) = antecedent(words, &phrase, frame, link) {
            (phrase, head) = antecedent;
        }
        if frame.kind() == PredicateKind::Noun
            && phrase.len() > 1
            && words.class(phrase.end - 1) == Class::Possessive
        {
            phrase.end -= 1;
        }
        let head = head.min(phrase.end - 1);
        // *Make the reform a success* has a clause without a verb.
        let is_verbless = frame.roleset() == "make.02" && self.first.role() == "ARG1";
        let is_clause = is_verbless
            || nesting::is_clause(words, self.first)
            || self
                .pieces
                .iter()
                .any(|piece| continues_as_clause(words, piece));
        let parts = if is_clause {
            Vec::new()
        } else {
            conjuncts(words, phrase.clone(), head)
        };
        if parts.is_empty() {
            let text = Some(self.with_pieces(words.text(phrase)));
            return vec![Participant {
                text,
                ..Participant::default()
            }];
        }
        let participant = |part: &Conjunct| {
            // The subject of *let's go* is no word by itself.
            let is_clitic = words.at(part.words.start) == "'s" && part.words.start > 0;
            let text = words.text(part.words.start - usize::from(is_clitic)..part.words.end);
            let is_last = part.words.end == phrase.end;
            Participant {
                text: Some(if is_last {
                    self.with_pieces(text)
                } else {
                    text.into()
                }),
                key: Some(naming.key(words, &part.core)),
                is_negative: is_negative(words, phrase.start)
                    || is_negative(words, part.words.start),
            }
        };
        parts.iter().map(participant).collect()
    }
}

/// *Prices, he said, would rise* is one clause; *a law was passed that bans it* has a noun phrase.
fn continues_as_clause(words: &Words, piece: &Argument) -> bool {
    let start = piece.tokens().start;
    nesting::is_clause(words, piece)
        && !words.is(start, RELATIVE_PRONOUNS)
        && words.at(start) != "to"
}

/// Whether the noun phrase that starts here denies its event.
pub(super) fn is_negative(words: &Words, start: usize) -> bool {
    let is_idle = words.is(start + 1, AFTER_IDLE_NO)
        || words.is_hyphen(start + 1) && words.at(start + 2) != "one"
        || words.at(start + 1) == "but"
        || words.at(start + 2) == "than";
    words.is(start, NEGATIVES) && !is_idle || words.starts(start, &[&["not", "one"], &["not", "a"]])
}

fn without_preposition(words: &Words, phrase: Range<usize>) -> Range<usize> {
    let (first, next) = (phrase.start, phrase.start + 1);
    let is_quantity = words.class(next) == Class::Number || words.is(next, MONEY);
    let is_infinitive = words.at(first) == "to" && words.is_verb(next);
    let is_limit = words.starts(first, &[&["at", "least"], &["at", "most"]]);
    let is_kept = is_limit
        || is_infinitive
        || (words.is(first, ROUGHLY) && is_quantity)
        || words.is_hyphen(next);
    let is_dropped = phrase.len() > 1 && words.is(first, PREPOSITIONS) && !is_kept;
    first + usize::from(is_dropped)..phrase.end
}

/// The phrase and the head that a relative pronoun stands for, if the model has not marked them.
fn antecedent(
    words: &Words,
    pronoun: &Range<usize>,
    frame: &Frame,
    link: Option<Link>,
) -> Option<(Range<usize>, usize)> {
    if pronoun.len() > 1
        || !words.is(pronoun.start, RELATIVE_PRONOUNS)
        || pronoun.start > frame.token()
    {
        return None;
    }
    let is_gap = |word: usize| words.at(word) == "," || words.is(word, PREPOSITIONS);
    let last = (0..pronoun.start).rev().find(|&word| !is_gap(word))?;
    match link.map(|link| link.argument) {
        _ if words.class(last) == Class::Boundary => None,
        Some(outer) if outer.head() <= last && !nesting::is_clause(words, outer) => {
            let phrase = without_preposition(words, outer.tokens().start..last + 1);
            Some((phrase.clone(), outer.head().max(phrase.start)))
        }
        _ if words.class(last) == Class::Noun => {
            let core = Core::find(words, &(0..last + 1), last)?;
            Some((core.words, last))
        }
        _ => None,
    }
}
