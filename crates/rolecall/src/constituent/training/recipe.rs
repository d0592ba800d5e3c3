//! What `train --engine constituent` is told.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::presets::{FeatureSets, Preset};
use crate::constituent::classifier::{Regression, Weighting};
use crate::constituent::parser::ParserRecipe;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Learner {
    #[default]
    Logistic,
    Knn,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    /// Always `constituent`.
    pub engine: String,
    pub name: String,
    pub credits: Vec<String>,
    /// Sentences without a tree only add to the lexicon.
    pub train: Vec<PathBuf>,
    pub dev: Vec<PathBuf>,
    /// A folder of PropBank frame files.
    pub frames: Option<PathBuf>,
    /// The lexical model whose encoder the tagger and parser read.
    pub encoder: String,
    /// A constituent model whose tagger and parser are kept, instead of training new ones.
    pub init: Option<String>,
    pub seed: u64,
    pub features: Preset,
    /// For roles. The identifier is always logistic.
    pub classifier: Learner,
    pub neighbours: usize,
    pub weighting: Weighting,
    /// Whether to learn from nouns and adjectives too, for when they are given as predicates.
    pub nominals: bool,
    pub templates: FeatureSets,
    pub senses: Regression,
    pub identifier: Regression,
    pub roles: Regression,
    pub parser: ParserRecipe,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            engine: "constituent".to_owned(),
            name: String::new(),
            credits: Vec::new(),
            train: Vec::new(),
            dev: Vec::new(),
            frames: None,
            encoder: "embedded".to_owned(),
            init: None,
            seed: 1,
            features: Preset::default(),
            classifier: Learner::default(),
            neighbours: 7,
            weighting: Weighting::default(),
            nominals: true,
            templates: FeatureSets::default(),
            senses: Regression {
                max_weights: 100_000,
                ..Regression::default()
            },
            identifier: Regression {
                min_count: 2,
                max_weights: 450_000,
                ..Regression::default()
            },
            roles: Regression {
                max_weights: 300_000,
                ..Regression::default()
            },
            parser: ParserRecipe::default(),
        }
    }
}

impl Recipe {
    /// Paths in the file count from the working directory.
    pub fn read(path: &Path) -> Result<Self> {
        crate::file::read_toml(path)
    }

    /// Whether a recipe file names this engine. One that cannot be read does not.
    pub fn is_in(path: &Path) -> bool {
        let table = crate::file::read_toml::<toml::Table>(path);
        table.is_ok_and(|table| {
            table.get("engine").and_then(toml::Value::as_str) == Some("constituent")
        })
    }

    pub(super) fn check(&self) -> Result<()> {
        let is_sound = |it: &Regression| {
            it.epochs > 0
                && it.rate > 0.0
                && it.rate <= 100.0
                && it.l2 >= 0.0
                && it.l2.is_finite()
                && it.max_weights > 0
        };
        let problem = match self {
            _ if self.engine != "constituent" => "this recipe's `engine` is not \"constituent\"",
            _ if self.train.is_empty() => "there is nothing to train on; give --train",
            _ if self.neighbours == 0 => "`neighbours` must be at least 1",
            _ if !self.weighting.is_sound() => "the powers under [weighting] must be from 0 to 16",
            _ if ![&self.senses, &self.identifier, &self.roles]
                .into_iter()
                .all(is_sound) =>
            {
                "a classifier needs positive `epochs` and `max_weights`, a `rate` of up to 100, and an `l2` of 0 or more"
            }
            _ => return self.parser.check(),
        };
        Err(Error::Options(problem.to_owned()))
    }
}
