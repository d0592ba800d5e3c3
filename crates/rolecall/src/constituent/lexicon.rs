//! What is known of rolesets apart from the trees: which a word can have, and what their roles are.

use std::collections::BTreeMap;

use rolecall_corpus::Sentence;
use rolecall_corpus::frames::{Inventory, PartOfSpeech, Roleset};
use serde::{Deserialize, Serialize};

use super::roles::Class;
use crate::PredicateKind;
use crate::senses::{Senses, SensesBuilder};

/// First words that mark a phrase's role.
const MARKERS: [&str; 36] = [
    "about", "across", "against", "around", "as", "at", "away", "back", "between", "by", "down",
    "for", "from", "here", "if", "in", "into", "like", "of", "off", "on", "onto", "out", "over",
    "that", "there", "through", "to", "toward", "towards", "under", "up", "upon", "whether",
    "with", "within",
];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Lexicon {
    pub senses: Senses,
    /// For each roleset, the fields of its [`Profile`] parted by `|`, which is quick to load.
    profiles: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Profile<'a> {
    /// Each numbered role with its function: `0PAG,1PPT,2GOL`.
    pub inventory: &'a str,
    pub verb_class: &'a str,
    /// `to:2,with:M`: the number that examples give a phrase with this marker, or `M` for none.
    examples: &'a str,
}

impl<'a> Profile<'a> {
    pub fn role(&self, number: char) -> Option<&'a str> {
        self.inventory
            .split(',')
            .find_map(|role| role.strip_prefix(number))
    }

    pub fn example_role(&self, first_word: &str) -> Option<&'a str> {
        self.examples
            .split(',')
            .find_map(|entry| entry.strip_prefix(first_word)?.strip_prefix(':'))
    }
}

impl Lexicon {
    /// `examples` are the sentences without trees. Those with trees must not feed `example_role`,
    /// which would then give their answers away in training.
    pub fn new(parsed: &[&Sentence], examples: &[&Sentence], frames: Option<&Inventory>) -> Self {
        let mut builder = SensesBuilder::new(Senses::default());
        let mut marked = marked_roles(examples);
        let mut profiles = BTreeMap::new();
        for roleset in frames.into_iter().flat_map(Inventory::rolesets) {
            let verbs = Vec::from_iter(
                roleset
                    .aliases
                    .iter()
                    .filter(|alias| alias.part_of_speech == PartOfSpeech::Verb),
            );
            for alias in &verbs {
                builder.add_alias(&roleset.id, &alias.text, Some(PredicateKind::Verb));
            }
            if !verbs.is_empty() {
                profiles.insert(
                    roleset.id.clone(),
                    profile(
                        roleset,
                        &marked.remove(roleset.id.as_str()).unwrap_or_default(),
                    ),
                );
            }
        }
        for sentence in parsed {
            for frame in sentence
                .frames
                .iter()
                .filter(|frame| !frame.roleset.is_empty())
            {
                let kind = sentence
                    .tag(frame.predicate)
                    .map(|tag| PredicateKind::of(&frame.roleset, tag));
                builder.add_example(&sentence.words, frame.predicate, &frame.roleset, kind);
            }
        }
        Self {
            senses: builder.finish(),
            profiles,
        }
    }

    pub fn profile(&self, roleset: &str) -> Profile<'_> {
        let mut fields = self
            .profiles
            .get(roleset)
            .map_or("", String::as_str)
            .split('|');
        let [inventory, verb_class, examples] = [(); 3].map(|()| fields.next().unwrap_or_default());
        Profile {
            inventory,
            verb_class,
            examples,
        }
    }
}

/// For each marker, how often it has each role number.
type Marked<'a> = BTreeMap<&'static str, BTreeMap<&'a str, usize>>;

fn marked_roles<'a>(examples: &[&'a Sentence]) -> BTreeMap<&'a str, Marked<'a>> {
    let mut counts: BTreeMap<&str, Marked> = BTreeMap::new();
    for sentence in examples {
        for frame in &sentence.frames {
            for span in frame
                .spans
                .iter()
                .filter(|span| span.start > frame.predicate && span.role.starts_with("ARG"))
            {
                let first = sentence
                    .words
                    .get(span.start)
                    .map(|word| word.to_lowercase());
                if let Some(marker) = MARKERS
                    .iter()
                    .find(|marker| first.as_deref() == Some(marker))
                {
                    let number = if Class::of(&span.role) == Class::Core {
                        &span.role[3..4]
                    } else {
                        "M"
                    };
                    *counts
                        .entry(&frame.roleset)
                        .or_default()
                        .entry(marker)
                        .or_default()
                        .entry(number)
                        .or_default() += 1;
                }
            }
        }
    }
    counts
}

fn profile(roleset: &Roleset, marked: &Marked) -> String {
    let numbered = roleset
        .roles
        .iter()
        .filter(|role| Class::of(&role.label) == Class::Core);
    let inventory =
        Vec::from_iter(numbered.map(|role| format!("{}{}", &role.label[3..], role.function)))
            .join(",");
    let examples = marked.iter().filter_map(|(marker, numbers)| {
        let (number, _) = numbers.iter().rev().max_by_key(|&(_, count)| count)?;
        Some(format!("{marker}:{number}"))
    });
    // `break-45.1-1` is in class 45.
    let class = roleset
        .verbnet_class
        .split(['-', '.'])
        .nth(1)
        .unwrap_or_default();
    format!("{inventory}|{class}|{}", Vec::from_iter(examples).join(","))
}
