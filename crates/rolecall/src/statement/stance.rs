//! Whether an event is affirmed, and by whom: from its own clause and from those that hold it.

use super::Status;
use super::class::Class;
use super::effect::{self, Effect};
use super::event::Event;
use super::key::Core;
use super::naming::Naming;
use super::verbs::{ASKING, CONDITIONS, EXCLUSIONS, GRANTING, OPINING, REPORTING, SAYING, UNSURE};
use super::words::{Words, is_verbal};
use crate::senses::functions::{self, ATTRIBUTE};

#[derive(Clone, Default)]
pub(super) struct Stance {
    pub status: Status,
    /// Whether the clauses around it turn its own negation over.
    pub is_reversed: bool,
    pub modality: Option<&'static str>,
    pub reported_by: Option<String>,
}

impl Stance {
    /// What quotation marks around a clause say of it, where no frame does. The speaker is the
    /// agent of the first reporting verb outside them.
    pub fn of_quotations(words: &Words, events: &[Event]) -> Self {
        let reports = |event: &&Event| {
            is_verbal(event.frame) && event.is(words, REPORTING) && !event.is_quoted(words)
        };
        Self::reported_in(events.iter().find(reports))
    }

    /// What an inserted *, says the Times,* says of the other clauses, where it has none of its own.
    pub fn of_insertion(words: &Words, events: &[Event]) -> Option<(usize, Self)> {
        let is_inserted = |event: &Event| {
            event.link.is_none()
                && event.patients.is_empty()
                && !event.agents.is_empty()
                && event.is(words, SAYING)
                && event.group.form() == (false, false)
                && words.before(event.clause_start()) == ","
        };
        let frame = events.iter().position(is_inserted)?;
        Some((frame, Self::reported_in(Some(&events[frame]))))
    }

    fn reported_in(report: Option<&Event>) -> Self {
        Self {
            status: Status::Reported,
            reported_by: report.and_then(Event::agent_key),
            ..Self::default()
        }
    }

    /// `around` is the stance of the `governor`, or else of the sentence or the quotation.
    pub fn new(
        words: &Words,
        event: &Event,
        governor: Option<&Event>,
        around: Self,
        naming: &Naming,
    ) -> Self {
        // In *nobody wants to pay*, the payer already denies the paying.
        let is_negated =
            |it: &Event| it.group.negated || (it.is_nobodys() && !event.involves_nobody());
        let is_denied = governor.is_some_and(|it| is_negated(it) != around.is_reversed);
        if governor.is_some_and(|governor| is_attribute(event, governor)) {
            let is_reversed = is_denied && !event.group.negated;
            return Self {
                is_reversed,
                ..around
            };
        }
        let effect = effect::effect(words, event, governor);
        let is_opinion = governor.is_some_and(|it| it.is(words, OPINING));
        let is_quoted = around.status == Status::Reported || around.reported_by.is_some();
        let (status, is_reversed) = match effect {
            Effect::Aside if is_quoted => (Status::Reported, false),
            Effect::Aside => (Status::Asserted, false),
            Effect::Shares => (around.status, false),
            Effect::Carries => (around.status, is_denied),
            Effect::Negates => (around.status, !is_denied),
            Effect::Reports => (Status::Reported, is_denied && is_opinion),
            Effect::Denies => (Status::Reported, !is_denied),
            Effect::Intends => (Status::Intended, is_denied),
            Effect::Aims => (Status::Intended, false),
            Effect::Asks => (Status::Question, false),
        };
        let reporter = governor.filter(|_| matches!(effect, Effect::Reports | Effect::Denies));
        let reporter = reporter.and_then(Event::agent_key);
        let source = source(words, event, naming);
        let status = match mood(words, event, effect) {
            Some(mood) => mood,
            None if source.is_some() && status == Status::Asserted => Status::Reported,
            None => status,
        };
        let is_carried = matches!(effect, Effect::Carries | Effect::Negates);
        let is_excluded = is_verbal(event.frame) && words.follows(event.group.start, EXCLUSIONS);
        Self {
            status,
            is_reversed: is_reversed || is_excluded,
            modality: event
                .group
                .modality
                .or(around.modality.filter(|_| is_carried)),
            reported_by: source.or(reporter).or(around.reported_by),
        }
    }
}

/// Whether `event` is the noun or adjective that a linking verb says of its subject.
pub(super) fn is_attribute(event: &Event, governor: &Event) -> bool {
    let roleset = governor.sense.roleset();
    event.link.is_some_and(|link| {
        !is_verbal(event.frame)
            && link.argument.head() == event.frame.token()
            && functions::is_linking(roleset)
            && functions::function(roleset, link.argument.role()) == Some(ATTRIBUTE)
    })
}

/// The status that a clause's own form gives it.
fn mood(words: &Words, event: &Event, effect: Effect) -> Option<Status> {
    if event.link.is_some_and(|link| !link.is_clause) {
        return None;
    }
    let is_main = event.link.is_none() || effect == Effect::Reports;
    if matches!(effect, Effect::Aside | Effect::Shares | Effect::Reports)
        && is_condition(words, event)
    {
        let opener = event.clause_start().wrapping_sub(1);
        let is_open = words.at(opener) == "if" && UNSURE.contains(&words.before(opener));
        Some(if is_open {
            Status::Question
        } else {
            Status::Conditional
        })
    } else if is_main && effect != Effect::Aims && is_question(words, event) {
        Some(Status::Question)
    } else {
        (is_main && event.is_imperative).then_some(Status::Command)
    }
}

fn is_condition(words: &Words, event: &Event) -> bool {
    let modifier = event
        .link
        .map(|link| link.argument)
        .filter(|it| it.role().contains("ARGM"));
    let opens_modifier = modifier.is_some_and(|modifier| {
        let start = modifier.tokens().start;
        // *Had we known*, *even if*
        words.is(start, &["had", "should", "were"]) && event.clause_start() <= start + 1
            || words.starts(start, CONDITIONS)
            || words.starts(start + 1, CONDITIONS)
    });
    opens_modifier || words.follows(event.clause_start(), CONDITIONS)
}

fn is_question(words: &Words, event: &Event) -> bool {
    let end = event
        .link
        .map_or(words.len(), |link| link.argument.tokens().end);
    let is_closer = |word: usize| words.class(word) == Class::Quote || words.at(word) == ")";
    let last = (0..end)
        .rev()
        .find(|&word| !is_closer(word))
        .unwrap_or_default();
    let Some(mark) = (last..=last + 1).find(|&word| words.at(word).contains('?')) else {
        return false;
    };
    // *It is late; shall we go?* and *since it is late, shall we go?* ask only one thing.
    let is_break = |word| matches!(words.at(word), ";" | ":" | "--" | "—");
    let own_end = event
        .arguments()
        .map(|it| it.tokens().end)
        .max()
        .unwrap_or_default();
    let is_given = GRANTING.contains(&words.before(event.clause_start()));
    if is_given || (own_end.max(event.frame.token())..mark).any(is_break) {
        return false;
    }
    // In *she asked, "Why?"* the question is the quotation's. In *did he say it rained?* it is not.
    let is_quoted = is_closer(mark + 1);
    match event.link {
        Some(_) => is_quoted,
        None => !(is_quoted && (event.is(words, REPORTING) || event.is(words, ASKING))),
    }
}

/// The key of whom an event is *according to*.
fn source(words: &Words, event: &Event, naming: &Naming) -> Option<String> {
    let mut spans = event.arguments().map(|argument| argument.tokens());
    let span = spans.find(|span| words.starts(span.start, &[&["according", "to"]]))?;
    let core = Core::find(words, &(span.start + 2..span.end), span.start + 2)?;
    Some(naming.key(words, &core))
}
