//! Which frame lies in an argument of which.

use std::cmp::Reverse;

use super::class::Class;
use super::lexicon::{LONG_PREPOSITIONS, PREPOSITIONS, SUBORDINATORS};
use super::words::{Words, is_verbal};
use crate::senses::functions::{self, ATTRIBUTE};
use crate::{Argument, Frame, PredicateKind};

/// The smallest argument that holds a frame's predicate.
#[derive(Clone, Copy)]
pub(super) struct Link<'a> {
    /// The index of the frame whose argument it is.
    pub governor: usize,
    pub argument: &'a Argument,
    /// Whether the frame is that argument's clause, rather than a part of one of its nouns.
    pub is_clause: bool,
}

pub(super) struct Nesting<'a> {
    /// One for each frame. Following them never leads in a circle.
    pub links: Vec<Option<Link<'a>>>,
    /// The frames' indices, each after its governor's.
    pub outside_in: Vec<usize>,
    /// For the frame of *made* in *made a decision*, that of *decision*.
    pub light_nouns: Vec<Option<usize>>,
    /// The other way round.
    pub light_verbs: Vec<Option<usize>>,
}

impl<'a> Nesting<'a> {
    pub fn new(words: &Words<'a>) -> Self {
        let frames = words.sentence.frames();
        let light_nouns = light_nouns(words);
        let mut light_verbs = vec![None; frames.len()];
        for (verb, noun) in light_nouns.iter().enumerate() {
            if let Some(noun) = *noun {
                light_verbs[noun] = Some(verb);
            }
        }
        let mut links: Vec<Option<Link>> = vec![None; frames.len()];
        let size =
            |link: &Option<Link>| link.map_or(usize::MAX, |link| link.argument.tokens().len());
        for (index, frame) in frames.iter().enumerate() {
            // *Addition* in *in addition to* is no event that holds others.
            let before = frame.token().checked_sub(1);
            if before.is_some_and(|word| words.starts(word, LONG_PREPOSITIONS)) {
                continue;
            }
            // A light verb and its noun are one event, which goes by the verb.
            let governor = light_verbs[index].unwrap_or(index);
            let is_nesting = |it: &&Argument| !matches!(it.role(), "ARGM-LVB" | "ARGM-PRR");
            for argument in frame.arguments().iter().filter(is_nesting) {
                let is_clause = is_clause(words, argument);
                for inner in argument.tokens().filter_map(|word| words.frame_index(word)) {
                    if argument.tokens().len() < size(&links[inner]) {
                        let is_clause = is_clause && !is_relative(&frames[inner]);
                        links[inner] = Some(Link {
                            governor,
                            argument,
                            is_clause,
                        });
                    }
                }
            }
        }
        let rank = |links: &[Option<Link>], frame: usize| {
            (Reverse(size(&links[frame])), frames[frame].token())
        };
        let ranks = Vec::from_iter((0..frames.len()).map(|frame| rank(&links, frame)));
        // Frames are labelled one by one, so two may each claim to hold the other.
        for (frame, link) in links.iter_mut().enumerate() {
            link.take_if(|link| ranks[link.governor] >= ranks[frame]);
        }
        let mut outside_in = Vec::from_iter(0..frames.len());
        outside_in.sort_by_key(|&frame| ranks[frame]);
        Self {
            links,
            outside_in,
            light_nouns,
            light_verbs,
        }
    }
}

/// A light verb points to its noun, or the noun to the verb, or both.
fn light_nouns(words: &Words) -> Vec<Option<usize>> {
    let frames = words.sentence.frames();
    let mut nouns = vec![None; frames.len()];
    for (index, frame) in frames.iter().enumerate() {
        for argument in frame.arguments() {
            let (verb, noun) = match (argument.role(), words.frame_index(argument.head())) {
                ("ARGM-PRR", Some(noun)) => (index, noun),
                ("ARGM-LVB", Some(verb)) => (verb, index),
                _ => continue,
            };
            if is_verbal(&frames[verb]) && !is_verbal(&frames[noun]) {
                nouns[verb].get_or_insert(noun);
            }
        }
    }
    nouns
}

fn is_relative(frame: &Frame) -> bool {
    frame
        .arguments()
        .iter()
        .any(|it| it.role().starts_with("R-"))
}

/// Whether an argument is a clause rather than a noun phrase.
pub(super) fn is_clause(words: &Words, argument: &Argument) -> bool {
    let (span, head) = (argument.tokens(), argument.head());
    let is_within =
        |inner: &Argument| span.start <= inner.tokens().start && inner.tokens().end <= span.end;
    // The head of *the soup is cold* is *cold*.
    let links_head = |frame: &Frame| {
        let holds_head = |it: &Argument| {
            functions::function(frame.roleset(), it.role()) == Some(ATTRIBUTE)
                && it.tokens().contains(&head)
        };
        functions::is_linking(frame.roleset())
            && !is_relative(frame)
            && frame.arguments().iter().any(holds_head)
    };
    // A verb that has its subject at the start, and the head after it.
    let spans_it = |frame: &Frame| {
        let is_subject =
            |it: &Argument| it.tokens().start == span.start && !it.role().contains("ARGM");
        is_verbal(frame)
            && !is_relative(frame)
            && span.start < frame.token()
            && frame.token() < head
            && frame.arguments().iter().any(is_subject)
    };
    // The head of *the soup cold* in *make the soup cold* is an adjective too.
    let is_predicated = |frame: &Frame| {
        let is_subject =
            |it: &Argument| is_within(it) && it.tokens().end <= head && !it.role().contains("ARGM");
        frame.kind() == PredicateKind::Adjective && frame.arguments().iter().any(is_subject)
    };
    let first = span.start + usize::from(words.is(span.start, PREPOSITIONS));
    let has_opener = match words.at(span.start) {
        "that" => words.starts_argument(span.start + 1) || words.at(span.start + 1) == "there",
        "to" => words.class(first) == Class::Verb && !words.at(first).ends_with("ed"),
        _ => words.is(first, SUBORDINATORS),
    };
    words.is_verb(head)
        || words.frame(head).is_some_and(is_predicated)
        || span
            .clone()
            .filter_map(|word| words.frame(word))
            .any(|frame| links_head(frame) || spans_it(frame))
        || (has_opener && span.clone().any(|word| words.is_verb(word)))
        || is_gerund_behind_head(words, argument)
}

/// *In addition to cutting taxes*, with the head *addition*; but not *in addition to rising prices*.
fn is_gerund_behind_head(words: &Words, argument: &Argument) -> bool {
    let span = argument.tokens();
    let opens = |phrase: &&&[&str]| words.starts(span.start, &[phrase]);
    let end = span.start
        + LONG_PREPOSITIONS
            .iter()
            .find(opens)
            .map_or(0, |it| it.len());
    let next = (end..span.end).find(|&word| !words.at(word).ends_with("ly"));
    let is_act = |frame: &Frame| {
        is_verbal(frame)
            && words.at(frame.token()).ends_with("ing")
            && functions::has_doer(frame.roleset())
    };
    argument.head() < end && next.and_then(|word| words.frame(word)).is_some_and(is_act)
}
