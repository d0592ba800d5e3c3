//! The rolesets that a word may have, and the features by which they are scored.

mod builder;
pub(crate) mod functions;
mod inflection;
mod irregular;
pub(crate) mod kinds;
mod spelling;
pub(crate) mod valency;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::PredicateKind;
use crate::text::normalize_word;
pub(crate) use builder::SensesBuilder;
use inflection::{EditScripts, base_forms, lacks_doubling};
use kinds::RoleKinds;
use spelling::{Spelling, misleads, spellings};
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

/// Why a word, a hyphen and another word may be one verb.
pub(crate) enum Compound {
    /// The frame files have it: *fine-tuned*.
    Listed,
    /// Only its last part inflects: *fact-checked*.
    Inflected,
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
    /// Rolesets that a gold frame has and the frame files lack. Formats 1 and 2 have none.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    attested: BTreeSet<usize>,
    /// Empty unless a recipe asked for them.
    #[serde(default, skip_serializing_if = "RoleKinds::is_empty")]
    pub role_kinds: RoleKinds,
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
        let mut aliases = self.aliases.values().flatten();
        aliases.all(|alias| alias.0 < self.rolesets.len() && alias.1 < 8)
            && self.role_kinds.is_consistent()
    }

    /// The rolesets of the first spelling that PropBank knows, or else of the first that has any.
    pub fn candidates(&self, words: &[impl AsRef<str>], predicate: usize) -> Vec<Candidate> {
        let mut guessed = Vec::new();
        for spelling in spellings(words, predicate) {
            let mut found = self.evoked_by(&spelling, words, predicate);
            if found.iter().any(|it| !self.is_guess(it.roleset)) {
                found.retain(|it| !self.is_guess(it.roleset));
                return found;
            }
            if guessed.is_empty() {
                guessed = found;
            }
        }
        guessed
    }

    /// What the three words from `first` on are, if they may be one verb.
    pub fn compound(&self, words: &[impl AsRef<str>], first: usize) -> Option<Compound> {
        let [start, hyphen, end, ..] = &words[first..] else {
            return None;
        };
        if !matches!(hyphen.as_ref(), "-" | "\u{2010}" | "\u{2011}") {
            return None;
        }
        let is_listed = |spelling: &Spelling| {
            let mut found = self.evoked_by(spelling, words, first + 2).into_iter();
            found.any(|it| !self.is_guess(it.roleset))
        };
        let spellings = spellings(words, first + 2);
        let mut joined = spellings.iter().filter(|it| !it.prefix.is_empty());
        if joined.any(is_listed) {
            return Some(Compound::Listed);
        }
        // A hyphen may also be a dash between two verbs.
        let inflects = |word: &str| {
            let form = form_of(word);
            form.ends_with("ed") || form.ends_with("ing") || irregular::base(&form).is_some()
        };
        (inflects(end.as_ref()) && !inflects(start.as_ref())).then_some(Compound::Inflected)
    }

    /// Whether a roleset came from a teacher's guess, as `risen.01` did: no frame file or gold
    /// frame has it, nor another roleset for its lemma.
    fn is_guess(&self, roleset: usize) -> bool {
        let is_known = |index| self.valencies.defines(index) || self.attested.contains(&index);
        let lemma_is_known = |lemma| {
            let mut aliases = self.aliases.get(lemma).into_iter().flatten();
            aliases.any(|alias| is_known(alias.0))
        };
        !self.valencies.is_empty()
            && !is_known(roleset)
            && (self.rolesets[roleset].strip_suffix(".01")).is_some_and(|it| !lemma_is_known(it))
    }

    /// Whether PropBank knows `base` as a verb without a particle.
    fn is_plain_verb(&self, base: &str) -> bool {
        let mut aliases = self.aliases.get(base).into_iter().flatten();
        aliases.any(|Alias(roleset, kinds, particles)| {
            let is_verb = kinds & kind_bit(PredicateKind::Verb) != 0;
            is_verb && particles.is_empty() && !self.is_guess(*roleset)
        })
    }

    fn evoked_by(
        &self,
        Spelling { prefix, form }: &Spelling,
        words: &[impl AsRef<str>],
        predicate: usize,
    ) -> Vec<Candidate> {
        let learned = self.irregular.get(form).into_iter().flatten().cloned();
        // Without a verb in -e to explain it, a missing letter is a slip: *stoped*.
        let regular = base_forms(form).into_iter().filter(|base| {
            !(lacks_doubling(form, base) && self.is_plain_verb(&format!("{prefix}{base}e")))
        });
        let bases = std::iter::once((form.clone(), 0))
            .chain(learned.map(|base| (base, 1)))
            .chain(regular.map(|base| (base, 2)))
            .chain(irregular::base(form).map(|base| (base, 1)));
        let mut candidates: Vec<Candidate> = Vec::new();
        for (base, match_kind) in bases {
            let aliases = self.aliases.get(&format!("{prefix}{base}"));
            for &Alias(roleset, kinds, ref particles) in aliases.into_iter().flatten() {
                let Some(distance) = particle_distance(particles, words, predicate) else {
                    continue;
                };
                let name = &self.rolesets[roleset];
                let is_listed = candidates.iter().any(|known| known.roleset == roleset);
                if is_listed || misleads(prefix, &base, name) {
                    continue;
                }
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
        let (form, kind) = (form_of(word), kind_bit(kind));
        let base = (irregular::base(&form).filter(|_| kind == kind_bit(PredicateKind::Verb)))
            .unwrap_or_else(|| self.edits.apply(&form, kind));
        let base = base.split_whitespace().collect::<Vec<_>>().join("_");
        format!("{}.01", if base.is_empty() { "_" } else { &base })
    }
}
