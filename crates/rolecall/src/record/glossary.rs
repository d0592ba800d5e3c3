//! What senses and roles mean, in the words of PropBank's frame files.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use rolecall_corpus::frames::{Inventory, Roleset};
pub(crate) use rolecall_corpus::plain_role;

use super::{Frame, Problem};
use crate::{Error, Result};

/// The descriptions alone, without the examples that are most of the files.
pub(crate) struct Glossary {
    senses: HashMap<String, Sense>,
    /// One for each file that was skipped.
    pub warnings: Vec<Problem>,
}

struct Sense {
    name: Option<Arc<str>>,
    roles: Vec<(String, Arc<str>)>,
}

impl Glossary {
    pub fn read(folder: &Path) -> Result<Self> {
        let (inventory, skipped) = Inventory::read_dir(folder).map_err(|error| match error {
            rolecall_corpus::Error::Io { path, source } => {
                Error::io(path.as_deref().unwrap_or(folder))(source)
            }
            other => Error::Input(other.to_string()),
        })?;
        let sense = |roleset: &Roleset| {
            let described = roleset.roles.iter().filter(|r| !r.description.is_empty());
            let roles = described.map(|role| (role.label.clone(), role.description[..].into()));
            let name = (!roleset.name.is_empty()).then(|| roleset.name[..].into());
            let roles = roles.collect();
            (roleset.id.clone(), Sense { name, roles })
        };
        let warning = |error| Problem::new("skipped_frame_file", format!("skipped {error}"));
        Ok(Self {
            senses: inventory.rolesets().map(sense).collect(),
            warnings: skipped.into_iter().map(warning).collect(),
        })
    }

    pub fn describe(&self, frame: &mut Frame) {
        let sense = self.senses.get(frame.roleset());
        frame.predicate.description = sense.and_then(|sense| sense.name.clone());
        let roles = sense.map_or(&[][..], |sense| &sense.roles);
        for argument in &mut frame.arguments {
            let role = plain_role(argument.role());
            argument.description = match roles.iter().find(|(label, _)| label == role) {
                Some((_, description)) => Some(description.clone()),
                None => describe_modifier(role).map(Into::into),
            };
        }
    }
}

/// Modifiers mean the same in every sense, so the frame files leave them out.
pub(crate) fn describe_modifier(role: &str) -> Option<&'static str> {
    Some(match role.strip_prefix("ARGM-")? {
        "ADJ" => "adjectival",
        "ADV" => "adverbial",
        "CAU" => "cause",
        "COM" => "companion",
        "CXN" => "construction",
        "DIR" => "direction",
        "DIS" => "discourse marker",
        "DSP" => "direct speech",
        "EXT" => "extent",
        "GOL" => "goal",
        "LOC" => "location",
        "LVB" => "light verb",
        "MNR" => "manner",
        "MOD" => "modal",
        "NEG" => "negation",
        "PNC" | "PRP" => "purpose",
        "PRD" => "secondary predicate",
        "PRR" => "true predicate",
        "REC" => "reciprocal",
        "TMP" => "time",
        _ => return None,
    })
}
