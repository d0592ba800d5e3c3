//! The kinds of error. A missed and an excess argument that are nearly the same are one error.

use std::cmp::Ordering;

use serde::Serialize;

use super::{Argument, Comparison, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MistakeKind {
    /// A gold argument that is neither of the next two.
    Missed,
    /// The right role on words that overlap the right ones.
    WrongBoundary,
    /// The right words with another role.
    WrongRole,
    /// A predicted argument that is neither of the last two.
    Spurious,
}

impl MistakeKind {
    pub const ALL: [Self; 4] = [
        Self::Missed,
        Self::WrongBoundary,
        Self::WrongRole,
        Self::Spurious,
    ];
}

#[derive(Clone, Copy, Debug)]
pub struct Mistake<'a> {
    pub kind: MistakeKind,
    pub gold: Option<&'a Argument<'a>>,
    pub predicted: Option<&'a Argument<'a>>,
}

type Arguments<'a> = Vec<&'a Argument<'a>>;

/// Each argument that is not correct is in exactly one of these.
pub fn mistakes<'a>(comparison: &'a Comparison<'a>) -> Vec<Mistake<'a>> {
    let mut sides = [Outcome::Missed, Outcome::Excess].map(|wanted| -> Arguments {
        let arguments = comparison.arguments.iter();
        let arguments = arguments.filter(|(outcome, _)| *outcome == wanted);
        arguments.map(|(_, argument)| argument).collect()
    });
    for side in &mut sides {
        side.sort_by_key(|argument| &argument.extents);
    }
    let by_words = |a: &Argument, b: &Argument| a.extents.cmp(&b.extents);
    let mut found = pair_off(&mut sides, MistakeKind::WrongRole, by_words);
    for side in &mut sides {
        side.sort_by_key(|argument| argument.role);
    }
    let by_role = |a: &Argument, b: &Argument| a.role.cmp(b.role).then(by_overlap(a, b));
    found.extend(pair_off(&mut sides, MistakeKind::WrongBoundary, by_role));

    let [missed, spurious] = sides;
    found.extend(missed.into_iter().map(|gold| Mistake {
        kind: MistakeKind::Missed,
        gold: Some(gold),
        predicted: None,
    }));
    found.extend(spurious.into_iter().map(|predicted| Mistake {
        kind: MistakeKind::Spurious,
        gold: None,
        predicted: Some(predicted),
    }));
    found
}

/// Equal if they overlap, each taken from its first word to its last.
fn by_overlap(a: &Argument, b: &Argument) -> Ordering {
    let precedes = |a: &Argument, b: &Argument| a.extents[a.extents.len() - 1].1 <= b.extents[0].0;
    precedes(b, a).cmp(&precedes(a, b))
}

/// Takes the pairs that are equal out of two lists that are in that order.
fn pair_off<'a>(
    [gold, predicted]: &mut [Arguments<'a>; 2],
    kind: MistakeKind,
    order: impl Fn(&Argument, &Argument) -> Ordering,
) -> Vec<Mistake<'a>> {
    let (mut pairs, mut rest) = (Vec::new(), std::mem::take(predicted).into_iter().peekable());
    gold.retain(|&gold| {
        while let Some(earlier) = rest.next_if(|next| order(next, gold).is_lt()) {
            predicted.push(earlier);
        }
        let partner = rest.next_if(|next| order(next, gold).is_eq());
        pairs.extend(partner.map(|partner| Mistake {
            kind,
            gold: Some(gold),
            predicted: Some(partner),
        }));
        partner.is_none()
    });
    predicted.extend(rest);
    pairs
}

#[cfg(test)]
mod tests {
    use super::super::matching::judge;
    use super::*;
    use crate::Span;

    #[test]
    fn near_misses_are_paired_and_the_rest_stand_alone() {
        let spans = |spans: &[(&str, usize, usize)]| {
            Vec::from_iter(spans.iter().map(|&(role, a, b)| Span::new(role, a, b)))
        };
        #[rustfmt::skip]
        let (gold, predicted) = (
            spans(&[("ARG0", 0, 2), ("ARG1", 3, 6), ("ARG2", 6, 8), ("TMP", 8, 9), ("TMP", 12, 14)]),
            spans(&[("ARG0", 0, 2), ("ARG1", 3, 5), ("LOC", 6, 8), ("TMP", 9, 10), ("TMP", 13, 14)]),
        );
        let comparison = Comparison {
            predicate: 2,
            gold: None,
            predicted: None,
            predicted_index: None,
            arguments: judge(&gold, &predicted),
        };
        let start = |side: Option<&Argument>| side.map(|argument| argument.extents[0].0);
        let found = mistakes(&comparison).into_iter();
        let found = Vec::from_iter(found.map(|m| (m.kind, start(m.gold), start(m.predicted))));
        let expected = [
            (MistakeKind::WrongRole, Some(6), Some(6)),
            (MistakeKind::WrongBoundary, Some(3), Some(3)),
            (MistakeKind::WrongBoundary, Some(12), Some(13)),
            (MistakeKind::Missed, Some(8), None),
            (MistakeKind::Spurious, None, Some(9)),
        ];
        assert_eq!(found, expected);
    }
}
