//! A tagger and a CKY parser over the word states of a frozen lexical model.

#[cfg(feature = "training")]
mod gradient;
mod network;
#[cfg(feature = "training")]
mod training;

use network::{LABEL, Network, Sizes, TAG, push_fenceposts, rectify};
use rolecall_chart::Cky;
use rolecall_corpus::tree::{Builder, TOP, Tree, TreeError};
use rolecall_nn::inference::Stored;
use serde::{Deserialize, Serialize};
#[cfg(feature = "training")]
pub use training::ParserRecipe;
#[cfg(feature = "training")]
pub(super) use training::train;

use crate::encoder::FrozenEncoder;
use crate::store::container::{Container, ContainerWriter};
use crate::vector::argmax;
use crate::{Error, Result};

const ENTRY: &str = "parser";

/// Parts the labels of phrases over the same words: `S+VP`.
const UNARY: char = '+';

#[derive(Serialize, Deserialize)]
struct Settings {
    /// The name or path of the lexical model, and the checksum of its encoder.
    encoder: String,
    checksum: String,
    sizes: Sizes,
    tags: Vec<String>,
    labels: Vec<String>,
}

pub(super) struct Parser {
    settings: Settings,
    network: Network,
}

impl Parser {
    pub fn encoder_name(&self) -> String {
        format!(
            "that of `{}`, checksum {}",
            self.settings.encoder, self.settings.checksum
        )
    }

    /// Refuses any encoder but the one that it was trained on.
    pub fn open_encoder(&self) -> Result<FrozenEncoder> {
        let encoder = FrozenEncoder::open(&self.settings.encoder)?;
        if encoder.checksum != self.settings.checksum || encoder.width != self.network.sizes.state {
            return Err(Error::Model(format!(
                "the parser was trained on another encoder than the one that `{}` has now (checksum {}, not {}); \
                 give trees, or train the constituent model again",
                self.settings.encoder, self.settings.checksum, encoder.checksum
            )));
        }
        Ok(encoder)
    }

    pub fn parse(&self, encoder: &FrozenEncoder, sentences: &[&[&str]]) -> Result<Vec<Tree>> {
        let sizes = self.network.sizes;
        let states = encoder.states(sentences)?;
        let (mut inputs, mut hidden, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        states
            .iter()
            .for_each(|states| push_fenceposts(states, sizes.state, &mut inputs));
        self.network.apply("hidden", &inputs, &mut hidden);
        rectify(&mut hidden);
        self.network.apply("output", &hidden, &mut outputs);
        let mut rest = &mut outputs[..];
        let mut trees = Vec::new();
        for words in sentences {
            let posts;
            (posts, rest) = rest.split_at_mut((words.len() + 1) * sizes.row());
            trees.push(
                self.decode(words, posts).map_err(|error| {
                    Error::Input(format!("a sentence cannot be parsed: {error}"))
                })?,
            );
        }
        Ok(trees)
    }

    /// The tree whose phrases' log-odds sum highest. A span with negative odds only binarises it.
    fn decode(&self, words: &[&str], posts: &mut [f32]) -> std::result::Result<Tree, TreeError> {
        let (network, n) = (&self.network, words.len());
        let (mut logits, mut sums, mut scores) = (Vec::new(), Vec::new(), Vec::new());
        network.rotate(posts, 1.0);
        network.span_logits(posts, &mut logits);
        let gains = Vec::from_iter(
            (0..n)
                .flat_map(|i| &logits[i * n + i..(i + 1) * n])
                .map(|logit| logit.max(0.0)),
        );
        let mut phrases = Cky::default().parse(n, &gains);
        phrases.retain(|&(i, j)| logits[i * n + j] > 0.0 || j - i + 1 == n);
        phrases
            .iter()
            .for_each(|&span| network.push_sum(posts, span, LABEL, &mut sums));
        rectify(&mut sums);
        network.apply("label", &sums, &mut scores);
        let labels = scores
            .chunks_exact(network.sizes.labels)
            .map(|scores| &self.settings.labels[argmax(scores)]);

        let (mut builder, mut ends) = (Builder::default(), Vec::new());
        let mut phrases = phrases.into_iter().zip(labels).peekable();
        builder.open(TOP)?;
        for (index, word) in words.iter().enumerate() {
            while let Some(((_, end), chain)) = phrases.next_if(|((start, _), _)| *start == index) {
                for label in chain.split(UNARY) {
                    builder.open(label)?;
                    ends.push(end);
                }
            }
            sums.clear();
            network.push_sum(posts, (index, index), TAG, &mut sums);
            builder.leaf(&self.settings.tags[argmax(&sums)], word)?;
            while ends.pop_if(|end| *end == index).is_some() {
                builder.close()?;
            }
        }
        builder.close()?;
        builder.finish()
    }

    pub fn write(&self, file: &mut ContainerWriter) -> Result<()> {
        for (name, tensor) in &self.network.weights {
            let name = format!("{ENTRY}.{name}");
            match tensor.shape.len() {
                2 => file.stored(&name, &Stored::quantize(tensor, i8::MAX)),
                _ => file.floats(&name, &tensor.shape, &tensor.values),
            }
        }
        file.json(ENTRY, &self.settings)
    }

    pub fn read(file: &Container) -> Result<Self> {
        let mut settings: Settings = file.json(ENTRY)?;
        settings.encoder = file.referent(settings.encoder);
        let (sizes, weights) = (settings.sizes, file.weights(&format!("{ENTRY}."))?);
        let is_sound = [
            sizes.state,
            sizes.hidden,
            sizes.span,
            sizes.label,
            sizes.tags,
            sizes.labels,
        ]
        .iter()
        .all(|size| (1..1 << 20).contains(size))
            && (sizes.tags, sizes.labels) == (settings.tags.len(), settings.labels.len())
            && sizes.shapes().iter().all(|(name, shape)| {
                weights
                    .get(*name)
                    .is_some_and(|tensor| tensor.shape == *shape)
            });
        is_sound
            .then_some(Self {
                settings,
                network: Network { sizes, weights },
            })
            .ok_or_else(|| file.damaged("its parser's shapes do not fit"))
    }
}
