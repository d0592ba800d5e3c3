//! The roles and rolesets of a run: those that its model has, and then the new ones.

use rolecall_corpus::Sentence;
use rolecall_corpus::frames::{Inventory, PartOfSpeech, Role};

use super::example::word_class;
use crate::PredicateKind;
use crate::lexical::heads::Labels;
use crate::senses::SensesBuilder;

pub(super) struct LabelCollector {
    roles: Vec<String>,
    senses: SensesBuilder,
}

/// Its function tag and its VerbNet role. Many an instrument has no link, and only says so.
fn kinds(role: &Role) -> [&str; 2] {
    let is_instrument = role.description.to_lowercase().starts_with("instrument");
    let verbnet = if is_instrument {
        "instrument"
    } else {
        &role.verbnet_role
    };
    [&role.function, verbnet]
}

impl LabelCollector {
    pub fn new(Labels { roles, senses }: Labels) -> Self {
        let senses = SensesBuilder::new(senses);
        Self { roles, senses }
    }

    pub fn add_inventory(&mut self, inventory: &Inventory, with_kinds: bool) {
        for roleset in inventory.rolesets() {
            for alias in &roleset.aliases {
                let kind = match alias.part_of_speech {
                    PartOfSpeech::Verb => PredicateKind::Verb,
                    PartOfSpeech::Noun => PredicateKind::Noun,
                    PartOfSpeech::Adjective => PredicateKind::Adjective,
                    _ => continue,
                };
                self.senses.add_alias(&roleset.id, &alias.text, Some(kind));
            }
            let roles = roleset.roles.iter();
            (self.senses).define_roles(&roleset.id, roles.clone().map(|role| &*role.label));
            for role in roles.filter(|_| with_kinds) {
                for kind in kinds(role) {
                    self.senses.define_kind(&roleset.id, &role.label, kind);
                }
            }
        }
    }

    pub fn add_sentence(&mut self, sentence: &Sentence, model_labelled: bool) {
        for frame in &sentence.frames {
            for span in &frame.spans {
                if !span.is_predicate() && !self.roles.contains(&span.role) {
                    self.roles.push(span.role.clone());
                }
            }
            let has_roleset = !frame.roleset.is_empty() && frame.predicate < sentence.words.len();
            if has_roleset && !model_labelled {
                let (words, class) = (&sentence.words, word_class(sentence, frame));
                (self.senses).add_example(words, frame.predicate, &frame.roleset, class);
                let roles = frame.spans.iter().map(|span| &*span.role);
                self.senses.widen_roles(&frame.roleset, roles);
            }
        }
    }

    pub fn finish(self) -> Labels {
        Labels {
            roles: self.roles,
            senses: self.senses.finish(),
        }
    }
}
