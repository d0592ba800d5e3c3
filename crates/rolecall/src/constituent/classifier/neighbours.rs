//! k nearest neighbours. Instances are the nearer the more features they share, a feature
//! counting for more if it is rare, or says much about the label.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::SHOWN;
use super::examples::Examples;
use crate::constituent::features::Key;
use crate::engine::Neighbour;

#[derive(Serialize, Deserialize)]
struct Instance {
    label: u8,
    keys: Vec<Key>,
    note: String,
}

/// How many instances of the labels' overall shares are mixed into a feature's own.
const SMOOTHING: f32 = 2.0;

/// A feature weighs rarity^`rarity` · information^`information`, and a neighbour's vote
/// (its similarity / the nearest's)^`sharpness`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Weighting {
    pub rarity: f32,
    pub information: f32,
    pub sharpness: f32,
}

impl Default for Weighting {
    fn default() -> Self {
        Self {
            rarity: 0.5,
            information: 1.5,
            sharpness: 8.0,
        }
    }
}

impl Weighting {
    fn of_formats_1_and_2() -> Self {
        Self {
            rarity: 1.0,
            information: 0.0,
            sharpness: 4.0,
        }
    }

    pub fn is_sound(&self) -> bool {
        let powers = [self.rarity, self.information, self.sharpness];
        powers.iter().all(|power| (0.0..=16.0).contains(power))
    }
}

#[derive(Default)]
struct Posting {
    weight: f32,
    instances: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Neighbours {
    k: usize,
    #[serde(default = "Weighting::of_formats_1_and_2")]
    weighting: Weighting,
    instances: Vec<Instance>,
    /// The instances that have each feature.
    #[serde(skip)]
    postings: FxHashMap<Key, Posting>,
}

/// KL(P(label | feature) ‖ P(label)), from the labels of the instances that have the feature.
/// It is never 0, so that instances which share only a useless feature are still neighbours.
fn information(labels: impl ExactSizeIterator<Item = u8>, overall: &[f32]) -> f32 {
    let total = labels.len() as f32 + SMOOTHING;
    let mut counts: Vec<_> = overall.iter().map(|share| share * SMOOTHING).collect();
    labels.for_each(|label| counts[usize::from(label)] += 1.0);
    let pairs = counts
        .iter()
        .zip(overall)
        .filter(|(_, share)| **share > 0.0);
    let terms = pairs.map(|(count, share)| count / total * (count / total / share).ln());
    terms.sum::<f32>().max(1e-4)
}

impl Neighbours {
    pub fn new(examples: &Examples, k: usize, weighting: Weighting) -> Self {
        let instance = |(index, bounds): (usize, &[usize])| Instance {
            label: examples.answers[index],
            keys: examples.keys[bounds[0]..bounds[1]].to_vec(),
            note: examples.notes.get(index).cloned().unwrap_or_default(),
        };
        let instances = examples
            .bounds
            .windows(2)
            .enumerate()
            .map(instance)
            .collect();
        let mut neighbours = Self {
            k,
            weighting,
            instances,
            postings: FxHashMap::default(),
        };
        neighbours.load(examples.labels.len());
        neighbours
    }

    /// Builds the index, and says whether the instances are sound.
    pub fn load(&mut self, labels: usize) -> bool {
        let has_label = |instance: &Instance| usize::from(instance.label) < labels;
        if self.k == 0 || !self.weighting.is_sound() || !self.instances.iter().all(has_label) {
            return false;
        }
        let total = self.instances.len() as f32;
        let mut overall = vec![0.0; labels];
        for (index, instance) in (0..).zip(&self.instances) {
            overall[usize::from(instance.label)] += 1.0 / total;
            for &key in &instance.keys {
                self.postings.entry(key).or_default().instances.push(index);
            }
        }
        for Posting { weight, instances } in self.postings.values_mut() {
            let rarity = (1.0 + total / instances.len() as f32).ln();
            let seen = instances
                .iter()
                .map(|&it| self.instances[it as usize].label);
            *weight = rarity.powf(self.weighting.rarity)
                * information(seen, &overall).powf(self.weighting.information);
        }
        true
    }

    pub fn knows(&self, key: Key) -> bool {
        self.postings.contains_key(&key)
    }

    /// The k nearest instances and all that tie with the last, each with its similarity.
    fn nearest(&self, keys: &[Key]) -> Vec<(&Instance, f32)> {
        let mut similarities = vec![0.0f32; self.instances.len()];
        for posting in keys.iter().filter_map(|key| self.postings.get(key)) {
            for &index in &posting.instances {
                similarities[index as usize] += posting.weight;
            }
        }
        let mut ranked = Vec::from_iter(
            similarities
                .iter()
                .copied()
                .filter(|&similarity| similarity > 0.0),
        );
        let Some(last) = ranked.len().min(self.k).checked_sub(1) else {
            return Vec::new();
        };
        let least = *ranked.select_nth_unstable_by(last, |a, b| b.total_cmp(a)).1;
        self.instances
            .iter()
            .zip(similarities)
            .filter(|&(_, similarity)| similarity >= least)
            .collect()
    }

    /// Fills in each label's share of the neighbours; `None` if no instance shares a feature.
    pub fn vote(&self, keys: &[Key], shares: &mut [f32]) -> Option<()> {
        let nearest = self.nearest(keys);
        let top = nearest
            .iter()
            .map(|&(_, similarity)| similarity)
            .reduce(f32::max)?;
        for (instance, similarity) in nearest {
            shares[usize::from(instance.label)] +=
                (similarity / top).powf(self.weighting.sharpness);
        }
        let total: f32 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        Some(())
    }

    /// The nearest instances; of those that tie, the ones with `label` first.
    pub fn show(&self, keys: &[Key], labels: &[String], label: usize) -> Vec<Neighbour> {
        let mut nearest = self.nearest(keys);
        let differs = |instance: &Instance| usize::from(instance.label) != label;
        nearest.sort_by(|a, b| b.1.total_cmp(&a.1).then(differs(a.0).cmp(&differs(b.0))));
        let show = |(instance, _): (&Instance, f32)| Neighbour {
            text: instance.note.clone(),
            role: labels[usize::from(instance.label)].clone(),
            shared_features: keys
                .iter()
                .filter(|key| instance.keys.contains(key))
                .count(),
        };
        nearest.into_iter().take(SHOWN).map(show).collect()
    }
}
