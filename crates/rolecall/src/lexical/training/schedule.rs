//! Which sentences each step sees, and how far it moves. All of it follows from the seed,
//! so a resumed run needs only its step.

use super::recipe::Recipe;
use super::spool::Entry;

/// A generator for one purpose at one point of the run.
pub(super) fn random(seed: u64, purpose: u64, index: usize) -> fastrand::Rng {
    let mix = |state: u64, value: u64| fastrand::Rng::with_seed(state ^ value).u64(..);
    fastrand::Rng::with_seed(mix(mix(mix(0, seed), purpose), index as u64))
}

pub(super) const SHUFFLE: u64 = 1;
pub(super) const DROPOUT: u64 = 2;
pub(super) const DITHER: u64 = 3;
pub(super) const AUGMENT: u64 = 4;
pub(super) const READINGS: u64 = 5;

pub(super) struct Schedule<'a> {
    recipe: &'a Recipe,
    corpora: &'a [Vec<Entry>],
    /// For each epoch, the number of steps done when it ends.
    pub epoch_ends: Vec<usize>,
}

impl<'a> Schedule<'a> {
    pub fn new(recipe: &'a Recipe, corpora: &'a [Vec<Entry>]) -> Self {
        let mut schedule = Self {
            recipe,
            corpora,
            epoch_ends: Vec::new(),
        };
        let limit = recipe.optimizer.max_steps.unwrap_or(usize::MAX);
        while schedule.epoch_ends.len() < recipe.optimizer.epochs && schedule.steps() < limit {
            let end = schedule.steps() + schedule.batches(schedule.epoch_ends.len()).len();
            schedule.epoch_ends.push(end.min(limit));
        }
        schedule
    }

    pub fn steps(&self) -> usize {
        self.epoch_ends.last().copied().unwrap_or(0)
    }

    /// Sentences are packed without padding, so batches need no sorting by length.
    pub fn batches(&self, epoch: usize) -> Vec<Vec<&'a Entry>> {
        let optimizer = &self.recipe.optimizer;
        let mut random = random(self.recipe.seed, SHUFFLE, epoch);
        let progress = epoch as f32 / (optimizer.epochs - 1).max(1) as f32;
        let mut drawn = Vec::new();
        for (corpus, entries) in self.recipe.train.iter().zip(self.corpora) {
            let weight = corpus.weight
                + (corpus.final_weight.unwrap_or(corpus.weight) - corpus.weight) * progress;
            for entry in entries {
                let times = weight as usize + usize::from(random.f32() < weight.fract());
                drawn.extend(std::iter::repeat_n(entry, times));
            }
        }
        random.shuffle(&mut drawn);

        let mut batches = Vec::new();
        let (mut batch, mut words) = (Vec::new(), 0);
        for entry in drawn {
            batch.push(entry);
            words += entry.words();
            if Some(words) >= optimizer.batch_words {
                batches.push(std::mem::take(&mut batch));
                words = 0;
            }
        }
        batches.extend((!batch.is_empty()).then_some(batch));
        batches
    }

    /// The share of the full learning rates at a step, counted from 0.
    pub fn rate_share(&self, step: usize) -> f32 {
        let steps = self.steps() as f32;
        let warmup = (steps * self.recipe.optimizer.warmup).max(1.0);
        ((step + 1) as f32 / warmup)
            .min((steps - step as f32) / (steps - warmup).max(1.0))
            .min(1.0)
    }
}
