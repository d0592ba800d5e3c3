//! A sentence's rows.

use std::sync::Arc;

use super::Statement;
use super::event::Event;
use super::naming::Naming;
use super::nesting::Nesting;
use super::participants::{Filler, Participant, is_negative};
use super::sharing::events;
use super::stance::{self, Stance};
use super::verb_group;
use super::verbs::USED_TO;
use super::words::Words;
use crate::{PredicateKind, Sentence};

/// Conjuncts multiply, so an event's rows need a limit.
const MAX_ROWS: usize = 64;

/// Every row repeats its sentence, so of a longer one it has only this many words.
const MAX_TEXT_WORDS: usize = 512;

/// An event's rows, which are made only when they are asked for.
pub(super) struct Rows {
    /// The first row without its participants, and with only the negation of its own clause.
    shared: Statement,
    is_reversed: bool,
    /// Agents, patients and recipients; at least one of each, if only an empty one.
    cast: [Vec<Participant>; 3],
}

/// The rows of the document's sentence number `index`. `count` is that of the document's rows so far.
pub(super) fn rows(
    sentence: &Sentence,
    index: usize,
    count: &mut usize,
    nouns: bool,
    naming: &Naming,
) -> Vec<Rows> {
    let words = &Words::new(sentence);
    let nesting = Nesting::new(words);
    let events = events(words, &nesting, naming);
    let governor = |frame: usize| nesting.links[frame].map(|link| link.governor);
    let is_attribute = |frame: usize| {
        governor(frame).is_some_and(|it| stance::is_attribute(&events[frame], &events[it]))
    };
    let mut stances = vec![Stance::default(); events.len()];
    let quotation = Stance::of_quotations(words, &events);
    let insertion = Stance::of_insertion(words, &events);
    for &frame in &nesting.outside_in {
        let (event, governor) = (&events[frame], governor(frame));
        let around = match governor {
            Some(governor) => stances[governor].clone(),
            None if event.is_quoted(words) => quotation.clone(),
            None => match &insertion {
                Some((inserted, stance)) if *inserted != frame => stance.clone(),
                _ => Stance::default(),
            },
        };
        stances[frame] = Stance::new(words, event, governor.map(|it| &events[it]), around, naming);
    }

    let has_rows = |&frame: &usize| match (&events[frame], events[frame].frame.kind()) {
        (event, PredicateKind::Verb) => !is_grammatical(words, event),
        _ if is_attribute(frame) || nesting.light_verbs[frame].is_some() => false,
        (event, PredicateKind::Noun) => nouns && event.agents.len() + event.patients.len() > 0,
        _ => false,
    };
    let mut with_rows = Vec::from_iter((0..events.len()).filter(has_rows));
    with_rows.sort_by_key(|&frame| events[frame].frame.token());
    let whole: Arc<str> = sentence.text().into();
    let mut first_rows = vec![None; events.len()];
    let mut all = Vec::new();
    for &frame in &with_rows {
        let text = excerpt(words, &events[frame]).unwrap_or_else(|| whole.clone());
        let mut rows = Rows::new(words, &events[frame], &stances[frame], text);
        (rows.shared.sentence, rows.shared.statement) = (index, *count);
        first_rows[frame] = Some(*count);
        *count += rows.len();
        all.push(rows);
    }

    // An adjective or an auxiliary in between has no row, and passes its own parent on.
    let mut parents = vec![None; events.len()];
    for &frame in &nesting.outside_in {
        let link = nesting.links[frame].filter(|link| link.is_clause || is_attribute(frame));
        parents[frame] = link.and_then(|link| first_rows[link.governor].or(parents[link.governor]));
    }
    for (rows, frame) in all.iter_mut().zip(with_rows) {
        rows.shared.parent = parents[frame];
    }
    all
}

/// *Have to*, *going to*, *used to*, *according to* and *let's* are grammar, and no events.
fn is_grammatical(words: &Words, event: &Event) -> bool {
    let verb = event.frame.token();
    verb_group::is_modal(words, verb)
        || event.frame.roleset() == USED_TO
        || words.starts(verb, &[&["according", "to"], &["let", "'s"]])
        || (event.is_imperative && words.starts(verb, &[&["let", "us"]]))
}

/// The words around the verb, if the sentence is too long to repeat.
fn excerpt(words: &Words, event: &Event) -> Option<Arc<str>> {
    let last_start = words
        .len()
        .checked_sub(MAX_TEXT_WORDS)
        .filter(|&it| it > 0)?;
    let start = event
        .frame
        .token()
        .saturating_sub(MAX_TEXT_WORDS / 2)
        .min(last_start);
    Some(words.text(start..start + MAX_TEXT_WORDS).into())
}

impl Rows {
    fn new(words: &Words, event: &Event, stance: &Stance, text: Arc<str>) -> Self {
        let (verb, attribute) = (event.frame.token(), event.attribute.as_ref());
        let negated = event.group.negated
            || attribute.is_some_and(|it| is_negative(words, it.first.tokens().start))
            // *Made no decision*
            || (event.sense.token() > verb && is_negative(words, verb + 1));
        let shared = Statement {
            sentence: 0,
            statement: 0,
            agent: None,
            patient: None,
            recipient: None,
            agent_key: None,
            patient_key: None,
            recipient_key: None,
            verb: event.verb(words),
            roleset: event.sense.roleset().into(),
            kind: event.frame.kind(),
            attribute: attribute.map(Filler::text),
            time: event.modifiers(&["TMP"]),
            place: event.modifiers(&["LOC"]),
            manner: event.modifiers(&["MNR"]),
            cause: event.modifiers(&["CAU"]),
            purpose: event.modifiers(&["PRP", "PNC"]),
            negated,
            modality: stance.modality,
            status: stance.status,
            reported_by: stance.reported_by.clone(),
            parent: None,
            confidence: event.confidence,
            start: event.frame.chars().start,
            end: event.frame.chars().end,
            text,
        };
        let or_empty = |them: &Vec<Participant>| match them.len() {
            0 => vec![Participant::default()],
            _ => them.clone(),
        };
        Self {
            shared,
            is_reversed: stance.is_reversed,
            cast: [&event.agents, &event.patients, &event.recipients].map(or_empty),
        }
    }

    fn len(&self) -> usize {
        let counts = self.cast.iter().map(Vec::len);
        counts.fold(1, usize::saturating_mul).min(MAX_ROWS)
    }

    pub fn into_statements(self) -> impl Iterator<Item = Statement> {
        (0..self.len()).map(move |row| self.statement(row))
    }

    fn statement(&self, row: usize) -> Statement {
        let [agents, patients, recipients] = &self.cast;
        let pair = row / recipients.len();
        let cast = [
            &agents[pair / patients.len()],
            &patients[pair % patients.len()],
            &recipients[row % recipients.len()],
        ];
        let is_negated = self.shared.negated || cast.iter().any(|it| it.is_negative);
        let [agent, patient, recipient] = cast.map(Participant::clone);
        Statement {
            statement: self.shared.statement + row,
            agent: agent.text,
            patient: patient.text,
            recipient: recipient.text,
            agent_key: agent.key,
            patient_key: patient.key,
            recipient_key: recipient.key,
            negated: is_negated != self.is_reversed,
            ..self.shared.clone()
        }
    }
}
