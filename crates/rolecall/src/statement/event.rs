//! A frame read as an event, from its own clause alone.

use super::lexicon::COORDINATORS;
use super::naming::Naming;
use super::nesting::Link;
use super::participants::{Filler, Participant};
use super::verb_group::VerbGroup;
use super::words::Words;
use crate::senses::functions::{self, AGENT, ATTRIBUTE, PATIENT, RECIPIENT};
use crate::{Argument, Frame};

/// *It seems cold* has one argument in two pieces, of which the second is an attribute.
const SEEMING: &[&str] = &["appear.02", "seem.01"];

pub(super) struct Event<'a> {
    pub frame: &'a Frame,
    /// The frame that has its meaning: that of a light verb's noun, or else the same one.
    pub sense: &'a Frame,
    pub link: Option<Link<'a>>,
    pub group: VerbGroup,
    pub is_imperative: bool,
    /// Each of these has a participant for each conjunct, or none.
    pub agents: Vec<Participant>,
    pub patients: Vec<Participant>,
    pub recipients: Vec<Participant>,
    pub attribute: Option<Filler<'a>>,
    pub confidence: f64,
}

impl<'a> Event<'a> {
    pub fn new(
        words: &Words<'a>,
        frame: &'a Frame,
        sense: &'a Frame,
        link: Option<Link<'a>>,
        naming: &Naming,
    ) -> Self {
        let is_light = frame.token() != sense.token();
        let agent =
            Filler::of(sense, AGENT).or_else(|| Filler::of(frame, AGENT).filter(|_| is_light));
        let (mut patient, mut attribute) =
            (Filler::of(sense, PATIENT), Filler::of(sense, ATTRIBUTE));
        if SEEMING.contains(&sense.roleset()) {
            let pieces = patient.as_mut().map(|patient| &mut patient.pieces);
            attribute = pieces.and_then(Vec::pop).map(Filler::new);
        } else if !functions::is_linking(sense.roleset()) {
            attribute = None;
        }
        let sure = [&agent, &patient]
            .into_iter()
            .flatten()
            .map(|it| it.first.confidence());
        let confidence = sure.fold(frame.confidence(), f64::min);
        let participants = |filler: Option<Filler>| {
            filler.map_or_else(Vec::new, |it| it.participants(words, frame, link, naming))
        };
        let mut event = Self {
            frame,
            sense,
            link,
            group: VerbGroup::default(),
            is_imperative: false,
            agents: participants(agent),
            patients: participants(patient),
            recipients: participants(Filler::of(sense, RECIPIENT)),
            attribute,
            confidence,
        };
        event.group = VerbGroup::new(words, frame, event.arguments());
        event.is_imperative = event.looks_imperative(words);
        event
    }

    /// Its frame, and a light verb's noun's.
    pub fn frames(&self) -> impl Iterator<Item = &'a Frame> + use<'a> {
        let is_light = self.frame.token() != self.sense.token();
        std::iter::once(self.frame).chain(is_light.then_some(self.sense))
    }

    pub fn arguments(&self) -> impl Iterator<Item = &'a Argument> + use<'a> {
        self.frames().flat_map(Frame::arguments)
    }

    /// The last numbered argument before the verb.
    pub fn subject(&self) -> Option<&'a Argument> {
        let is_subject =
            |it: &&Argument| !it.role().contains("ARGM") && it.head() < self.frame.token();
        self.arguments().filter(is_subject).last()
    }

    /// Its subject's first word, or else its verb group's.
    pub fn clause_start(&self) -> usize {
        let subject = self.subject().map(|subject| subject.tokens().start);
        subject.map_or(self.group.start, |start| start.min(self.group.start))
    }

    /// Whether it stands within quotation marks, subject and all.
    pub fn is_quoted(&self, words: &Words) -> bool {
        words.is_quoted(self.clause_start()) && words.is_quoted(self.frame.token())
    }

    /// Whether its agent is *nobody*, *no nation* or the like.
    pub fn is_nobodys(&self) -> bool {
        self.agents.iter().any(|it| it.is_negative)
    }

    pub fn involves_nobody(&self) -> bool {
        self.is_nobodys() || self.patients.iter().any(|it| it.is_negative)
    }

    /// That of the first conjunct.
    pub fn agent_key(&self) -> Option<String> {
        self.agents.first()?.key.clone()
    }

    /// Whether its lemma, or its word, is in a table.
    pub fn is(&self, words: &Words, table: &[&str]) -> bool {
        table.contains(&self.sense.lemma()) || words.is(self.sense.token(), table)
    }

    fn looks_imperative(&self, words: &Words) -> bool {
        let VerbGroup { start, .. } = self.group;
        let lead = words.before(start);
        let opens_clause = !lead.contains(char::is_alphanumeric)
            || COORDINATORS.contains(&lead)
            || self.arguments().any(|it| it.tokens().end == start);
        let is_plain = self.group.is_bare && !self.group.has_to && self.group.modality.is_none();
        is_plain && opens_clause && self.subject().is_none() && self.frame.lemma() != "thank"
    }

    /// The lemma, with its particles or its light verb's noun.
    pub fn verb(&self, words: &Words) -> String {
        let mut verb = self.frame.lemma().replace('_', " ");
        let particles = self
            .frame
            .particles()
            .iter()
            .map(|particle| particle.token());
        for word in particles
            .filter(|&word| word > self.frame.token())
            .map(|word| words.at(word))
        {
            if word.chars().all(char::is_alphabetic) && !self.frame.lemma().contains(word) {
                verb = format!("{verb} {word}");
            }
        }
        let marked = self
            .frame
            .arguments()
            .iter()
            .find(|it| it.role() == "ARGM-PRR");
        let noun = self
            .frames()
            .nth(1)
            .map(Frame::token)
            .or(marked.map(Argument::head));
        match noun {
            Some(noun) => format!("{verb} {}", singular(words.at(noun))),
            None => verb,
        }
    }

    /// The modifiers with one of these tags, in the order of the text.
    pub fn modifiers(&self, tags: &[&str]) -> Option<String> {
        let has_tag = |role: &str| {
            role.rsplit_once("ARGM-")
                .is_some_and(|(_, tag)| tags.contains(&tag))
        };
        let mut fillers =
            Vec::from_iter(self.frames().flat_map(|frame| Filler::all(frame, has_tag)));
        fillers.sort_by_key(|filler| filler.first.head());
        fillers.dedup_by_key(|filler| filler.first.head());
        let texts = Vec::from_iter(fillers.iter().map(Filler::text));
        (!texts.is_empty()).then(|| texts.join("; "))
    }
}

/// So that *make decisions* counts with *make a decision*.
fn singular(noun: &str) -> String {
    #[rustfmt::skip]
    const ENDINGS: [(&str, &str); 8] = [
        ("ies", "y"), ("ches", "ch"), ("shes", "sh"), ("sses", "ss"),
        ("ss", "ss"), ("us", "us"), ("is", "is"), ("s", ""),
    ];
    let respell = |(plural, singular): &(&str, &str)| {
        Some(format!("{}{singular}", noun.strip_suffix(plural)?))
    };
    ENDINGS
        .iter()
        .find_map(respell)
        .unwrap_or_else(|| noun.into())
}
