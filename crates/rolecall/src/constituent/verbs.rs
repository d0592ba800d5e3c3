//! Which words are predicates, and their rolesets.

use super::classifier::Classifier;
use super::features::{Attribute, Predicate, Values, describe_roleset, describe_verb};
use super::lexicon::Lexicon;
use super::normalize::Clause;
use super::syntax::Syntax;
use crate::PredicateKind;

pub(super) const YES: &str = "yes";
pub(super) const NO: &str = "no";

pub(super) struct Verbs {
    pub lexicon: Lexicon,
    /// Whether a verb is a predicate, as *including* seldom is.
    pub finder: Classifier,
    /// Whether a roleset is the right one.
    pub senses: Classifier,
}

/// A word with its roleset.
pub(super) struct Sense {
    pub clause: Clause,
    pub values: Values,
    pub roleset: String,
}

pub(super) fn is_verb_tag(tag: &str) -> bool {
    tag.starts_with("VB")
}

/// Each roleset that the lexicon allows, with the attributes by which it is judged.
pub(super) fn sense_options<'a>(
    lexicon: &'a Lexicon,
    syntax: &Syntax,
    word: usize,
    verb: &Values,
) -> Vec<(&'a str, Values)> {
    let candidates = lexicon.senses.candidates(&syntax.words, word).into_iter();
    candidates
        .map(|candidate| {
            let (roleset, mut values) = (lexicon.senses.roleset(candidate.roleset), verb.clone());
            describe_roleset(roleset, &lexicon.profile(roleset), &mut values);
            let fit = candidate.rows[..4]
                .iter()
                .map(|&row| char::from(b'a' + row as u8));
            values.set(Attribute::Fit, &String::from_iter(fit));
            (roleset, values)
        })
        .collect()
}

impl Verbs {
    pub fn sense(&self, syntax: &Syntax, word: usize, keep_texts: bool) -> Sense {
        let clause = Clause::new(syntax, word);
        let values = describe_verb(syntax, &clause, keep_texts);
        let options = sense_options(&self.lexicon, syntax, word, &values);
        let judge = |values| {
            if options.len() > 1 {
                self.senses.probability(values, YES)
            } else {
                1.0
            }
        };
        let judged = options
            .iter()
            .rev()
            .map(|(roleset, values)| (roleset, judge(values)));
        let roleset = match judged.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((roleset, _)) => (*roleset).to_owned(),
            None => self
                .lexicon
                .senses
                .guess(&syntax.words[word], PredicateKind::of("", syntax.tag(word))),
        };
        Sense {
            clause,
            values,
            roleset,
        }
    }

    /// The probability that a verb is a predicate. Only a corpus that marks them all teaches otherwise.
    pub fn confidence(&self, verb: &Values) -> f32 {
        1.0 - self.finder.probability(verb, NO)
    }

    pub fn predicate<'a>(&'a self, syntax: &'a Syntax<'a>, sense: &'a Sense) -> Predicate<'a> {
        Predicate::new(
            syntax,
            &sense.clause,
            &sense.roleset,
            self.lexicon.profile(&sense.roleset),
            sense.values.clone(),
        )
    }
}
