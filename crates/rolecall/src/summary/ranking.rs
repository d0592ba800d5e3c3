//! The most frequent statements, agents, patients and verbs.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Entry, Example, Key, NO_NAME, Name, Summary};

/// What an item of a list is: an agent, a verb and a patient, or one of them.
pub(super) type Subject = [Name; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum List {
    Statements,
    Agents,
    Patients,
    Verbs,
}

impl List {
    pub const ALL: [Self; 4] = [Self::Statements, Self::Agents, Self::Patients, Self::Verbs];

    pub fn title(self) -> &'static str {
        match self {
            Self::Statements => "Statements",
            Self::Agents => "Agents",
            Self::Patients => "Patients",
            Self::Verbs => "Verbs",
        }
    }

    /// The item that a key counts towards, if any.
    pub fn subject(self, key: &Key) -> Option<Subject> {
        let subject = match self {
            Self::Statements => key
                .is_edge()
                .then_some([key.agent, key.verb, key.patient])?,
            Self::Agents => [key.agent, NO_NAME, NO_NAME],
            Self::Verbs => [NO_NAME, key.verb, NO_NAME],
            Self::Patients => [NO_NAME, NO_NAME, key.patient],
        };
        (subject != [NO_NAME; 3]).then_some(subject)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Counts {
    pub affirmed: u64,
    /// Of the affirmed.
    pub asserted: u64,
    pub negated: u64,
}

impl Counts {
    pub fn add(&mut self, entry: &Entry) {
        if entry.key.negated {
            self.negated += entry.count;
        } else {
            self.affirmed += entry.count;
            self.asserted += entry.asserted;
        }
    }

    pub fn mentions(&self) -> u64 {
        self.affirmed + self.negated
    }
}

pub(super) struct Item<'a> {
    pub subject: Subject,
    pub counts: Counts,
    pub entries: Vec<&'a Entry>,
}

impl<'a> Item<'a> {
    /// Up to `limit` different sentences of affirmed or of negated statements, the best first.
    pub fn examples(&self, negated: bool, limit: usize) -> Vec<&'a Example> {
        let entries = self
            .entries
            .iter()
            .filter(|entry| entry.key.negated == negated);
        let mut offered = Vec::from_iter(entries.flat_map(|entry| {
            entry
                .examples
                .iter()
                .flatten()
                .map(|(merit, example)| (entry.key.is_edge(), *merit, &**example))
        }));
        offered.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        let mut examples: Vec<&Example> = Vec::new();
        for (.., example) in offered {
            if examples.len() < limit && examples.iter().all(|held| held.text != example.text) {
                examples.push(example);
            }
        }
        examples
    }
}

impl Summary {
    /// The agent, the verb and the patient, as far as the subject has them.
    pub(super) fn words(&self, subject: Subject) -> [&str; 3] {
        subject.map(|name| self.name(name))
    }

    /// `congress · raise · taxes`
    pub(super) fn label(&self, subject: Subject) -> String {
        let words = self
            .words(subject)
            .into_iter()
            .filter(|word| !word.is_empty());
        Vec::from_iter(words).join(" · ")
    }

    /// The most frequent items of a list; of those that tie, the first in the alphabet.
    pub(super) fn top(&self, list: List) -> Vec<Item<'_>> {
        let entries = || {
            self.entries
                .iter()
                .filter_map(|entry| Some((list.subject(&entry.key)?, entry)))
        };
        let mut counts: FxHashMap<Subject, Counts> = FxHashMap::default();
        for (subject, entry) in entries() {
            counts.entry(subject).or_default().add(entry);
        }
        let rank = |&(subject, counts): &(Subject, Counts)| {
            (Reverse(counts.mentions()), self.words(subject))
        };
        let first = first_by(counts.into_iter().collect(), self.options.top, rank);
        let places: FxHashMap<Subject, usize> = first.iter().map(|it| it.0).zip(0..).collect();
        let item = |(subject, counts)| Item {
            subject,
            counts,
            entries: Vec::new(),
        };
        let mut items = Vec::from_iter(first.into_iter().map(item));
        for (subject, entry) in entries() {
            if let Some(&place) = places.get(&subject) {
                items[place].entries.push(entry);
            }
        }
        items
    }
}

/// The first `limit` items in the order of `rank`, without sorting the rest.
pub(super) fn first_by<T, R: Ord>(
    mut items: Vec<T>,
    limit: usize,
    rank: impl Fn(&T) -> R,
) -> Vec<T> {
    if limit < items.len() {
        items.select_nth_unstable_by_key(limit, &rank);
        items.truncate(limit);
    }
    items.sort_unstable_by_key(rank);
    items
}
