//! Why the constituent engine labelled a frame as it did.

use serde::{Deserialize, Serialize};

/// The reasons for one frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Explanation {
    /// `active` or `passive`.
    pub voice: String,
    /// The rules that returned any core argument to its base position, such as `passive`.
    pub rules: Vec<String>,
    /// The lemma and its core arguments in base order: `give:NP_V_NP_PP-to`.
    pub configuration: String,
    /// One for each of the frame's arguments, in their order.
    pub arguments: Vec<Reason>,
}

/// The reasons for one argument's role.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reason {
    /// The role that it was given.
    pub role: String,
    /// The category of the argument's node in the tree.
    pub phrase: String,
    /// The rules that moved this argument.
    pub rules: Vec<String>,
    /// For a core argument, the configuration with its slot marked: `give:NP_V_[NP]_PP-to`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub configuration: Option<String>,
    /// The most specific level whose feature the model knows: `bac`, `level-1` or `level-2`.
    pub level: String,
    /// From logistic regression: the features that favour the role most.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<Feature>,
    /// From k nearest neighbours: the nearest training instances.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub neighbours: Vec<Neighbour>,
}

fn list_rules(rules: &[String]) -> String {
    if rules.is_empty() {
        "none".to_owned()
    } else {
        rules.join(", ")
    }
}

impl Explanation {
    pub(crate) fn summary(&self) -> String {
        format!(
            "base {}; rules: {}",
            self.configuration,
            list_rules(&self.rules)
        )
    }
}

impl Reason {
    pub(crate) fn lines(&self) -> Vec<String> {
        let slot = self.configuration.as_ref().unwrap_or(&self.phrase);
        let head = format!(
            "{slot}; rules: {}; level: {}",
            list_rules(&self.rules),
            self.level
        );
        let features = self
            .features
            .iter()
            .map(|it| format!("  {:+.2} {}", it.weight, it.feature));
        let neighbours = self.neighbours.iter().map(|it| {
            format!(
                "  {} {} (shared features: {})",
                it.role, it.text, it.shared_features
            )
        });
        std::iter::once(head)
            .chain(features)
            .chain(neighbours)
            .collect()
    }
}

/// A feature that favours a role.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Feature {
    /// Attributes with their values: `phrase=NP voice=passive`.
    pub feature: String,
    /// What it adds to the log-odds of the role against the strongest other one.
    pub weight: f64,
}

impl Feature {
    pub(crate) fn new(feature: String, weight: f32) -> Self {
        Self {
            feature,
            weight: (f64::from(weight) * 1000.0).round() / 1000.0,
        }
    }
}

/// A training instance that resembles an argument.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Neighbour {
    /// Its predicate and its words: `gave: to Bob`.
    pub text: String,
    /// Its role in the training data.
    pub role: String,
    /// How many features it has in common with the argument.
    pub shared_features: usize,
}
