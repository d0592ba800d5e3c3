//! Light verbs as a model without noun predicates labels them.
//!
//! In "Ana took a walk" PropBank puts the roles on *walk*, and gives *took* only a pointer to it.

use std::ops::Range;

use super::allennlp::Spans;
use crate::{Argument, Frame, PredicateKind, Sentence};

const TRUE_PREDICATE: &str = "ARGM-PRR";
const LIGHT_VERB: &str = "ARGM-LVB";

#[rustfmt::skip]
const DETERMINERS: [&str; 21] = [
    "a", "an", "the", "this", "that", "these", "those", "some", "any", "no", "another", "every",
    "each", "my", "your", "his", "her", "its", "our", "their", "whose",
];

/// The most words from a determiner to its noun.
const MAX_MODIFIERS: usize = 6;

/// The noun's arguments and the verb's own, with the noun phrase as ARG1; `None` for another verb.
pub(super) fn arguments<'a>(sentence: &'a Sentence, verb: &'a Frame) -> Option<Spans<'a>> {
    let has = |frame: &Frame, role: &str, token: usize| {
        let mut arguments = frame.arguments().iter();
        arguments.any(|it| it.role() == role && it.tokens().contains(&token))
    };
    let pointer = verb
        .arguments()
        .iter()
        .find(|it| it.role() == TRUE_PREDICATE);
    // A verb with roles of its own was not taken for a light one, whatever the noun says.
    let has_roles = verb.arguments().iter().any(is_numbered);
    let is_its_noun = |noun: &&Frame| {
        noun.kind() == PredicateKind::Noun
            && (has(verb, TRUE_PREDICATE, noun.token())
                || (!has_roles && has(noun, LIGHT_VERB, verb.token())))
    };
    let noun = sentence.frames().iter().find(is_its_noun);
    let head = noun.map(Frame::token).or(pointer.map(Argument::head))?;
    let frames = [Some(verb), noun].into_iter().flatten();
    let mut others = Vec::from_iter(frames.flat_map(Frame::arguments));
    others.retain(|it| {
        let covers = |token| it.tokens().contains(&token);
        ![TRUE_PREDICATE, LIGHT_VERB].contains(&it.role()) && !covers(head) && !covers(verb.token())
    });

    // The noun's own ARG1 is part of its phrase: "made [a decision to leave]".
    let complement = others
        .iter()
        .find(|it| it.role() == "ARG1" && it.tokens().start == head + 1);
    let end = complement.map_or(head + 1, |it| it.tokens().end);
    let mut spans = vec![("ARG1", phrase_start(sentence, verb, head, &others)..end)];
    let is_free = |role: &&str| others.iter().all(|it| it.role() != *role);
    let spare = ["ARG2", "ARG3", "ARG4", "ARG5"].into_iter().find(is_free);
    for argument in &others {
        let is_subject = argument.tokens().end <= verb.token() && verb.token() < head;
        let role = match argument.role() {
            // "[We] made progress"
            "ARG1" if is_subject && is_free(&"ARG0") => Some("ARG0"),
            // "gave [her] a kiss"
            "ARG1" => spare,
            "R-ARG1" | "C-ARG1" => None,
            role => Some(role),
        };
        let tokens = argument.tokens();
        let overlaps =
            |(_, other): &(_, Range<usize>)| other.start < tokens.end && tokens.start < other.end;
        if let Some(role) = role.filter(|_| !spans.iter().any(overlaps)) {
            spans.push((role, tokens));
        }
    }
    Some(spans)
}

fn is_numbered(argument: &Argument) -> bool {
    !argument.role().contains("ARGM")
}

/// Where the phrase of the noun at `head` starts: at its determiner, or else after whatever stands
/// between it and the verb as an argument in its own right.
fn phrase_start(sentence: &Sentence, verb: &Frame, head: usize, others: &[&Argument]) -> usize {
    let argument_at = |token: usize| others.iter().find(|it| it.tokens().contains(&token));
    let is_barrier = |token: usize| {
        token == verb.token()
            || verb
                .particles()
                .iter()
                .any(|particle| particle.token() == token)
            || argument_at(token).is_some_and(|it| matches!(it.role(), "ARG0" | "ARGM-NEG"))
    };
    let before = (0..head)
        .rev()
        .take(MAX_MODIFIERS)
        .take_while(|&token| !is_barrier(token));
    let is_determiner = |&token: &usize| {
        let word = sentence.tokens()[token].word().to_lowercase();
        DETERMINERS.contains(&word.as_str()) && argument_at(token).is_none()
    };
    let is_modifier = |&token: &usize| match argument_at(token) {
        Some(argument) => {
            !is_numbered(argument) && (verb.token() < head || argument.tokens().len() == 1)
        }
        None => verb.token() < head,
    };
    let determiner = before.clone().find(is_determiner);
    determiner
        .or_else(|| before.take_while(is_modifier).last())
        .unwrap_or(head)
}
