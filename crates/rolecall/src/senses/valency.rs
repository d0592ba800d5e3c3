//! The numbered roles that each roleset has, which steer the choice of roles.

use serde::{Deserialize, Serialize};

/// `ARG0` to `ARG7`: a bit each.
pub(super) const NUMBERS: usize = 8;
/// The factor on the odds of a role that its roleset lacks. Corpora have a few, so it is not zero.
const UNLISTED: f32 = 0.02;

/// The digit of `ARG2` or `A2`, also after `R-` or `C-`.
pub(super) fn number(role: &str) -> Option<usize> {
    match role.as_bytes() {
        [.., b'A', b'R', b'G', digit @ b'0'..=b'7'] | [.., b'A', digit @ b'0'..=b'7'] => {
            Some(usize::from(digit - b'0'))
        }
        _ => None,
    }
}

fn bits<'a>(roles: impl Iterator<Item = &'a str>) -> u8 {
    roles.filter_map(number).fold(0, |bits, at| bits | 1 << at)
}

/// By the roleset's index. One that no frame file describes may have any role.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Valencies(Vec<Option<u8>>);

impl Valencies {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn defines(&self, roleset: usize) -> bool {
        matches!(self.0.get(roleset), Some(Some(_)))
    }

    /// Takes the roles that a frame file lists.
    pub fn define<'a>(&mut self, roleset: usize, roles: impl Iterator<Item = &'a str>) {
        if self.0.len() <= roleset {
            self.0.resize(roleset + 1, None);
        }
        *self.0[roleset].get_or_insert(0) |= bits(roles);
    }

    /// Takes the roles of a training frame, which outrank the frame file.
    pub fn widen<'a>(&mut self, roleset: usize, roles: impl Iterator<Item = &'a str>) {
        if let Some(Some(known)) = self.0.get_mut(roleset) {
            *known |= bits(roles);
        }
    }

    /// For a predicate that has each of these rolesets with this probability.
    pub fn penalties(&self, senses: impl Iterator<Item = (usize, f32)>) -> Penalties {
        let mut lacking = [0.0f32; NUMBERS];
        for (roleset, probability) in senses {
            let listed = self.0.get(roleset).copied().flatten().unwrap_or(u8::MAX);
            for (at, lacking) in lacking.iter_mut().enumerate() {
                if listed & 1 << at == 0 {
                    *lacking += probability;
                }
            }
        }
        Penalties(lacking.map(|lacking| (1.0 - lacking.min(1.0) * (1.0 - UNLISTED)).ln()))
    }
}

/// What is added to the logit of each numbered role: ln Σ_s P(s)·(1 if s has it, else `UNLISTED`).
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Penalties([f32; NUMBERS]);

impl Penalties {
    pub fn of(&self, role: &str) -> f32 {
        number(role).map_or(0.0, |at| self.0[at])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn odds(table: &Valencies, senses: &[(usize, f32)], role: &str) -> f32 {
        let penalties = table.penalties(senses.iter().copied());
        (penalties.of(role).exp() * 100.0).round() / 100.0
    }

    #[test]
    fn a_role_is_as_unlikely_as_the_senses_that_lack_it_are_likely() {
        let mut table = Valencies::default();
        table.define(1, ["ARG0", "ARG1", "ARGM-LOC"].into_iter());
        table.define(2, ["ARG1", "ARG2"].into_iter());
        for role in ["ARG2", "R-ARG2", "C-A2"] {
            assert_eq!(odds(&table, &[(1, 1.0)], role), UNLISTED);
        }
        for role in ["ARG0", "ARGM-TMP", "ARGA", "O"] {
            assert_eq!(odds(&table, &[(1, 1.0)], role), 1.0);
        }
        assert_eq!(odds(&table, &[(1, 0.5), (2, 0.5)], "ARG2"), 0.51);
    }

    #[test]
    fn training_frames_add_roles_but_never_restrict_them() {
        let mut table = Valencies::default();
        table.define(1, ["ARG0"].into_iter());
        for roleset in [0, 1, 9] {
            table.widen(roleset, ["ARG3"].into_iter());
            assert_eq!(odds(&table, &[(roleset, 1.0)], "ARG3"), 1.0);
            assert_eq!(odds(&table, &[(roleset, 1.0)], "ARG0"), 1.0);
        }
        assert_eq!(odds(&table, &[(1, 1.0)], "ARG1"), UNLISTED);
    }
}
