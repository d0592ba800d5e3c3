//! What a model says about itself.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Card {
    /// `lexical`, `constituent` or `checkpoint`.
    pub kind: String,
    pub name: String,
    /// The release that wrote the file.
    pub written_by: String,
    pub encoder: String,
    /// Who made the training data and the encoder, and under which licence.
    pub credits: Vec<String>,
    /// Measured on dev data at the end of training, in percent.
    pub scores: Vec<(String, f64)>,
    /// The recipe, as TOML.
    pub recipe: String,
}

impl Card {
    pub(crate) const ENTRY: &str = "card";

    pub(crate) fn new(kind: &str) -> Self {
        Self {
            kind: kind.to_owned(),
            written_by: format!("rolecall {}", env!("CARGO_PKG_VERSION")),
            ..Self::default()
        }
    }
}
