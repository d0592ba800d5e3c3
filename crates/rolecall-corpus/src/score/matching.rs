//! Pairs gold with predicted: sentences by order, predicates by position, arguments by their words.

use std::collections::{BTreeMap, HashMap};

use super::Outcome;
use crate::error::quote;
use crate::{Error, Frame, Sentence, Span, UNKNOWN, penn};

/// An argument with its continuations. It is right only if every piece is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument<'a> {
    pub role: &'a str,
    /// Positions in the frame's `spans`, from left to right.
    pub pieces: Vec<usize>,
    /// The start and end of each piece.
    pub extents: Vec<(usize, usize)>,
}

/// Joins each `C-X` to the latest `X` before it; without one it becomes an `X`. Includes `V`.
pub fn arguments(spans: &[Span]) -> Vec<Argument<'_>> {
    let mut order: Vec<usize> = (0..spans.len()).collect();
    order.sort_by_key(|&piece| spans[piece].start);
    let mut arguments: Vec<Argument> = Vec::new();
    let mut latest = HashMap::new();
    for piece in order {
        let span = &spans[piece];
        let continued = span.role.strip_prefix("C-");
        let role = continued.unwrap_or(&span.role);
        if continued.is_none() || !latest.contains_key(role) {
            latest.insert(role, arguments.len());
            arguments.push(Argument {
                role,
                pieces: Vec::new(),
                extents: Vec::new(),
            });
        }
        let argument = &mut arguments[latest[role]];
        argument.pieces.push(piece);
        argument.extents.push((span.start, span.end));
    }
    arguments
}

/// Every argument of either side, `V` too, with its outcome. A correct one is the predicted copy.
pub(super) fn judge<'a>(gold: &'a [Span], predicted: &'a [Span]) -> Vec<(Outcome, Argument<'a>)> {
    let gold = arguments(gold);
    let mut unmatched: HashMap<_, usize> = HashMap::new();
    for argument in &gold {
        *unmatched
            .entry((argument.role, argument.extents.clone()))
            .or_default() += 1;
    }
    let mut take = |argument: &Argument<'a>| {
        let left = unmatched.get_mut(&(argument.role, argument.extents.clone()));
        left.filter(|left| **left > 0)
            .map(|left| *left -= 1)
            .is_some()
    };
    let mut outcomes = Vec::new();
    for argument in arguments(predicted) {
        let outcome = if take(&argument) {
            Outcome::Correct
        } else {
            Outcome::Excess
        };
        outcomes.push((outcome, argument));
    }
    outcomes.extend(
        gold.into_iter()
            .filter(take)
            .map(|argument| (Outcome::Missed, argument)),
    );
    outcomes
}

/// One predicate, as the gold, the prediction or both have it.
#[derive(Clone, Debug)]
pub struct Comparison<'a> {
    pub predicate: usize,
    pub gold: Option<&'a Frame>,
    pub predicted: Option<&'a Frame>,
    /// The position of `predicted` among its sentence's frames.
    pub predicted_index: Option<usize>,
    /// The arguments of both sides, without `V`. A correct one is the predicted copy.
    pub arguments: Vec<(Outcome, Argument<'a>)>,
}

/// Compares the frames of two copies of a sentence, in the order of their predicates.
///
/// Where the gold is partial, a predicted predicate that it does not mark is left out.
pub fn compare<'a>(gold: &'a Sentence, predicted: &'a Sentence) -> Vec<Comparison<'a>> {
    let mut by_word: BTreeMap<usize, (Vec<&Frame>, Vec<usize>)> = BTreeMap::new();
    for frame in &gold.frames {
        by_word.entry(frame.predicate).or_default().0.push(frame);
    }
    for (index, frame) in predicted.frames.iter().enumerate() {
        by_word.entry(frame.predicate).or_default().1.push(index);
    }
    let spans = |frame: Option<&'a Frame>| frame.map_or(&[][..], |frame| &frame.spans);
    let mut comparisons = Vec::new();
    for (predicate, (gold_frames, indices)) in by_word {
        if gold.partial && gold_frames.is_empty() {
            continue;
        }
        for nth in 0..gold_frames.len().max(indices.len()) {
            let gold = gold_frames.get(nth).copied();
            let predicted_index = indices.get(nth).copied();
            let predicted = predicted_index.map(|index| &predicted.frames[index]);
            let mut arguments = judge(spans(gold), spans(predicted));
            arguments.retain(|(_, argument)| argument.role != "V");
            comparisons.push(Comparison {
                predicate,
                gold,
                predicted,
                predicted_index,
                arguments,
            });
        }
    }
    comparisons
}

/// Checks that both sides have the same sentences, and names the first that differs.
pub fn check_alignment(gold: &[Sentence], predicted: &[Sentence]) -> Result<(), Error> {
    let fail = |index: usize, message| {
        Err(Error::Misaligned {
            sentence: index + 1,
            message,
        })
    };
    for (index, (gold, predicted)) in gold.iter().zip(predicted).enumerate() {
        let mut pairs = gold.words.iter().zip(&predicted.words);
        let cause = if let Some(word) = pairs.position(|(a, b)| !same_word(a, b)) {
            let (a, b) = (quote(&gold.words[word]), quote(&predicted.words[word]));
            format!("word {} is {a} against {b}", word + 1)
        } else if gold.words.len() != predicted.words.len() {
            format!(
                "{} words against {}",
                gold.words.len(),
                predicted.words.len()
            )
        } else {
            continue;
        };
        let (gold, predicted) = (describe(gold), describe(predicted));
        return fail(index, format!("{cause} (gold{gold}; predicted{predicted})"));
    }
    let shared = gold.len().min(predicted.len());
    match gold.get(shared).or(predicted.get(shared)) {
        Some(extra) => {
            let (gold, predicted, extra) = (gold.len(), predicted.len(), describe(extra));
            let counts = format!("{gold} gold sentences against {predicted} predicted");
            fail(
                shared,
                format!("{counts} (the first without a partner{extra})"),
            )
        }
        None => Ok(()),
    }
}

/// Whether two files may mean the same word, given how the formats spell or omit words.
pub(crate) fn same_word(a: &str, b: &str) -> bool {
    let plain = |word| penn::unescape(word).replace(char::is_whitespace, "_");
    a == b || a == UNKNOWN || b == UNKNOWN || plain(a) == plain(b)
}

fn describe(sentence: &Sentence) -> String {
    let mut text = String::new();
    if sentence.line > 0 {
        text += &format!(", line {}", sentence.line);
    }
    if sentence.words.iter().any(|word| word != UNKNOWN) {
        text += &format!(": {}", quote(&sentence.words.join(" ")));
    }
    text
}
