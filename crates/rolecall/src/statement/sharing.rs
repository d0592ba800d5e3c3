//! What a clause without its own auxiliaries or subject takes from its neighbour.

use super::event::Event;
use super::lexicon::COORDINATORS;
use super::naming::Naming;
use super::nesting::{Link, Nesting};
use super::participants::Filler;
use super::verbs::{BEFORE_GERUND, UNDERTAKING};
use super::words::{Words, is_verbal};
use crate::senses::functions::{self, AGENT, PATIENT};
use crate::{Argument, PredicateKind};

/// How many frames back the first of two coordinated verbs is looked for.
const REACH: usize = 24;

/// An event for each frame.
pub(super) fn events<'a>(
    words: &Words<'a>,
    nesting: &Nesting<'a>,
    naming: &Naming,
) -> Vec<Event<'a>> {
    let frames = words.sentence.frames();
    let mut events: Vec<Event> = Vec::with_capacity(frames.len());
    for (index, frame) in frames.iter().enumerate() {
        let sense = &frames[nesting.light_nouns[index].unwrap_or(index)];
        let mut event = Event::new(words, frame, sense, nesting.links[index], naming);
        let mut earlier = events.iter().rev().take(REACH);
        if let Some(first) = earlier.find(|first| event.is_coordinated_with(words, first)) {
            event.share_auxiliaries(words, first);
            let is_alike = event.group.form() == first.group.form() && !event.is_imperative;
            if is_alike && event.lacks_agent() && first.has_agent_as_subject() {
                event.agents = first.agents.clone();
            }
        }
        let mut earlier = events.iter_mut().rev().take(REACH);
        if let Some(fronted) = earlier.find(|it| it.opens(words, &event)) {
            fronted.agents = event.agents.clone();
        }
        events.push(event);
    }
    for &index in &nesting.outside_in {
        if let Some(controller) = controller(words, &events, index) {
            events[index].agents = events[controller].agents.clone();
        }
    }
    events
}

/// The event whose agent is also that of the one at `index`, if the model found it none.
fn controller(words: &Words, events: &[Event], index: usize) -> Option<usize> {
    let event = &events[index];
    let Some(link) = event.link else {
        // *We must save, while creating jobs*, where the model left the gerund out of its sentence.
        if !(event.is_loose_gerund() && BEFORE_GERUND.contains(&words.before(event.group.start))) {
            return None;
        }
        let is_main = |&it: &usize| {
            events[it].link.is_none() && events[it].frame.kind() == PredicateKind::Verb
        };
        let main = (0..index).rev().take(REACH).find(is_main)?;
        return events[main].has_agent_as_subject().then_some(main);
    };
    let governor = &events[link.governor];
    if !event.is_controlled(words, link, governor) {
        return None;
    }
    // *They cut taxes in an effort to win votes.*
    let outer = governor
        .link
        .filter(|it| governor.agents.is_empty() && it.argument.role().contains("ARGM"));
    let outer = outer
        .map(|it| it.governor)
        .filter(|&it| events[it].has_agent_as_subject());
    outer.or(Some(link.governor))
}

impl Event<'_> {
    fn is_coordinated_with(&self, words: &Words, first: &Self) -> bool {
        let lead = words.before(self.group.start);
        let place = |event: &Self| event.link.map(|link| link.argument.tokens());
        let shares = |subject: &Argument| {
            first
                .subject()
                .is_some_and(|it| it.head() == subject.head())
        };
        (lead == "," || COORDINATORS.contains(&lead))
            && is_verbal(self.frame)
            && first.frame.kind() == self.frame.kind()
            && place(first) == place(self)
            && self.subject().is_none_or(shares)
    }

    /// *Will not cut* and *to cut* reach over *or raise*.
    fn share_auxiliaries(&mut self, words: &Words, first: &Self) {
        let lead = words.before(self.group.start);
        let (own, shared) = (&mut self.group, first.group);
        own.negated |=
            lead == "nor" || (lead == "or" && shared.negated && own.start == self.frame.token());
        if own.is_bare
            && !own.has_to
            && (shared.is_bare || shared.has_to || shared.modality.is_some())
        {
            own.modality = own.modality.or(shared.modality);
            own.has_to = shared.has_to;
            self.is_imperative &= first.is_imperative;
        }
        if own.form() == shared.form() {
            own.start = shared.start;
        }
    }

    /// Whether the verb has an object, but the model found it no subject.
    fn lacks_agent(&self) -> bool {
        let has_object =
            Filler::of(self.sense, PATIENT).is_some_and(|it| it.first.head() > self.frame.token());
        self.frame.kind() == PredicateKind::Verb
            && has_object
            && self.agents.is_empty()
            && self.subject().is_none()
            && self.attribute.is_none()
            && self.frame.lemma() != "be"
    }

    /// A gerund in no other clause, and without an agent.
    fn is_loose_gerund(&self) -> bool {
        self.link.is_none() && self.group.is_gerund && self.lacks_agent()
    }

    fn has_agent_as_subject(&self) -> bool {
        let is_agent =
            |it: &Argument| functions::function(self.sense.roleset(), it.role()) == Some(AGENT);
        is_verbal(self.frame) && self.subject().map_or(!self.agents.is_empty(), is_agent)
    }

    /// Whether its agent is its governor's, as in *tried to cut taxes* and *won by cutting taxes*.
    fn is_controlled(&self, words: &Words, link: Link, governor: &Self) -> bool {
        let is_adverbial = matches!(
            link.argument.role(),
            "ARGM-ADV" | "ARGM-MNR" | "ARGM-PRP" | "ARGM-TMP"
        );
        // *Specialize in hunting sharks*
        let has_preposition = self.group.is_gerund && words.before(self.group.start) == "in";
        let is_next = (self.group.has_to || has_preposition)
            && self.group.start == governor.frame.token() + 1 + usize::from(has_preposition);
        let is_tenseless = self.group.has_to || self.group.is_gerund;
        let is_undertaken = self.group.has_to
            && !is_verbal(governor.frame)
            && UNDERTAKING.contains(&governor.sense.lemma());
        link.is_clause
            && is_tenseless
            && self.lacks_agent()
            && (is_undertaken || (is_adverbial || is_next) && governor.has_agent_as_subject())
    }

    /// *After cutting taxes, they won*, where the model left the first clause out of the second.
    fn opens(&self, words: &Words, main: &Self) -> bool {
        let follows_comma = |subject: &Argument| {
            let start = subject.tokens().start;
            words.before(start) == "," && self.arguments().any(|it| it.tokens().end + 1 == start)
        };
        self.is_loose_gerund()
            && main.has_agent_as_subject()
            && main.subject().is_some_and(follows_comma)
    }
}
