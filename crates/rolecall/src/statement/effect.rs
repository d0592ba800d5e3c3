//! What a governor does to the clause in its argument.

use super::event::Event;
use super::lexicon::{PREPOSITIONS, SUBORDINATORS};
use super::nesting::Link;
use super::verbs::{ASKING, CAUSING, DENYING, HINDERING, INTENDING, INTENDING_TO, LIKING};
use super::verbs::{CONTINUING, FALSE, KNOWING, TRUE};
use super::verbs::{NEGATING, PRESUPPOSING, REALISED_AFTER, REPORTING, USED_TO};
use super::words::{Words, is_verbal};
use crate::senses::functions::{self, AGENT};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Effect {
    /// The clause stands by itself, as a relative clause or one with *because* does.
    Aside,
    /// It has its governor's status.
    Shares,
    /// It has its governor's status, modality and negation: *will not begin to pay*.
    Carries,
    /// The same, but for the opposite negation: *refused to pay*.
    Negates,
    Reports,
    /// Its opposite is reported.
    Denies,
    /// It is wanted, or not wanted: *does not plan to pay*.
    Intends,
    /// It is a purpose, whether or not its governor happens.
    Aims,
    Asks,
}

/// Whether the clause is what its governor is about, rather than a modifier or the agent.
fn is_complement(link: Link, governor: &Event) -> bool {
    let role = link.argument.role();
    let is_agent = functions::function(governor.sense.roleset(), role) == Some(AGENT);
    link.is_clause && !is_agent && (!role.contains("ARGM") || role.ends_with("DSP"))
}

pub(super) fn effect(words: &Words, event: &Event, governor: Option<&Event>) -> Effect {
    let link = event.link.filter(|link| link.is_clause);
    match link.zip(governor) {
        Some((link, governor)) if is_complement(link, governor) => {
            of_complement(words, event, link, governor)
        }
        _ if event.group.has_to => of_loose_infinitive(words, event),
        Some((link, _)) if link.argument.role() == "ARGM-PRP" => Effect::Aims,
        Some(_) if event.group.is_gerund => Effect::Shares,
        _ => Effect::Aside,
    }
}

fn of_complement(words: &Words, event: &Event, link: Link, governor: &Event) -> Effect {
    let (group, is) = (event.group, |table| governor.is(words, table));
    let is_tenseless = group.has_to || group.is_gerund || (group.is_bare && is(CAUSING));
    let is_hindered = is(HINDERING) && words.before(group.start) == "from";
    let is_wished = is(LIKING) && governor.group.modality == Some("would");
    let is_state = !is_verbal(governor.sense) || functions::is_linking(governor.sense.roleset());
    let first = link.argument.tokens().start;
    let start = first + usize::from(words.starts(first + 1, &[&["whether"]]));
    let opener = first + usize::from(words.is(first, PREPOSITIONS));
    let is_purpose =
        functions::function(governor.sense.roleset(), link.argument.role()) == Some("purpose");
    // *He said if it rains, he will stay* starts with the same word as *he knows if it rains*.
    let is_open = words.at(start) == "whether"
        || (words.at(start) == "if" && event.clause_start() == start + 1);
    let verdict = governor.attribute.as_ref().map(|it| it.first.head());
    let is_judged = |table| !is_tenseless && verdict.is_some_and(|word| words.is(word, table));
    if is_open {
        Effect::Asks
    } else if is_judged(TRUE) {
        Effect::Carries
    } else if is_judged(FALSE) {
        Effect::Negates
    } else if group.has_to
        && (is_purpose || words.is(start, SUBORDINATORS) || words.at(start) == "what")
    {
        Effect::Aims
    } else if is_tenseless && (is(NEGATING) || is_hindered) {
        Effect::Negates
    } else if is(INTENDING) || (is_tenseless && (is(INTENDING_TO) || is_wished)) {
        Effect::Intends
    } else if is(DENYING) {
        Effect::Denies
    } else if is(ASKING) {
        Effect::Asks
    } else if is(REPORTING) {
        Effect::Reports
    } else if group.has_to && is_state {
        of_loose_infinitive(words, event)
    } else if group.is_gerund && !is(CONTINUING) {
        Effect::Shares
    } else if is_tenseless && link.argument.head() > governor.frame.token() {
        Effect::Carries
    } else if !is_tenseless
        && (words.is(opener, PRESUPPOSING) || is(KNOWING) && words.at(first) == "that")
    {
        Effect::Aside
    } else {
        Effect::Shares
    }
}

/// An infinitive of purpose, or one after a noun or an adjective, which need not have a frame.
fn of_loose_infinitive(words: &Words, event: &Event) -> Effect {
    let before = words.frame(event.group.start.wrapping_sub(1));
    match words.before(event.group.start) {
        _ if before.is_some_and(|frame| frame.roleset() == USED_TO) => Effect::Carries,
        lead if NEGATING.contains(&lead) => Effect::Negates,
        lead if REALISED_AFTER.contains(&lead) => Effect::Carries,
        _ => Effect::Aims,
    }
}
