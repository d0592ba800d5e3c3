//! The paper's feature sets, and the one that the shipped model uses.

use serde::{Deserialize, Serialize};

use crate::constituent::features::Templates;
use crate::{Error, Result};

const LEVEL_TWO: &str = "bias phrase path voice position head_tag first first_tag last last_tag predicate parent_head \
    parent_tag right_phrase right_head right_tag left_phrase left_head left_tag";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// A two-way identifier and one role classifier, both on Level II.
    Baseline,
    /// Experiment 1: core arguments have the BAC feature alone.
    Bac,
    /// Experiment 2: also Level I.
    #[serde(rename = "level-1")]
    LevelOne,
    /// Experiment 3: Level II where neither is known.
    #[serde(rename = "level-2")]
    LevelTwo,
    /// Every level at once, more attributes, conjunctions, and joint decoding.
    #[default]
    Extended,
}

/// The templates of each classifier. In a recipe, each that is given replaces the preset's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FeatureSets {
    pub finder: Option<Templates>,
    pub senses: Option<Templates>,
    pub identifier: Option<Templates>,
    /// A chain of back-offs.
    pub core: Option<Vec<Templates>>,
    pub non_core: Option<Templates>,
}

/// [`FeatureSets`] with nothing left open.
#[derive(Deserialize)]
pub(super) struct Features {
    pub finder: Templates,
    pub senses: Templates,
    pub identifier: Templates,
    pub core: Vec<Templates>,
    pub non_core: Templates,
}

impl Features {
    pub fn new(preset: Preset, given: &FeatureSets) -> Result<Self> {
        let parse = |names: &str| Templates::try_from(names.to_owned()).map_err(Error::Options);
        let mut features: Self = toml::from_str(include_str!("extended.toml"))
            .map_err(|error| Error::Options(error.to_string()))?;
        let core: Option<&[&str]> = match preset {
            Preset::Baseline => Some(&[]),
            Preset::Bac => Some(&["bac"]),
            Preset::LevelOne => Some(&["bac level_one"]),
            Preset::LevelTwo => Some(&["bac level_one", LEVEL_TWO]),
            Preset::Extended => None,
        };
        if let Some(core) = core {
            features.core = core.iter().copied().map(parse).collect::<Result<_>>()?;
            (features.identifier, features.non_core) = (parse(LEVEL_TWO)?, parse(LEVEL_TWO)?);
        }
        let given = given.clone();
        Ok(Self {
            finder: given.finder.unwrap_or(features.finder),
            senses: given.senses.unwrap_or(features.senses),
            identifier: given.identifier.unwrap_or(features.identifier),
            core: given.core.unwrap_or(features.core),
            non_core: given.non_core.unwrap_or(features.non_core),
        })
    }
}
