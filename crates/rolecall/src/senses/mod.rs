//! The rolesets that a word may have, and the features by which they are scored.

pub(crate) mod functions;
mod inflection;
pub(crate) mod valency;

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use crate::PredicateKind;
use crate::text::normalize_word;
use inflection::{EditScripts, base_forms};
use valency::Valencies;

// Rows of the sense vectors that all rolesets share; each roleset's own row follows them.
const KIND_ROWS: usize = 0;
const MATCH_ROWS: usize = 8;
const PARTICLE_ROWS: usize = 11;
const NUMBER_ROWS: usize = 16;
const SHARED_ROWS: usize = 20;

/// One way of saying a roleset: its index, the kinds that it can be as bits, and the words
/// that must go with the main one, as `off` does in *call off*.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Alias(usize, u8, Vec<String>);

/// A roleset, scored by the sum of these rows of the sense vectors.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub roleset: usize,
    pub rows: [usize; 5],
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Senses {
    rolesets: Vec<String>,
    /// By main word.
    aliases: BTreeMap<String, Vec<Alias>>,
    /// Base forms that no rule finds, such as *take* for *took*.
    irregular: BTreeMap<String, Vec<String>>,
    edits: EditScripts,
    /// Format 1 has none.
    #[serde(default)]
    pub valencies: Valencies,
}

/// The roleset without its number.
pub(crate) fn lemma(roleset: &str) -> &str {
    roleset.rsplit_once('.').map_or(roleset, |(stem, _)| stem)
}

fn form_of(word: &str) -> String {
    normalize_word(word).to_lowercase()
}

fn kind_bit(kind: PredicateKind) -> u8 {
    match kind {
        PredicateKind::Noun => 2,
        PredicateKind::Adjective => 4,
        _ => 1,
    }
}

/// 0 without particles, then 1 to 4 as they lie further off; `None` when one is absent.
fn particle_distance(
    particles: &[String],
    words: &[impl AsRef<str>],
    predicate: usize,
) -> Option<usize> {
    let distance = |particle: &String| {
        let is_particle = |word: &_| particle.eq_ignore_ascii_case(AsRef::as_ref(word));
        match words[predicate + 1..].iter().position(is_particle) {
            Some(0) => Some(1),
            Some(1..=3) => Some(2),
            Some(_) => Some(3),
            None => words[..predicate].iter().any(is_particle).then_some(4),
        }
    };
    particles.iter().try_fold(0, |furthest, particle| {
        Some(distance(particle)?.max(furthest))
    })
}

impl Senses {
    pub fn roleset(&self, index: usize) -> &str {
        &self.rolesets[index]
    }

    pub fn vector_rows(&self) -> usize {
        SHARED_ROWS + self.rolesets.len()
    }

    /// Whether a table read from a file can be indexed safely.
    pub fn is_consistent(&self) -> bool {
        self.aliases
            .values()
            .flatten()
            .all(|alias| alias.0 < self.rolesets.len() && alias.1 < 8)
    }

    pub fn candidates(&self, words: &[impl AsRef<str>], predicate: usize) -> Vec<Candidate> {
        let form = form_of(words[predicate].as_ref());
        let regular = base_forms(&form);
        let keys = std::iter::once((&form, 0))
            .chain(
                self.irregular
                    .get(&form)
                    .into_iter()
                    .flatten()
                    .map(|base| (base, 1)),
            )
            .chain(regular.iter().map(|base| (base, 2)));
        let mut candidates: Vec<Candidate> = Vec::new();
        for (key, match_kind) in keys {
            for &Alias(roleset, kinds, ref particles) in self.aliases.get(key).into_iter().flatten()
            {
                let Some(distance) = particle_distance(particles, words, predicate) else {
                    continue;
                };
                if candidates.iter().any(|known| known.roleset == roleset) {
                    continue;
                }
                let name = &self.rolesets[roleset];
                let number = [".01", ".02", ".LV"]
                    .iter()
                    .position(|end| name.ends_with(end))
                    .unwrap_or(3);
                let rows = [
                    KIND_ROWS + usize::from(kinds),
                    MATCH_ROWS + match_kind,
                    PARTICLE_ROWS + distance,
                    NUMBER_ROWS + number,
                    SHARED_ROWS + roleset,
                ];
                candidates.push(Candidate { roleset, rows });
            }
        }
        candidates
    }

    /// The roleset of a word that has no candidate.
    pub fn guess(&self, word: &str, kind: PredicateKind) -> String {
        let base = self.edits.apply(&form_of(word), kind_bit(kind));
        let base = base.split_whitespace().collect::<Vec<_>>().join("_");
        format!("{}.01", if base.is_empty() { "_" } else { &base })
    }
}

/// Adds to a table. Known rolesets keep their rows, so that a trained model can go on learning.
pub(crate) struct SensesBuilder {
    senses: Senses,
    indices: HashMap<String, usize>,
    /// Form, kind bit and base form of each predicate seen.
    inflections: Vec<(String, u8, String)>,
}

impl SensesBuilder {
    pub fn new(senses: Senses) -> Self {
        let indices = senses.rolesets.iter().cloned().zip(0..).collect();
        Self {
            senses,
            indices,
            inflections: Vec::new(),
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
                .push((form.clone(), kind_bit(kind), base.clone()));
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

    /// Records the roles that a training frame gives a known roleset.
    pub fn widen_roles<'a>(&mut self, roleset: &str, roles: impl Iterator<Item = &'a str>) {
        if let Some(&index) = self.indices.get(roleset) {
            self.senses.valencies.widen(index, roles);
        }
    }

    pub fn finish(mut self) -> Senses {
        self.senses.edits.learn(self.inflections);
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
        assert_eq!(senses().guess("\u{200c}", PredicateKind::Noun), "_.01");
    }
}
