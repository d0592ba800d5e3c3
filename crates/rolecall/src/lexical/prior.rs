//! A predicate's likely rolesets, and what they say of its roles.

use super::architecture::Rows;
use super::heads::Heads;
use crate::senses::kinds::KindShares;
use crate::senses::valency::Penalties;
use crate::vector::{argmax, softmax};

#[derive(Default)]
pub(super) struct RolePrior {
    /// Each candidate roleset's index, and its probability.
    pub senses: Vec<(usize, f32)>,
    /// The likeliest roleset's index.
    pub best: Option<usize>,
    penalties: Penalties,
    kinds: KindShares,
}

impl RolePrior {
    /// The word at `last` decides the candidates; it is `predicate`, but for a hyphenated verb.
    pub fn new(heads: &Heads, rows: Rows, words: &[&str], predicate: usize, last: usize) -> Self {
        let known = &heads.labels.senses;
        let candidates = known.candidates(words, last);
        let mut chances = heads.sense_logits(rows.get(predicate, heads.layout.sense), &candidates);
        let best = candidates.get(argmax(&chances)).map(|it| it.roleset);
        softmax(&mut chances);
        let likely = candidates.iter().map(|it| it.roleset).zip(chances);
        Self {
            best,
            penalties: known.valencies.penalties(likely.clone()),
            kinds: known.role_kinds.shares(likely.clone()),
            senses: likely.collect(),
        }
    }

    /// Turns each span's logits into the probabilities of its roles, and zeros for the kinds.
    pub fn normalise(&self, heads: &Heads, logits: &mut [f32]) {
        let roles = &heads.labels.roles;
        for logits in logits.chunks_exact_mut(heads.role_logits()) {
            self.kinds.add_to_roles(roles, logits);
            let (logits, of_kinds) = logits.split_at_mut(roles.len());
            for (logit, role) in logits.iter_mut().zip(roles) {
                *logit += self.penalties.of(role);
            }
            softmax(logits);
            of_kinds.fill(0.0);
        }
    }
}
