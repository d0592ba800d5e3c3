//! Everything that decides a training run. docs/training.md explains each key.

use std::fmt::Display;
use std::ops::RangeBounds;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::file::read_toml;
use crate::lexical::Architecture;
use crate::store::lasting_name;
use crate::{Decode, Error, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    pub name: String,
    /// A hub name or a folder.
    pub encoder: Option<String>,
    /// A model to go on from, in place of `encoder` and `[model]`.
    pub init: Option<String>,
    /// The run starts from the mean of the weights of these models and of `init`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blend: Vec<String>,
    pub seed: u64,
    /// The first picks the best epoch; all of them fit the confidences.
    pub dev: Vec<PathBuf>,
    /// PropBank's frame files, for rolesets that the corpora lack.
    pub frames: Option<PathBuf>,
    /// Also score the kind of each numbered role, which the frame files give.
    pub role_kinds: bool,
    /// Fit the confidences on the dev data. A teacher's labels would make them too high.
    pub calibrate: bool,
    /// How dev data is decoded.
    pub decode: Decode,
    pub credits: Vec<String>,
    pub train: Vec<Corpus>,
    pub model: Architecture,
    pub shrink: Shrink,
    pub teachers: Teachers,
    pub loss: Loss,
    pub augment: Augment,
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
    /// A teacher labelled it, so its rolesets may be guesses, and the model learns no new ones.
    pub model_labelled: bool,
    /// The recipe's teachers read it. Where they do not, its labels are the whole target.
    pub taught: bool,
}

/// What to keep of the encoder; by default all of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shrink {
    /// Counted from 1.
    pub layers: Vec<usize>,
    /// Of each layer's feed-forward block.
    pub units: Option<usize>,
}

/// Models that read every batch, and whose probabilities are targets beside the corpora's labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Teachers {
    pub models: Vec<String>,
    /// Their part of the targets, which they split evenly.
    pub share: f32,
    /// Weight of staying near the tower outputs of the first, whose heads the student starts with.
    pub hints: f32,
    /// `share` and `hints` fall to zero over this part of the run, for a student that outgrows them.
    pub fade: Option<f32>,
}

impl Default for Teachers {
    fn default() -> Self {
        Self {
            models: Vec::new(),
            share: 0.5,
            hints: 0.0,
            fade: None,
        }
    }
}

impl Teachers {
    /// How much of `share` and `hints` is left when this part of the run is done.
    pub(super) fn strength(&self, progress: f32) -> f32 {
        self.fade.map_or(1.0, |end| (1.0 - progress / end).max(0.0))
    }
}

/// The share of sentences that are rewritten in each way; they keep their labels.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Augment {
    /// No articles or final stop, and half of them in Title Case.
    pub headline: f32,
    pub capitals: f32,
    /// Lower case without punctuation.
    pub unpunctuated: f32,
    /// Run together with another sentence.
    pub joined: f32,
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
    /// With adapters, run the frozen encoder in int8: faster steps, slightly noisy gradients.
    pub int8_base: bool,
    /// So many of the lowest layers do not train, which spares their backward pass.
    pub frozen_layers: usize,
    /// Also try the mean of the weights after this many last epochs.
    pub average_last: usize,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            name: String::new(),
            encoder: None,
            init: None,
            blend: Vec::new(),
            seed: 1,
            dev: Vec::new(),
            frames: None,
            role_kinds: false,
            calibrate: true,
            decode: Decode::Marginal,
            credits: Vec::new(),
            train: Vec::new(),
            model: Architecture::default(),
            shrink: Shrink::default(),
            teachers: Teachers::default(),
            loss: Loss::default(),
            augment: Augment::default(),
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
            model_labelled: false,
            taught: true,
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
            int8_base: false,
            frozen_layers: 0,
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
                !self.blend.is_empty() && self.init.is_none(),
                "`blend` mixes other models into `init`; name one there",
            ),
            (
                self.role_kinds && self.frames.is_none(),
                "`role_kinds` come from the frame files; name their folder in `frames`",
            ),
            (
                self.teachers.hints > 0.0 && !self.has_its_teachers_heads(),
                "`hints` need a teacher with the student's own heads; put one in `models`, and if there is an `init`, put that first",
            ),
            (
                !self.teachers.models.is_empty() && !self.train.iter().any(|it| it.taught),
                "the teachers have nothing to read, since every corpus has `taught = false`; leave `[teachers]` out",
            ),
            (
                self.shrink.units.is_some() && self.optimizer.frozen_layers > 0,
                "a layer that loses `units` must train again; leave `frozen_layers` out",
            ),
            (self.seed > i64::MAX as u64, "the seed must be below 2^63"),
        ];
        match faults.into_iter().find(|(found, _)| *found) {
            Some((_, message)) => Err(Error::Options(message.to_owned())),
            None => (self.check_ranges().and_then(|()| self.model.check())).map_err(Error::Options),
        }
    }

    /// A run of no steps only fits the confidences of its starting model, and scores it.
    pub(super) fn takes_steps(&self) -> bool {
        self.optimizer.max_steps != Some(0)
    }

    fn has_its_teachers_heads(&self) -> bool {
        self.teachers.models.first().is_some_and(|teacher| {
            (self.init.iter()).all(|init| lasting_name(teacher) == lasting_name(init))
        })
    }

    fn check_ranges(&self) -> std::result::Result<(), String> {
        let it = &self.optimizer;
        for (key, count) in [
            ("max_words", Some(it.max_words)),
            ("batch_words", it.batch_words),
            ("max_steps", it.max_steps.filter(|_| self.init.is_none())),
        ] {
            require(key, count.unwrap_or(1), 1.., "at least 1")?;
        }
        require("epochs", it.epochs, 1..=100_000, "from 1 to 100000")?;
        require("adapter_rank", it.adapter_rank, ..=4096, "at most 4096")?;
        require("clip", it.clip, f32::MIN_POSITIVE.., "above 0")?;
        for (key, share) in [
            ("warmup", it.warmup),
            ("encoder_dropout", it.encoder_dropout),
            ("head_dropout", it.head_dropout),
            ("word_dropout", it.word_dropout),
            ("headline", self.augment.headline),
            ("capitals", self.augment.capitals),
            ("unpunctuated", self.augment.unpunctuated),
            ("joined", self.augment.joined),
        ] {
            require(key, share, 0.0..1.0, "from 0 to below 1")?;
        }
        require("share", self.teachers.share, 0.0..=1.0, "from 0 to 1")?;
        require(
            "fade",
            self.teachers.fade.unwrap_or(1.0),
            f32::MIN_POSITIVE..,
            "above 0",
        )?;
        let amounts = [
            ("hints", Some(self.teachers.hints)),
            ("weight_decay", Some(it.weight_decay)),
            ("layer_decay", Some(it.layer_decay)),
            ("syntax", Some(self.loss.syntax)),
            ("encoder_rate", it.encoder_rate),
            ("head_rate", it.head_rate),
        ];
        let weights = self.train.iter().flat_map(|corpus| {
            [
                ("weight", Some(corpus.weight)),
                ("final_weight", corpus.final_weight),
            ]
        });
        amounts
            .into_iter()
            .chain(weights)
            .try_for_each(|(key, amount)| {
                require(key, amount.unwrap_or(0.0), 0.0..=1000.0, "from 0 to 1000")
            })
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

fn require<T: PartialOrd + Display>(
    key: &str,
    value: T,
    range: impl RangeBounds<T>,
    in_words: &str,
) -> std::result::Result<(), String> {
    (range.contains(&value).then_some(()))
        .ok_or_else(|| format!("`{key}` must be {in_words}, not {value}"))
}
