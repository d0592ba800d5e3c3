//! Everything that decides a training run. docs/training.md explains each key.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::lexical::Architecture;
use crate::{Decode, Error, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    pub name: String,
    /// A hub name or a folder.
    pub encoder: Option<String>,
    /// A model to go on from, in place of `encoder` and `[model]`.
    pub init: Option<String>,
    pub seed: u64,
    /// The first picks the best epoch; all of them fit the confidences.
    pub dev: Vec<PathBuf>,
    /// PropBank's frame files, for rolesets that the corpora lack.
    pub frames: Option<PathBuf>,
    /// How dev data is decoded.
    pub decode: Decode,
    pub credits: Vec<String>,
    pub train: Vec<Corpus>,
    pub model: Architecture,
    pub loss: Loss,
    pub optimizer: Optimizer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Corpus {
    pub path: PathBuf,
    /// How often each sentence is seen in an epoch, on average.
    pub weight: f32,
    /// The weight in the last epoch, reached in even steps.
    pub final_weight: Option<f32>,
    /// Unmarked words may be predicates, whatever the file says.
    pub partial: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Loss {
    /// Score the root link and normalise over all roots, as equation 9 does.
    pub all_roots: bool,
    /// Where there is a parse, fix each argument's head to its content head.
    pub guide_heads: bool,
    /// Weight of predicting tags, governors and constituents as an extra task.
    pub syntax: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Optimizer {
    pub epochs: usize,
    /// Shortens the run, and its schedule with it.
    pub max_steps: Option<usize>,
    pub batch_words: Option<usize>,
    /// Longer training sentences are left out.
    pub max_words: usize,
    pub encoder_rate: Option<f32>,
    pub head_rate: Option<f32>,
    pub layer_decay: f32,
    /// Share of the steps over which the rates rise; they then fall to zero.
    pub warmup: f32,
    pub weight_decay: f32,
    /// Largest norm of the gradient of the loss per word.
    pub clip: f32,
    pub encoder_dropout: f32,
    pub head_dropout: f32,
    /// Share of subwords that are masked.
    pub word_dropout: f32,
    pub train_word_embeddings: bool,
    /// Above 0, train low-rank adapters and leave the encoder out of the model file.
    pub adapter_rank: usize,
    /// Also try the mean of the weights after this many last epochs.
    pub average_last: usize,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            name: String::new(),
            encoder: None,
            init: None,
            seed: 1,
            dev: Vec::new(),
            frames: None,
            decode: Decode::Marginal,
            credits: Vec::new(),
            train: Vec::new(),
            model: Architecture::default(),
            loss: Loss::default(),
            optimizer: Optimizer::default(),
        }
    }
}

impl Default for Corpus {
    fn default() -> Self {
        Self {
            path: PathBuf::new(),
            weight: 1.0,
            final_weight: None,
            partial: false,
        }
    }
}

impl Default for Loss {
    fn default() -> Self {
        Self {
            all_roots: false,
            guide_heads: true,
            syntax: 0.0,
        }
    }
}

impl Default for Optimizer {
    fn default() -> Self {
        Self {
            epochs: 6,
            max_steps: None,
            batch_words: None,
            max_words: 128,
            encoder_rate: None,
            head_rate: None,
            layer_decay: 1.0,
            warmup: 0.1,
            weight_decay: 0.01,
            clip: 2.0,
            encoder_dropout: 0.1,
            head_dropout: 0.1,
            word_dropout: 0.0,
            train_word_embeddings: false,
            adapter_rank: 0,
            average_last: 0,
        }
    }
}

impl Recipe {
    pub fn read(path: &Path) -> Result<Self> {
        read_toml(path)
    }

    pub(crate) fn to_toml(&self) -> String {
        toml::to_string(self).unwrap_or_default()
    }

    pub(crate) fn check(&self) -> Result<()> {
        let it = &self.optimizer;
        let shares = [
            it.warmup,
            it.encoder_dropout,
            it.head_dropout,
            it.word_dropout,
        ];
        let mut amounts = vec![it.weight_decay, it.layer_decay, self.loss.syntax];
        amounts.extend([it.encoder_rate, it.head_rate].into_iter().flatten());
        amounts.extend(
            self.train
                .iter()
                .flat_map(|corpus| [corpus.weight, corpus.final_weight.unwrap_or(0.0)]),
        );
        let counts = [
            it.epochs,
            it.max_words,
            it.batch_words.unwrap_or(1),
            it.max_steps.unwrap_or(1),
        ];
        let faults = [
            (
                self.train.is_empty(),
                "no training data: give --train FILE, or [[train]] in a recipe",
            ),
            (
                self.dev.is_empty(),
                "no dev data: give --dev FILE, or `dev` in a recipe",
            ),
            (
                self.encoder.is_none() && self.init.is_none(),
                "nothing to start from: give --encoder HUB_ID|DIR or --init MODEL",
            ),
            (
                self.encoder.is_some() && self.init.is_some(),
                "give an encoder or a model to start from, not both",
            ),
            (
                counts.contains(&0),
                "epochs, max_steps, batch_words and max_words must be at least 1",
            ),
            (
                it.epochs > 100_000 || it.adapter_rank > 4096,
                "epochs may be at most 100000, and adapter_rank 4096",
            ),
            (
                !shares.iter().all(|share| (0.0..1.0).contains(share)),
                "warmup and the dropouts must be from 0 to below 1",
            ),
            (
                !amounts.iter().all(|amount| (0.0..=1000.0).contains(amount)),
                "rates, decays and weights must be from 0 to 1000",
            ),
            (it.clip.is_nan() || it.clip <= 0.0, "clip must be above 0"),
            (self.seed > i64::MAX as u64, "the seed must be below 2^63"),
        ];
        match faults.into_iter().find(|(found, _)| *found) {
            Some((_, message)) => Err(Error::Options(message.to_owned())),
            None => self.model.check().map_err(Error::Options),
        }
    }

    /// Fills in what the recipe leaves open. A trained model, or a wide encoder, needs smaller steps.
    pub(crate) fn settle(&mut self, hidden: usize) {
        let adapting = self.init.is_some();
        let it = &mut self.optimizer;
        let from_scratch = if hidden <= 512 || it.adapter_rank > 0 {
            2e-4
        } else {
            5e-5
        };
        it.encoder_rate.get_or_insert(if adapting {
            from_scratch / 4.0
        } else {
            from_scratch
        });
        it.head_rate
            .get_or_insert(if adapting { 5e-4 } else { 1e-3 });
        it.batch_words
            .get_or_insert(if adapting { 150 } else { 500 });
    }
}

/// Reads a recipe of either engine; the parser's message has the line.
pub(crate) fn read_toml<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let text = std::fs::read_to_string(path).map_err(Error::io(path))?;
    toml::from_str(&text).map_err(|error| Error::Options(format!("{}: {error}", path.display())))
}
