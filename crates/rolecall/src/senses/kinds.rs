//! What kind of role each number of a roleset is: its function tag, and its VerbNet roles.
//!
//! The role scorer has a logit for each kind, which it adds to every numbered role of that kind.
//! So it learns an instrument once, and reads from the roleset whether that is `ARG2` or `ARG3`.

use serde::{Deserialize, Serialize};

use super::valency::{NUMBERS, number};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RoleKinds {
    names: Vec<String>,
    /// By the roleset's index: pairs of a role's number and an index into `names`.
    of_rolesets: Vec<Vec<(usize, usize)>>,
}

impl RoleKinds {
    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn is_consistent(&self) -> bool {
        let mut pairs = self.of_rolesets.iter().flatten();
        pairs.all(|&(number, kind)| number < NUMBERS && kind < self.len())
    }

    /// Known kinds keep their index, and so their weights.
    pub fn define(&mut self, roleset: usize, role: &str, name: &str) {
        let Some(number) = number(role).filter(|_| !name.is_empty()) else {
            return;
        };
        let kind = self.names.iter().position(|known| known == name);
        let kind = kind.unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        });
        if self.of_rolesets.len() <= roleset {
            self.of_rolesets.resize(roleset + 1, Vec::new());
        }
        if !self.of_rolesets[roleset].contains(&(number, kind)) {
            self.of_rolesets[roleset].push((number, kind));
        }
    }

    /// For a predicate that has each of these rolesets with this probability.
    pub fn shares(&self, senses: impl Iterator<Item = (usize, f32)>) -> KindShares {
        let mut shares = Vec::new();
        for (roleset, probability) in senses {
            let pairs = self.of_rolesets.get(roleset).into_iter().flatten();
            shares.extend(pairs.map(|&(number, kind)| (number, kind, probability)));
        }
        KindShares(shares)
    }
}

/// A role's number, a kind, and the probability that the role is of that kind.
#[derive(Clone, Debug, Default)]
pub(crate) struct KindShares(Vec<(usize, usize, f32)>);

impl KindShares {
    /// logit(r) += Σ_s P(s) Σ_{k ∈ kinds(s, r)} logit(k). The kinds' logits follow the roles'.
    pub fn add_to_roles(&self, roles: &[String], logits: &mut [f32]) {
        let (of_roles, of_kinds) = logits.split_at_mut(roles.len());
        let mut sums = [0.0; NUMBERS];
        for &(number, kind, share) in &self.0 {
            sums[number] += share * of_kinds[kind];
        }
        for (logit, role) in of_roles.iter_mut().zip(roles) {
            *logit += number(role).map_or(0.0, |at| sums[at]);
        }
    }

    /// Turns the kinds' logits into their gradients, given those of the roles.
    pub fn backward(&self, roles: &[String], gradients: &mut [f32]) {
        let (of_roles, of_kinds) = gradients.split_at_mut(roles.len());
        let mut sums = [0.0; NUMBERS];
        for (gradient, role) in of_roles.iter().zip(roles) {
            if let Some(at) = number(role) {
                sums[at] += gradient;
            }
        }
        of_kinds.fill(0.0);
        for &(number, kind, share) in &self.0 {
            of_kinds[kind] += share * sums[number];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_raises_whichever_number_the_roleset_gives_it() {
        let mut kinds = RoleKinds::default();
        kinds.define(0, "ARG2", "instrument");
        kinds.define(1, "ARG3", "instrument");
        kinds.define(1, "ARGM-LOC", "LOC");
        let roles = ["O", "ARG2", "R-ARG2", "ARG3"].map(String::from);
        let raised = |senses: &[(usize, f32)]| {
            let mut logits = [0.0, 0.0, 0.0, 0.0, 4.0];
            let shares = kinds.shares(senses.iter().copied());
            shares.add_to_roles(&roles, &mut logits);
            logits[..4].to_vec()
        };
        assert_eq!(kinds.len(), 1);
        assert_eq!(raised(&[(0, 1.0)]), [0.0, 4.0, 4.0, 0.0]);
        assert_eq!(raised(&[(0, 0.25), (1, 0.75)]), [0.0, 1.0, 1.0, 3.0]);
        assert_eq!(raised(&[(7, 1.0)]), [0.0; 4]);
    }
}
