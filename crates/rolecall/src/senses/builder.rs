//! Building the table of senses from frame files and corpora.

use std::collections::{BTreeSet, HashMap};

use super::inflection::base_forms;
use super::{Alias, Senses, form_of, kind_bit, lemma};
use crate::PredicateKind;

/// Adds to a table. Known rolesets keep their rows, so that a trained model can go on learning.
pub(crate) struct SensesBuilder {
    senses: Senses,
    indices: HashMap<String, usize>,
    /// Form, kind bit and base form of each predicate seen.
    inflections: BTreeSet<(String, u8, String)>,
}

impl SensesBuilder {
    pub fn new(senses: Senses) -> Self {
        let indices = senses.rolesets.iter().cloned().zip(0..).collect();
        Self {
            senses,
            indices,
            inflections: BTreeSet::new(),
        }
    }

    /// `alias` may be several words, joined by `_` or spaces.
    pub fn add_alias(&mut self, roleset: &str, alias: &str, kind: Option<PredicateKind>) {
        let mut words = alias
            .split(['_', ' '])
            .filter(|word| !word.is_empty())
            .map(form_of);
        if let Some(main) = words.next() {
            self.insert(roleset, main, words.collect(), kind);
        }
    }

    fn insert(
        &mut self,
        roleset: &str,
        main: String,
        particles: Vec<String>,
        kind: Option<PredicateKind>,
    ) {
        let rolesets = &mut self.senses.rolesets;
        let index = *self.indices.entry(roleset.to_owned()).or_insert_with(|| {
            rolesets.push(roleset.to_owned());
            rolesets.len() - 1
        });
        let kinds = kind.map_or(0, kind_bit);
        let aliases = self.senses.aliases.entry(main).or_default();
        match aliases
            .iter_mut()
            .find(|alias| alias.0 == index && alias.2 == particles)
        {
            Some(alias) => alias.1 |= kinds,
            None => aliases.push(Alias(index, kinds, particles)),
        }
    }

    /// Makes `roleset` a candidate for this predicate, in the most general way that does.
    pub fn add_example(
        &mut self,
        words: &[String],
        predicate: usize,
        roleset: &str,
        kind: Option<PredicateKind>,
    ) {
        let form = form_of(&words[predicate]);
        let base = form_of(lemma(roleset).split('_').next().unwrap_or_default());
        if let Some(kind) = kind {
            self.inflections
                .insert((form.clone(), kind_bit(kind), base.clone()));
        }
        let covers = |senses: &Senses| {
            senses
                .candidates(words, predicate)
                .iter()
                .any(|found| senses.roleset(found.roleset) == roleset)
        };
        if !self.indices.contains_key(roleset) {
            self.add_alias(roleset, lemma(roleset), None);
        }
        if let Some(&index) = self.indices.get(roleset)
            && !self.senses.valencies.defines(index)
        {
            self.senses.attested.insert(index);
        }
        if covers(&self.senses) {
            return;
        }
        let is_verb = kind.is_none_or(|kind| kind_bit(kind) == 1);
        if is_verb && form != base && !base_forms(&form).contains(&base) {
            let bases = self.senses.irregular.entry(form.clone()).or_default();
            if !bases.contains(&base) {
                bases.push(base);
            }
        }
        if !covers(&self.senses) {
            self.insert(roleset, form, Vec::new(), kind);
        }
    }

    /// Records the roles that a frame file lists for a roleset that has an alias.
    pub fn define_roles<'a>(&mut self, roleset: &str, roles: impl Iterator<Item = &'a str>) {
        if let Some(&index) = self.indices.get(roleset) {
            self.senses.valencies.define(index, roles);
        }
    }

    /// Records a kind of one of the roles that a frame file lists.
    pub fn define_kind(&mut self, roleset: &str, role: &str, kind: &str) {
        if let Some(&index) = self.indices.get(roleset) {
            self.senses.role_kinds.define(index, role, kind);
        }
    }

    /// Records the roles that a training frame gives a known roleset.
    pub fn widen_roles<'a>(&mut self, roleset: &str, roles: impl Iterator<Item = &'a str>) {
        if let Some(&index) = self.indices.get(roleset) {
            self.senses.valencies.widen(index, roles);
        }
    }

    pub fn finish(mut self) -> Senses {
        self.senses.edits.learn(&self.inflections);
        self.senses
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn senses() -> Senses {
        let mut builder = SensesBuilder::new(Senses::default());
        for (roleset, alias) in [
            ("take.01", "take"),
            ("take.02", "take"),
            ("take_off.03", "take_off"),
        ] {
            builder.add_alias(roleset, alias, Some(PredicateKind::Verb));
        }
        for (word, roleset) in [
            ("took", "take.01"),
            ("walked", "walk.01"),
            ("talked", "talk.01"),
            ("Sight", "see.01"),
        ] {
            let kind = if word == "Sight" {
                PredicateKind::Noun
            } else {
                PredicateKind::Verb
            };
            builder.add_example(&[word.to_owned()], 0, roleset, Some(kind));
        }
        builder.finish()
    }

    fn names(words: &[&str]) -> Vec<String> {
        let senses = senses();
        senses
            .candidates(words, 0)
            .iter()
            .map(|found| senses.roleset(found.roleset).to_owned())
            .collect()
    }

    #[test]
    fn every_form_reaches_every_sense() {
        assert_eq!(names(&["Took"]), ["take.01", "take.02"]);
        assert_eq!(names(&["taking"]), ["take.01", "take.02"]);
        assert_eq!(names(&["walks"]), ["walk.01"]);
        assert_eq!(names(&["sights"]), ["see.01"]);
    }

    /// The last word's rolesets, in a table whose `guesses` no frame file defines.
    fn of_last(defined: &[(&str, &str)], guesses: &[&str], words: &[&str]) -> Vec<String> {
        let mut builder = SensesBuilder::new(Senses::default());
        for (roleset, alias) in defined {
            builder.add_alias(roleset, alias, Some(PredicateKind::Verb));
            builder.define_roles(roleset, ["ARG0"].into_iter());
        }
        for roleset in guesses {
            builder.add_alias(roleset, lemma(roleset), None);
        }
        let senses = builder.finish();
        let found = senses.candidates(words, words.len() - 1).into_iter();
        found.map(|it| senses.roleset(it.roleset).into()).collect()
    }

    #[test]
    fn a_lemma_that_propbank_knows_beats_a_guessed_one() {
        let defined = [("rise.01", "rise"), ("analyze.01", "analyze")];
        let guesses = ["risen.01", "analyse.01", "zonk.01"];
        assert_eq!(of_last(&defined, &guesses, &["risen"]), ["rise.01"]);
        assert_eq!(of_last(&defined, &guesses, &["analysed"]), ["analyze.01"]);
        assert_eq!(of_last(&defined, &guesses, &["zonked"]), ["zonk.01"]);
    }

    #[test]
    fn a_compound_is_found_however_it_is_cut() {
        let defined = [
            ("tune.01", "tune"),
            ("finetune.01", "fine-tune"),
            ("rewrite.01", "rewrite"),
        ];
        let names = |words: &[&str]| of_last(&defined, &[], words);
        assert_eq!(names(&["Fine", "-", "tuned"]), ["finetune.01"]);
        assert_eq!(names(&["fine-tuning"]), ["finetune.01"]);
        assert_eq!(names(&["hand", "-", "tuned"]), ["tune.01"]);
        assert_eq!(names(&["re-wrote"]), ["rewrite.01"]);
    }

    #[test]
    fn a_phrasal_sense_needs_its_particle() {
        assert_eq!(
            names(&["took", "it", "off"]),
            ["take.01", "take.02", "take_off.03"]
        );
    }

    #[test]
    fn an_unseen_word_follows_the_edit_of_its_ending() {
        assert_eq!(senses().guess("Zonked", PredicateKind::Verb), "zonk.01");
        assert_eq!(senses().guess("outswam", PredicateKind::Verb), "outswim.01");
        assert_eq!(senses().guess("\u{200c}", PredicateKind::Noun), "_.01");
    }
}
