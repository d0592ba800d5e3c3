//! k nearest neighbours. Instances are the nearer the more features they share, a rare feature
//! counting for more than a common one.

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

#[derive(Serialize, Deserialize)]
pub(super) struct Neighbours {
    k: usize,
    instances: Vec<Instance>,
    /// The instances that have each feature.
    #[serde(skip)]
    postings: FxHashMap<Key, Vec<u32>>,
}

impl Neighbours {
    pub fn new(examples: &Examples, k: usize) -> Self {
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
            instances,
            postings: FxHashMap::default(),
        };
        neighbours.load(examples.labels.len());
        neighbours
    }

    /// Builds the index, and says whether the instances are sound.
    pub fn load(&mut self, labels: usize) -> bool {
        for (index, instance) in (0..).zip(&self.instances) {
            instance
                .keys
                .iter()
                .for_each(|&key| self.postings.entry(key).or_default().push(index));
        }
        self.k > 0
            && self
                .instances
                .iter()
                .all(|instance| usize::from(instance.label) < labels)
    }

    pub fn knows(&self, key: Key) -> bool {
        self.postings.contains_key(&key)
    }

    /// The k nearest instances and all that tie with the last, each with its similarity.
    fn nearest(&self, keys: &[Key]) -> Vec<(&Instance, f32)> {
        let mut similarities = vec![0.0f32; self.instances.len()];
        for sharers in keys.iter().filter_map(|key| self.postings.get(key)) {
            let rarity = (1.0 + self.instances.len() as f32 / sharers.len() as f32).ln();
            sharers
                .iter()
                .for_each(|&index| similarities[index as usize] += rarity);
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
            shares[usize::from(instance.label)] += (similarity / top).powi(4);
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
