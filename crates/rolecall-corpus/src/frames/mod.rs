//! PropBank's frame files: the inventory of rolesets, and their examples as training data.

mod conventions;
mod examples;
mod overlap;
mod spelling;
mod word_class;
mod xml;

use std::collections::BTreeMap;
use std::path::Path;

pub use examples::{Conversion, Reason};

use crate::Error;

/// One sense of a predicate, with its numbered roles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roleset {
    /// Such as `give_up.07`.
    pub id: String,
    /// The file's name without `.xml`.
    pub frame_file: String,
    /// A gloss of the sense.
    pub name: String,
    /// The first VerbNet class that a role links to, such as `give-13.1`; empty if there is none.
    pub verbnet_class: String,
    pub aliases: Vec<Alias>,
    pub roles: Vec<Role>,
    examples: Vec<examples::Example>,
}

/// A word or phrase that evokes a roleset.
#[derive(Clone, Debug, PartialEq)]
pub struct Alias {
    /// The words of a phrase are joined by `_`, as in `give_up`.
    pub text: String,
    pub part_of_speech: PartOfSpeech,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartOfSpeech {
    Verb,
    Noun,
    Adjective,
    /// A noun with its light verb, such as `make_decision`.
    LightVerb,
    /// An idiom, such as `change_hands`.
    Expression,
    /// An adverb, a preposition or another word that the corpora do not mark.
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Role {
    /// As the corpora spell it: `ARG0`, or `ARGM-LOC`.
    pub label: String,
    pub description: String,
    /// Such as `PAG` for a proto-agent.
    pub function: String,
    /// The VerbNet role that it is most often linked to, such as `theme`; empty if there is none.
    pub verbnet_role: String,
}

impl Roleset {
    /// What a role means here. `R-ARG0` and `C-ARG0` mean what `ARG0` does.
    pub fn describe(&self, role: &str) -> Option<&str> {
        let label = crate::plain_role(role);
        let role = self.roles.iter().find(|role| role.label == label)?;
        (!role.description.is_empty()).then_some(&role.description)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Inventory {
    rolesets: BTreeMap<String, Roleset>,
}

impl Inventory {
    /// Reads the frame files in a folder, or in its `frames` folder as in a checkout of
    /// propbank-frames. Files that cannot be read are skipped, and returned as warnings.
    pub fn read_dir(folder: &Path) -> Result<(Self, Vec<Error>), Error> {
        let inner = folder.join("frames");
        let folder = if inner.is_dir() { &inner } else { folder };
        let mut inventory = Self::default();
        let mut warnings = Vec::new();
        for path in crate::folder::entries(folder)? {
            if path.extension().is_none_or(|extension| extension != "xml") {
                continue;
            }
            match xml::read_file(&path) {
                Ok(rolesets) => {
                    for roleset in rolesets {
                        inventory
                            .rolesets
                            .entry(roleset.id.clone())
                            .or_insert(roleset);
                    }
                }
                Err(error) => warnings.push(error.in_file(&path)),
            }
        }
        if inventory.rolesets.is_empty() {
            let message = "no PropBank frame files here; name a checkout of \
                           github.com/propbank/propbank-frames";
            let first = warnings.into_iter().next();
            return Err(first.unwrap_or_else(|| Error::malformed(0, message).in_file(folder)));
        }
        Ok((inventory, warnings))
    }

    pub fn get(&self, id: &str) -> Option<&Roleset> {
        self.rolesets.get(id)
    }

    /// In the order of their ids.
    pub fn rolesets(&self) -> impl ExactSizeIterator<Item = &Roleset> {
        self.rolesets.values()
    }
}
