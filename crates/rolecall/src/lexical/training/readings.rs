//! A teacher's doubts about one predicate, as a few whole frames with their shares.
//!
//! Linked spans tile the sentence, so their marginals are a flow from left to right. Draws that
//! split at each word as that flow does hold each span and role as often as the teacher expects it.

use fastrand::Rng;
use rolecall_corpus::{Frame, Span};

/// Shares come in steps of one in this many.
const DRAWS: usize = 16;

/// Words `start..end` with a role, or with none, and the probability of both.
pub(super) struct Piece<'a> {
    pub start: usize,
    pub end: usize,
    pub role: Option<&'a str>,
    pub probability: f32,
}

/// Frames whose shares add up to 1. `senses` has rolesets with their probabilities, or is empty.
pub(super) fn readings(
    predicate: usize,
    words: usize,
    senses: &[(&str, f32)],
    pieces: &[Piece],
    random: &mut Rng,
) -> Vec<(Frame, f32)> {
    let senses = match senses {
        [] => &[("", 1.0)],
        known => known,
    };
    let bare = |roleset| Frame::new(predicate, "", roleset, [].into_iter(), [].into_iter());
    // A frame so far, the next word, and the draws that have come this way.
    let mut open: Vec<_> = share_out(DRAWS, senses.iter().copied(), random)
        .map(|(roleset, draws)| (bare(roleset), 0, draws))
        .collect();
    let mut finished = Vec::new();
    while let Some((frame, word, draws)) = open.pop() {
        let next = pieces.iter().filter(|piece| piece.start == word);
        if word == words {
            finished.push((frame, draws as f32 / DRAWS as f32));
        } else if next.clone().next().is_none() {
            // The predicate, or a word whose pieces were all too unlikely to be listed.
            open.push((frame, word + 1, draws));
        } else {
            let weighted = next.map(|piece| (piece, piece.probability));
            for (piece, draws) in share_out(draws, weighted, random) {
                let mut frame = frame.clone();
                (frame.spans).extend(piece.role.map(|role| Span::new(role, word, piece.end)));
                open.push((frame, piece.end, draws));
            }
        }
    }
    finished
}

/// Systematic sampling: each option gets its exact share of `draws`, rounded up or down at random.
fn share_out<T>(
    draws: usize,
    options: impl Iterator<Item = (T, f32)> + Clone,
    random: &mut Rng,
) -> impl Iterator<Item = (T, usize)> {
    let total: f64 = options.clone().map(|it| f64::from(it.1)).sum();
    let (offset, mut sum, mut given) = (f64::from(random.f32()), 0.0, 0);
    options.filter_map(move |(option, weight)| {
        sum += f64::from(weight);
        let due = (sum / total * draws as f64 + offset) as usize;
        let count = due - std::mem::replace(&mut given, due);
        (count > 0).then_some((option, count))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_span_and_roleset_comes_as_often_as_it_is_probable() {
        // "Ana saw Bo with it": one object or two pieces, and the second has either of two roles.
        let pieces = [
            (0, 1, Some("ARG0"), 1.0),
            (2, 5, Some("ARG1"), 0.3),
            (2, 3, Some("ARG1"), 0.7),
            (3, 5, Some("ARGM-MNR"), 0.67),
            (3, 5, None, 0.03),
        ]
        .map(|(start, end, role, probability)| Piece {
            start,
            end,
            role,
            probability,
        });
        let (senses, random) = ([("see.01", 0.9), ("saw.01", 0.1)], &mut Rng::with_seed(1));
        let mut all = Vec::new();
        for _ in 0..500 {
            let drawn = readings(1, 5, &senses, &pieces, random);
            assert_eq!(drawn.iter().map(|it| it.1).sum::<f32>(), 1.0);
            all.extend(drawn);
        }
        let share = |holds: &dyn Fn(&Frame) -> bool| {
            all.iter()
                .filter(|it| holds(&it.0))
                .map(|it| it.1)
                .sum::<f32>()
                / 500.0
        };
        for piece in &pieces[..4] {
            let span = Span::new(piece.role.unwrap(), piece.start, piece.end);
            let found = share(&|frame| frame.spans.contains(&span));
            assert!(
                (found - piece.probability).abs() < 0.01,
                "{span:?}: {found}"
            );
        }
        assert!((share(&|frame| frame.roleset == "saw.01") - 0.1).abs() < 0.01);
    }

    #[test]
    fn a_predicate_of_which_nothing_is_known_has_one_bare_reading() {
        let [(frame, share)] = &readings(1, 3, &[], &[], &mut Rng::with_seed(1))[..] else {
            panic!("not one reading");
        };
        assert_eq!((frame.spans.len(), &*frame.roleset, *share), (1, "", 1.0));
    }
}
