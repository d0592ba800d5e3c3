//! Teachers that read each batch as the student does, and give it soft targets.

use fastrand::Rng;
use rayon::prelude::*;
use rolecall_chart::Chart;
use rolecall_corpus::{Frame, Sentence};

use super::readings::{Piece, readings};
use super::recipe::Recipe;
use crate::Result;
use crate::encoder::spares::Spares;
use crate::engine::Engine;
use crate::lexical::LexicalEngine;
use crate::lexical::architecture::Rows;
use crate::lexical::heads::{Heads, NO_ROLE};
use crate::lexical::prior::RolePrior;
use crate::lexical::roles::{LinkedSpan, RoleScorer};
use crate::lexical::skeleton::Skeleton;
use crate::store::hub::DownloadProgress;
use crate::vector::sigmoid;

/// A span and role less probable than this is left out.
const LEAST_PROBABILITY: f32 = 0.005;

/// What one teacher makes of one sentence.
pub(super) struct Lesson {
    /// Each word's probability of being a predicate.
    pub predicates: Vec<f32>,
    /// For each predicate, frames whose shares add up to 1.
    pub frames: Vec<(Frame, f32)>,
    /// The teacher's tower outputs.
    pub rows: Vec<f32>,
}

pub(super) struct Teacher {
    engine: LexicalEngine,
    scratch: Spares<Scratch>,
    pub checksum: String,
}

#[derive(Default)]
struct Scratch {
    skeleton: Skeleton,
    chart: Chart,
    roles: RoleScorer,
}

impl Teacher {
    pub fn load_all(recipe: &Recipe, progress: DownloadProgress) -> Result<Vec<Self>> {
        let load = |name: &String| {
            let (container, _) = super::start::open_lexical(name, "a teacher must be")?;
            Ok(Self {
                engine: LexicalEngine::load(&container, progress)?,
                scratch: Spares::default(),
                checksum: container.checksum(),
            })
        };
        recipe.teachers.models.iter().map(load).collect()
    }

    /// A sentence that is too long for the teacher gets no lesson.
    pub fn teach(&self, sentences: &[Sentence], random: &mut Rng) -> Result<Vec<Option<Lesson>>> {
        let seeded: Vec<_> = sentences.iter().map(|it| (it, random.u64(..))).collect();
        let words = |(sentence, _): &(&Sentence, u64)| sentence.words.len();
        let runs = even_runs(&seeded, words, self.engine.batch_words());
        let chunks = runs.par_iter().map(|it| self.teach_together(it));
        Ok(chunks
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect())
    }

    fn teach_together(&self, seeded: &[(&Sentence, u64)]) -> Result<Vec<Option<Lesson>>> {
        let words: Vec<Vec<&str>> = (seeded.iter())
            .map(|(sentence, _)| sentence.words.iter().map(String::as_str).collect())
            .collect();
        let fits = |words: &[&str]| self.engine.words_that_fit(words) == words.len();
        let fitting: Vec<_> = words
            .iter()
            .map(Vec::as_slice)
            .filter(|it| fits(it))
            .collect();
        self.engine.with_rows(&fitting, |rows, _| {
            let mut rows = rows.into_iter();
            let lessons = seeded.iter().zip(&words).map(|(&(sentence, seed), words)| {
                let rows = fits(words).then(|| rows.next()).flatten()?;
                let (heads, random) = (&self.engine.heads, &mut Rng::with_seed(seed));
                Some((self.scratch).with(|it| it.lesson(heads, rows, sentence, words, random)))
            });
            lessons.collect()
        })
    }
}

/// Cuts `items` into runs of like size, near `best`. Their number is even, so that two threads
/// finish together.
fn even_runs<T>(items: &[T], size: impl Fn(&T) -> usize, best: usize) -> Vec<&[T]> {
    let total: usize = items.iter().map(&size).sum();
    let count = 2 * ((total + best) / (2 * best)).max(1);
    let mut done = 0;
    // An item belongs to the run that holds its middle.
    let run_at = |middle: usize| middle * count / total.max(1);
    let runs = items.chunk_by(|item, next| {
        let own = run_at(done + size(item) / 2);
        done += size(item);
        own == run_at(done + size(next) / 2)
    });
    runs.collect()
}

impl Scratch {
    /// Reads the marked predicates, and in a partly labelled sentence those that it finds.
    fn lesson(
        &mut self,
        heads: &Heads,
        rows: Rows,
        sentence: &Sentence,
        words: &[&str],
        random: &mut Rng,
    ) -> Lesson {
        let predicates: Vec<_> = (0..words.len())
            .map(|word| sigmoid(rows.get(word, heads.layout.predicate)[0]))
            .collect();
        let is_read = |&word: &usize| {
            let is_marked = sentence.frames.iter().any(|frame| frame.predicate == word);
            is_marked || (sentence.partial && predicates[word] > 0.5)
        };
        let scores = self.skeleton.score(&heads.layout, rows);
        self.chart.inside(&scores);
        let mut frames = Vec::new();
        for predicate in (0..words.len()).filter(is_read) {
            let mut links = Vec::new();
            (self.chart).link_marginals(&scores, predicate, LEAST_PROBABILITY, &mut links);
            let spans = links.iter().map(|link| LinkedSpan {
                predicate,
                start: link.start,
                end: link.end,
            });
            let prior = RolePrior::new(heads, rows, words, predicate, predicate);
            (self.roles).score(
                &heads.layout,
                &heads.role_weights,
                rows,
                &Vec::from_iter(spans),
            );
            prior.normalise(heads, &mut self.roles.logits);

            let mut pieces = Vec::new();
            for (link, chances) in links
                .iter()
                .zip(self.roles.logits.chunks(heads.role_logits()))
            {
                let roles = heads.labels.roles.iter().zip(chances).enumerate();
                let all = roles.map(|(index, (role, chance))| Piece {
                    start: link.start,
                    end: link.end + 1,
                    role: (index != NO_ROLE).then_some(role),
                    probability: link.probability * chance,
                });
                pieces.extend(all.filter(|piece| piece.probability >= LEAST_PROBABILITY));
            }
            let senses: Vec<_> = (prior.senses.iter())
                .map(|&(roleset, chance)| (heads.labels.senses.roleset(roleset), chance))
                .collect();
            frames.extend(readings(predicate, words.len(), &senses, &pieces, random));
        }
        Lesson {
            predicates,
            frames,
            rows: rows.values.to_vec(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_of_like_size() {
        let cut = |sizes: &'static [usize], best| even_runs(sizes, |&size| size, best);
        assert_eq!(cut(&[30, 5, 5, 10, 10], 100), [&[30][..], &[5, 5, 10, 10]]);
        assert_eq!(cut(&[10; 8], 20), [[10; 2]; 4]);
        assert_eq!(cut(&[7], 20), [[7]]);
        assert!(cut(&[], 20).is_empty());
    }
}
