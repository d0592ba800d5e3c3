//! What a verb's own modifiers and auxiliaries say of it.

use super::lexicon::{ADVERBS, AFTER_IDLE_NOT};
use super::verbs::{self, AUXILIARIES, DENIALS};
use super::words::{Words, is_verbal};
use crate::{Argument, Frame};

const NOT: &[&str] = &["n't", "neither", "never", "not", "nt"];

/// *To*, and its forms in *gonna* and *gotta*.
const TO: &[&str] = &["na", "ta", "to"];

#[derive(Clone, Copy, Default)]
pub(super) struct VerbGroup {
    /// The first of the auxiliaries, adverbs and *to* that lead up to the verb, or the verb.
    pub start: usize,
    pub modality: Option<&'static str>,
    pub negated: bool,
    pub has_to: bool,
    pub is_gerund: bool,
    /// Whether the verb is spelled as its lemma, and has no auxiliary but *do*.
    pub is_bare: bool,
}

impl VerbGroup {
    /// `modifiers` are those of the verb, and of its noun if it is a light verb.
    pub fn new<'a>(
        words: &Words,
        frame: &Frame,
        modifiers: impl Iterator<Item = &'a Argument>,
    ) -> Self {
        let mut group = Self {
            start: frame.token(),
            ..Self::default()
        };
        if is_verbal(frame) {
            group.read_leftwards(words, frame);
        }
        for modifier in modifiers {
            let start = modifier.tokens().start;
            match modifier.role() {
                "ARGM-MOD" => group.modality = group.modality.or(verbs::modal(words.at(start))),
                "ARGM-NEG" => group.negated |= !is_idle(words, start),
                role if role.starts_with("ARGM") => group.negated |= words.starts(start, DENIALS),
                _ => {}
            }
        }
        group
    }

    /// Equal for two infinitives, two gerunds, or two verbs with a tense.
    pub fn form(&self) -> (bool, bool) {
        (self.has_to, self.is_gerund)
    }

    /// PropBank gives *have to* and *going to* no role, and the models miss some others.
    fn read_leftwards(&mut self, words: &Words, frame: &Frame) {
        let verb = words.at(frame.token());
        let stem = frame.lemma().split('_').next().unwrap_or_default();
        self.is_bare = verb == stem;
        self.is_gerund = verb.ends_with("ing") && !self.is_bare;
        let is_inflected = ["ed", "ing", "s"].iter().any(|end| verb.ends_with(end));
        let mut may_follow_modal = self.is_bare || !is_inflected;
        while let Some(word) = self.start.checked_sub(1) {
            let lower = words.at(word);
            if words.is(word, NOT) {
                self.negated |= !is_idle(words, word);
            } else if self.has_to {
                break;
            } else if words.is(word, TO) && may_follow_modal {
                match verbs::modal_with_to(words.before(word)) {
                    Some(modality) => {
                        self.modality.get_or_insert(modality);
                        self.start -= 1;
                    }
                    None => self.has_to = true,
                }
            } else if let Some(modality) = verbs::modal(lower).filter(|_| may_follow_modal) {
                self.modality.get_or_insert(modality);
                may_follow_modal = false;
            } else if words.is(word, AUXILIARIES) && !is_main_verb(words, word) {
                self.is_bare &= lower == "do";
                self.is_gerund = lower.ends_with("ing");
                may_follow_modal = matches!(lower, "be" | "have" | "'ve");
            } else if !(words.is(word, ADVERBS) || lower.ends_with("ly")) {
                break;
            }
            self.start -= 1;
        }
    }
}

/// *Is* in *the aim is raising wages*.
fn is_main_verb(words: &Words, word: usize) -> bool {
    words.frame(word).is_some_and(|frame| {
        frame.kind() == crate::PredicateKind::Verb && !frame.arguments().is_empty()
    })
}

fn is_idle(words: &Words, not: usize) -> bool {
    words.at(not) == "not"
        && (words.is(not + 1, AFTER_IDLE_NOT) || words.follows(not, &[&["whether", "or"]]))
}

/// Whether a verb is the first word of *have to* or *going to*.
pub(super) fn is_modal(words: &Words, verb: usize) -> bool {
    let is_skipped = |word: &usize| words.is(*word, ADVERBS) || words.at(*word).ends_with("ly");
    let next = (verb + 2..words.len()).find(|word| !is_skipped(word));
    verbs::modal_with_to(words.at(verb)).is_some()
        && words.is(verb + 1, TO)
        && next.is_some_and(|next| words.is_verb(next) || words.is(next, AUXILIARIES))
}
