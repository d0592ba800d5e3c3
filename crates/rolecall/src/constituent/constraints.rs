//! Chooses a verb's arguments together, by beam search from left to right.

use std::ops::Range;

use super::roles::{Class, PARTICLE};
use rolecall_corpus::plain_role;

const BEAM: usize = 12;

// In nats. The corpora break both rules now and then.
const REPEATED_CORE_ROLE: f32 = 6.0;
const REFERENCE_WITHOUT_REFERENT: f32 = 2.0;
const CONTINUATION_WITHOUT_START: f32 = 8.0;

#[derive(Clone, Copy)]
pub(super) struct Choice<'a, T> {
    pub role: &'a str,
    pub probability: f32,
    pub source: T,
}

pub(super) struct Contender<'a, T> {
    pub words: Range<usize>,
    /// The probability that it has no role.
    pub none: f32,
    /// Best first.
    pub choices: Vec<Choice<'a, T>>,
}

#[derive(Clone, Default)]
struct Hypothesis {
    score: f32,
    /// The first word that is still free.
    end: usize,
    picks: Vec<Option<usize>>,
}

/// For each contender, in order of their first words, the choice that it takes. Picks never overlap.
/// Unless `constrained`, each otherwise takes its best.
pub(super) fn best_assignment<T>(
    contenders: &[Contender<T>],
    constrained: bool,
) -> Vec<Option<usize>> {
    let mut beam = vec![Hypothesis::default()];
    for contender in contenders {
        // The hypothesis that each extends, its pick and its score.
        let mut next = Vec::new();
        for (index, hypothesis) in beam.iter().enumerate() {
            next.push((
                index,
                None,
                hypothesis.score + contender.none.max(1e-30).ln(),
            ));
            let taken = |role: &str| {
                let mut earlier = contenders.iter().zip(&hypothesis.picks);
                earlier.any(|(earlier, pick)| {
                    pick.is_some_and(|pick| earlier.choices[pick].role == role)
                })
            };
            for (pick, choice) in contender
                .choices
                .iter()
                .enumerate()
                .filter(|_| hypothesis.end <= contender.words.start)
            {
                let cost = if constrained {
                    penalty(choice.role, taken(plain_role(choice.role)))
                } else {
                    0.0
                };
                next.push((
                    index,
                    Some(pick),
                    hypothesis.score + choice.probability.ln() - cost,
                ));
            }
        }
        next.sort_by(|a, b| b.2.total_cmp(&a.2));
        let floor = next[0].2 - CONTINUATION_WITHOUT_START;
        let extend = |(index, pick, score): (usize, Option<usize>, f32)| {
            let Hypothesis { end, picks, .. } = &beam[index];
            Hypothesis {
                score,
                end: pick.map_or(*end, |_| contender.words.end),
                picks: [picks, &[pick][..]].concat(),
            }
        };
        beam = next
            .into_iter()
            .take(BEAM)
            .filter(|next| next.2 >= floor)
            .map(extend)
            .collect();
    }
    beam.swap_remove(0).picks
}

fn penalty(role: &str, base_is_taken: bool) -> f32 {
    match (role.get(..2), base_is_taken) {
        _ if role == PARTICLE => 0.0,
        (Some("R-"), false) => REFERENCE_WITHOUT_REFERENT,
        (Some("C-"), false) => CONTINUATION_WITHOUT_START,
        (Some("AR"), true) if Class::of(role) == Class::Core => REPEATED_CORE_ROLE,
        _ => 0.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contender(
        words: Range<usize>,
        none: f32,
        choices: &[(&'static str, f32)],
    ) -> Contender<'static, ()> {
        let choices = choices.iter().map(|&(role, probability)| Choice {
            role,
            probability,
            source: (),
        });
        Contender {
            words,
            none,
            choices: choices.collect(),
        }
    }

    #[test]
    fn the_less_certain_of_two_equal_core_roles_gives_way() {
        let contenders = [
            contender(0..1, 0.0, &[("ARG1", 0.6), ("ARG0", 0.4)]),
            contender(2..3, 0.0, &[("ARG1", 0.9), ("ARG2", 0.1)]),
        ];
        assert_eq!(best_assignment(&contenders, false), [Some(0), Some(0)]);
        assert_eq!(best_assignment(&contenders, true), [Some(1), Some(0)]);
    }

    #[test]
    fn picks_do_not_overlap() {
        let contenders = [
            contender(1..4, 0.4, &[("ARGM-LOC", 0.6)]),
            contender(2..4, 0.1, &[("ARG1", 0.9)]),
        ];
        assert_eq!(best_assignment(&contenders, true), [None, Some(0)]);
    }
}
