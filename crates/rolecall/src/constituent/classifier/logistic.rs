//! Multinomial logistic regression with an L2 penalty, by AdaGrad.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::examples::Examples;
use super::linear::Linear;
use crate::constituent::features::Key;
use crate::vector::cross_entropy;

/// A label's gradient under this is not applied, which spares most of the work.
const NEGLIGIBLE: f32 = 1e-3;

/// How one classifier is fitted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Regression {
    pub epochs: usize,
    pub rate: f32,
    /// λ in Σ loss + λ/2·‖w‖².
    pub l2: f32,
    /// Rarer features are dropped.
    pub min_count: u32,
    /// Only this many weights are kept, six bytes each.
    pub max_weights: usize,
}

impl Default for Regression {
    fn default() -> Self {
        Self {
            epochs: 6,
            rate: 0.2,
            l2: 0.5,
            min_count: 1,
            max_weights: 2_000_000,
        }
    }
}

/// The instances over dense feature numbers.
struct Indexed {
    /// Each feature's key and number of instances.
    features: Vec<(Key, u32)>,
    ids: Vec<u32>,
    bounds: Vec<usize>,
}

fn index(examples: &Examples, min_count: u32) -> Indexed {
    let (mut numbers, mut seen) = (FxHashMap::default(), Vec::<(Key, u32)>::new());
    let mut ids = Vec::with_capacity(examples.keys.len());
    for &key in &examples.keys {
        let id = *numbers.entry(key).or_insert_with(|| {
            seen.push((key, 0));
            seen.len() as u32 - 1
        });
        seen[id as usize].1 += 1;
        ids.push(id);
    }
    let mut features = Vec::new();
    let mut renumber = |&(key, count)| {
        (count >= min_count).then(|| {
            features.push((key, count));
            features.len() as u32 - 1
        })
    };
    let kept: Vec<Option<u32>> = seen.iter().map(&mut renumber).collect();
    let (mut bounds, mut length) = (vec![0], 0);
    for instance in examples.bounds.windows(2) {
        for at in instance[0]..instance[1] {
            if let Some(id) = kept[ids[at] as usize] {
                ids[length] = id;
                length += 1;
            }
        }
        bounds.push(length);
    }
    Indexed {
        features,
        ids,
        bounds,
    }
}

pub(super) fn fit(examples: &Examples, settings: &Regression, seed: u64) -> Linear {
    let Indexed {
        features,
        ids,
        bounds,
    } = index(examples, settings.min_count);
    let labels = examples.labels.len();
    let mut weights = vec![0.0f32; features.len() * labels];
    // Summed squared gradients, one for all of a feature's labels.
    let mut squares = vec![0.05f32; features.len()];
    let mut order = Vec::from_iter(0..examples.answers.len());
    let (mut rng, mut gradient, mut moved) = (
        fastrand::Rng::with_seed(seed),
        vec![0.0; labels],
        Vec::new(),
    );
    for epoch in 0..settings.epochs {
        rng.shuffle(&mut order);
        let rate = settings.rate * (1.0 - epoch as f32 / settings.epochs as f32);
        for &instance in &order {
            let active = &ids[bounds[instance]..bounds[instance + 1]];
            gradient.fill(0.0);
            for &id in active {
                let row = &weights[id as usize * labels..][..labels];
                gradient
                    .iter_mut()
                    .zip(row)
                    .for_each(|(score, weight)| *score += weight);
            }
            cross_entropy(&mut gradient, examples.answers[instance].into());
            moved.clear();
            moved.extend(
                gradient
                    .iter()
                    .copied()
                    .enumerate()
                    .filter(|(_, slope)| slope.abs() > NEGLIGIBLE),
            );
            let square: f32 = moved.iter().map(|(_, slope)| slope * slope).sum();
            for &id in active.iter().filter(|_| !moved.is_empty()) {
                let id = id as usize;
                squares[id] += square;
                let step = rate / squares[id].sqrt();
                moved
                    .iter()
                    .for_each(|&(label, slope)| weights[id * labels + label] -= step * slope);
            }
        }
        // An epoch's worth of the penalty, as a proximal step with each feature's own step size.
        for (row, square) in weights.chunks_exact_mut(labels.max(1)).zip(&squares) {
            let shrink = 1.0 / (1.0 + settings.l2 * rate / square.sqrt());
            row.iter_mut().for_each(|weight| *weight *= shrink);
        }
    }
    Linear::new(heaviest(&features, &weights, labels, settings.max_weights))
}

/// The weights that move the most instances furthest.
fn heaviest(
    features: &[(Key, u32)],
    weights: &[f32],
    labels: usize,
    limit: usize,
) -> Vec<(Key, u8, f32)> {
    let (mut ranked, mut sorted) = (Vec::new(), Vec::new());
    for (&(key, count), row) in features.iter().zip(weights.chunks_exact(labels.max(1))) {
        // Softmax ignores a shift, and this one leaves the most zeros.
        row.clone_into(&mut sorted);
        let median = *sorted
            .select_nth_unstable_by((labels - 1) / 2, f32::total_cmp)
            .1;
        for (label, weight) in (0..=u8::MAX)
            .zip(row)
            .map(|(label, weight)| (label, weight - median))
        {
            if weight.abs() > 0.01 {
                ranked.push((
                    weight.abs() * (count as f32).sqrt().sqrt(),
                    (key, label, weight),
                ));
            }
        }
    }
    if ranked.len() > limit {
        ranked.select_nth_unstable_by(limit, |a, b| b.0.total_cmp(&a.0));
        ranked.truncate(limit);
    }
    ranked.into_iter().map(|(_, weight)| weight).collect()
}
