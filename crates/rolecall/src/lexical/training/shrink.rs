//! A smaller encoder cut from the one that a run starts with: fewer layers, and narrower ones.

use rolecall_nn::{EncoderConfig, Tensor, Weights};

use super::data::TrainingData;
use super::learner::Learner;
use super::recipe::{Recipe, Shrink};
use super::schedule::Schedule;
use super::spool::Entry;
use crate::lexical::file::LexicalModel;
use crate::vector::add_product;
use crate::{Error, Result};

/// Few, since each costs a step of the whole model, and a resumed run takes them again.
const BATCHES_TO_WEIGH: usize = 24;

impl Shrink {
    /// Refuses what `model`'s encoder cannot give.
    pub(super) fn check(&self, model: &LexicalModel) -> Result<()> {
        let EncoderConfig {
            layers,
            intermediate,
            ..
        } = model.settings.encoder;
        let is_lowest = self.layers.iter().copied().eq(1..=self.layers.len());
        let fault = if !self.layers.is_sorted_by(|a, b| a < b)
            || self.layers.iter().any(|it| !(1..=layers).contains(it))
        {
            format!("`layers` must be rising numbers from 1 to {layers}, the encoder's last layer")
        } else if self
            .units
            .is_some_and(|it| !(1..=intermediate).contains(&it))
        {
            format!("`units` must be from 1 to {intermediate}, as many as the encoder has")
        } else if model.settings.base.is_some() && (self.units.is_some() || !is_lowest) {
            "adapters leave their encoder as it is, so [shrink] can only keep its lowest `layers`"
                .to_owned()
        } else {
            return Ok(());
        };
        Err(Error::Options(fault))
    }
}

/// Cuts `model` down, and returns its learner. That of the `whole` model weighs the units.
pub(super) fn shrink(
    model: &mut LexicalModel,
    mut whole: Learner,
    recipe: &Recipe,
    data: &mut TrainingData,
    entries: &[Vec<Entry>],
) -> Result<Learner> {
    if let Some(units) = recipe.shrink.units {
        let mut importance = Importance::new(&model.settings.encoder);
        let schedule = Schedule::new(recipe, entries);
        for (step, batch) in schedule
            .batches(0)
            .iter()
            .take(BATCHES_TO_WEIGH)
            .enumerate()
        {
            whole.differentiate(
                &data.examples(recipe, &whole, batch, step, schedule.steps())?,
                step,
            )?;
            importance.add(&model.weights, &whole.network.gradients()?);
        }
        importance.keep_units(model, units);
    }
    keep_layers(model, &recipe.shrink.layers);
    Learner::new(model, whole.objective, recipe, data.subwords.mask)
}

/// Keeps these layers, counted from 1, or all of them if none is named.
fn keep_layers(model: &mut LexicalModel, layers: &[usize]) {
    if layers.is_empty() {
        return;
    }
    let renumber = |name: String| {
        let Some((index, part)) = (name.strip_prefix("layers.")).and_then(|it| it.split_once('.'))
        else {
            return Some(name);
        };
        let place = layers.iter().position(|it| index.parse() == Ok(it - 1))?;
        Some(format!("layers.{place}.{part}"))
    };
    let weights = std::mem::take(&mut model.weights).into_iter();
    model.weights = weights
        .filter_map(|(name, it)| Some((renumber(name)?, it)))
        .collect();
    model.settings.encoder.layers = layers.len();
}

/// `[layers, units]`: what the loss would notice of losing each feed-forward unit.
struct Importance(Vec<Vec<f32>>);

impl Importance {
    fn new(encoder: &EncoderConfig) -> Self {
        Self(vec![vec![0.0; encoder.intermediate]; encoder.layers])
    }

    /// Adds one batch's first-order estimate, |Σ_i w[i,u]·∂loss/∂w[i,u]| over unit u's outputs.
    fn add(&mut self, weights: &Weights, gradients: &Weights) {
        for (layer, sums) in self.0.iter_mut().enumerate() {
            let name = format!("layers.{layer}.contract.weight");
            let mut change = vec![0.0; sums.len()];
            let [weights, gradients] =
                [weights, gradients].map(|it| it[&name].values.chunks(sums.len()));
            for (weights, gradients) in weights.zip(gradients) {
                add_product(&mut change, weights, gradients);
            }
            (sums.iter_mut().zip(change)).for_each(|(sum, change)| *sum += change.abs());
        }
    }

    /// Keeps the `units` most important of each layer.
    fn keep_units(&self, model: &mut LexicalModel, units: usize) {
        for (layer, sums) in self.0.iter().enumerate() {
            let mut kept = Vec::from_iter(0..sums.len());
            kept.sort_by(|&a, &b| sums[b].total_cmp(&sums[a]));
            kept.truncate(units);
            for (part, axis) in [
                ("expand.weight", 0),
                ("expand.bias", 0),
                ("contract.weight", 1),
            ] {
                let name = format!("layers.{layer}.{part}");
                model
                    .weights
                    .entry(name)
                    .and_modify(|it| *it = select(it, axis, &kept));
            }
        }
        model.settings.encoder.intermediate = units;
    }
}

/// The slices of `tensor` at these places along an axis.
fn select(tensor: &Tensor, axis: usize, places: &[usize]) -> Tensor {
    let slice: usize = tensor.shape[axis + 1..].iter().product();
    let mut shape = tensor.shape.clone();
    shape[axis] = places.len();
    let blocks = tensor.values.chunks(tensor.shape[axis] * slice);
    let values = blocks.flat_map(|block| {
        places
            .iter()
            .flat_map(move |at| &block[at * slice..][..slice])
    });
    Tensor {
        shape,
        values: values.copied().collect(),
    }
}
