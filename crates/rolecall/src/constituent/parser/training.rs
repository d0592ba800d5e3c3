//! Fits the tagger and parser to word states that are computed once.

use rolecall_corpus::tree::Tree;
use rolecall_nn::{Tensor, Update, Weights, adamw};
use serde::{Deserialize, Serialize};

use super::gradient::{Example, Pass};
use super::network::{Network, Sizes};
use super::{Parser, Settings, UNARY};
use crate::constituent::training::Report;
use crate::constituent::training::corpus::Parsed;
use crate::encoder::FrozenEncoder;
use crate::{Error, Result};

const BATCH_SENTENCES: usize = 24;
/// The share of the steps in which the rate rises. It then falls to 0.
const WARM_UP: f32 = 0.03;

/// The `[parser]` table of a recipe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ParserRecipe {
    /// With 0 there is no parser, and the model needs trees.
    pub epochs: usize,
    pub batch_sentences: usize,
    pub rate: f32,
    pub weight_decay: f32,
    pub dropout: f32,
    pub hidden: usize,
    /// The width of the vectors that say whether a span is a phrase, and of those that label it.
    pub span: usize,
    pub label: usize,
}

impl Default for ParserRecipe {
    fn default() -> Self {
        Self {
            epochs: 8,
            batch_sentences: 32,
            rate: 1.5e-3,
            weight_decay: 0.05,
            dropout: 0.2,
            hidden: 640,
            span: 128,
            label: 96,
        }
    }
}

impl ParserRecipe {
    pub(in crate::constituent) fn check(&self) -> Result<()> {
        let is_sound = [self.batch_sentences, self.hidden, self.span, self.label]
            .iter()
            .all(|size| (1..=8192).contains(size))
            && [self.rate, self.weight_decay, self.dropout]
                .iter()
                .all(|share| (0.0..1.0).contains(share));
        let message = "under [parser], sizes must be from 1 to 8192, and `rate`, `weight_decay` and `dropout` from 0 to below 1";
        is_sound
            .then_some(())
            .ok_or_else(|| Error::Options(message.to_owned()))
    }
}

fn number(name: &str, names: &mut Vec<String>) -> usize {
    names
        .iter()
        .position(|known| known == name)
        .unwrap_or_else(|| {
            names.push(name.to_owned());
            names.len() - 1
        })
}

/// Each span that is a phrase, with all its labels from the top down.
fn phrases(tree: &Tree) -> Vec<(usize, usize, String)> {
    let mut phrases: Vec<(usize, usize, String)> = Vec::new();
    for node in tree.nodes().iter().skip(1).filter(|node| !node.is_leaf()) {
        match phrases.last_mut() {
            Some((i, j, chain)) if (*i, *j + 1) == (node.start, node.end) => {
                *chain = format!("{chain}{UNARY}{}", node.category())
            }
            _ => phrases.push((node.start, node.end - 1, node.category().to_owned())),
        }
    }
    phrases
}

impl Example {
    /// Adds the tree's new tags and labels to the lists.
    fn new(
        tree: &Tree,
        states: Vec<f32>,
        tags: &mut Vec<String>,
        labels: &mut Vec<String>,
    ) -> Self {
        Self {
            states,
            tags: tree.tags().map(|tag| number(tag, tags)).collect(),
            phrases: phrases(tree)
                .into_iter()
                .map(|(i, j, chain)| (i, j, number(&chain, labels)))
                .collect(),
        }
    }
}

pub(super) fn zeros(sizes: Sizes) -> Weights {
    sizes
        .shapes()
        .into_iter()
        .map(|(name, shape)| (name.to_owned(), Tensor::zeros(&shape)))
        .collect()
}

pub(super) fn initial_network(sizes: Sizes, rng: &mut fastrand::Rng) -> Network {
    let mut weights = zeros(sizes);
    for (name, tensor) in &mut weights {
        match tensor.shape[..] {
            [_, inputs] => tensor
                .values
                .fill_with(|| (2.0 * rng.f32() - 1.0) / (inputs as f32).sqrt()),
            // Few spans are phrases.
            _ if name == "width.bias" => tensor.values.fill(-3.0),
            _ => {}
        }
    }
    Network { sizes, weights }
}

pub(in crate::constituent) fn train(
    encoder: &FrozenEncoder,
    corpus: &[Parsed],
    seed: u64,
    recipe: &ParserRecipe,
    report: Report,
) -> Result<Parser> {
    let (mut tags, mut labels, mut examples) = (Vec::new(), Vec::new(), Vec::new());
    for batch in corpus.chunks(BATCH_SENTENCES) {
        let words = Vec::from_iter(
            batch
                .iter()
                .map(|parsed| Vec::from_iter(parsed.tree.words())),
        );
        for (Parsed { tree, .. }, states) in batch
            .iter()
            .zip(encoder.states(&Vec::from_iter(words.iter().map(Vec::as_slice)))?)
        {
            examples.push(Example::new(tree, states, &mut tags, &mut labels));
        }
    }
    if labels.is_empty() {
        return Err(Error::Input(
            "the training trees have no phrases, so no parser can be trained".to_owned(),
        ));
    }
    report("encoded the sentences for the parser");
    let ParserRecipe {
        hidden,
        span,
        label,
        ..
    } = *recipe;
    let sizes = Sizes {
        state: encoder.width,
        hidden,
        span,
        label,
        tags: tags.len(),
        labels: labels.len(),
    };
    let network = fit(sizes, &examples, seed, recipe, report);
    let settings = Settings {
        encoder: encoder.name.clone(),
        checksum: encoder.checksum.clone(),
        sizes,
        tags,
        labels,
    };
    Ok(Parser { settings, network })
}

fn fit(
    sizes: Sizes,
    examples: &[Example],
    seed: u64,
    recipe: &ParserRecipe,
    report: Report,
) -> Network {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut network = initial_network(sizes, &mut rng);
    let (mut gradients, mut first, mut second) = (zeros(sizes), zeros(sizes), zeros(sizes));
    let (mut order, mut pass) = (Vec::from_iter(examples), Pass::default());
    let words: usize = examples.iter().map(|example| example.tags.len()).sum();
    let steps = recipe.epochs * examples.len().div_ceil(recipe.batch_sentences);
    let mut update = Update {
        step: 0,
        encoder_rate: 0.0,
        tower_rate: 0.0,
        weight_decay: recipe.weight_decay,
        gradient_scale: 1.0,
    };
    for epoch in 1..=recipe.epochs {
        rng.shuffle(&mut order);
        let mut loss = 0.0;
        for batch in order.chunks(recipe.batch_sentences) {
            loss += network.loss(batch, recipe.dropout, &mut rng, &mut pass, &mut gradients);
            update.step += 1;
            let progress = (update.step as f32 - 0.5) / steps as f32;
            let rate = recipe.rate * (progress / WARM_UP).min(1.0 - progress);
            let moments = first.values_mut().zip(second.values_mut());
            for ((tensor, gradient), (first, second)) in network
                .weights
                .values_mut()
                .zip(gradients.values_mut())
                .zip(moments)
            {
                adamw(
                    &mut tensor.values,
                    &gradient.values,
                    &mut first.values,
                    &mut second.values,
                    rate,
                    &update,
                );
                gradient.values.fill(0.0);
            }
        }
        report(&format!(
            "parser epoch {epoch} of {}: loss {:.3} a word",
            recipe.epochs,
            loss / words as f32
        ));
    }
    network
}

impl Parser {
    pub fn parse_corpus(&self, encoder: &FrozenEncoder, corpus: &[Parsed]) -> Result<Vec<Tree>> {
        let mut trees = Vec::new();
        for batch in corpus.chunks(BATCH_SENTENCES) {
            let words = Vec::from_iter(
                batch
                    .iter()
                    .map(|parsed| Vec::from_iter(parsed.tree.words())),
            );
            trees.extend(self.parse(encoder, &Vec::from_iter(words.iter().map(Vec::as_slice)))?);
        }
        Ok(trees)
    }
}

#[cfg(test)]
mod tests {
    use super::super::network::{push_fenceposts, rectify};
    use super::*;

    #[test]
    fn it_learns_a_tree_with_unary_and_flat_phrases() {
        let tree: Tree = "(S (NP (PRP We)) (VP (VBP try) (S (VP (VBG baking) (NP (DT a) (JJ big) (NN pie))))) (. .))".parse().unwrap();
        let (mut tags, mut labels, mut rng) = (Vec::new(), Vec::new(), fastrand::Rng::with_seed(1));
        let example = Example::new(
            &tree,
            Vec::from_iter((0..7 * 8).map(|_| rng.f32() - 0.5)),
            &mut tags,
            &mut labels,
        );
        let sizes = Sizes {
            state: 8,
            hidden: 32,
            span: 16,
            label: 16,
            tags: tags.len(),
            labels: labels.len(),
        };
        let recipe = ParserRecipe {
            epochs: 200,
            rate: 0.02,
            dropout: 0.0,
            ..ParserRecipe::default()
        };
        let network = fit(sizes, std::slice::from_ref(&example), 1, &recipe, &|_| ());
        let (mut inputs, mut hidden, mut posts) = (Vec::new(), Vec::new(), Vec::new());
        push_fenceposts(&example.states, 8, &mut inputs);
        network.apply("hidden", &inputs, &mut hidden);
        rectify(&mut hidden);
        network.apply("output", &hidden, &mut posts);
        let settings = Settings {
            encoder: String::new(),
            checksum: String::new(),
            sizes,
            tags,
            labels,
        };
        assert_eq!(
            Parser { settings, network }
                .decode(&Vec::from_iter(tree.words()), &mut posts)
                .unwrap(),
            tree
        );
    }
}
