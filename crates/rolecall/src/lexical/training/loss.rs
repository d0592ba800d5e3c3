//! One sentence's loss and gradients: equation 11, the predicates and their senses.

use rolecall_chart::{Chart, Forest, Gradients};

use super::example::Example;
use super::syntax::SyntaxTask;
use crate::lexical::architecture::{RowGradients, Rows};
use crate::lexical::heads::Heads;
use crate::lexical::roles::{LinkedSpan, RoleScorer};
use crate::lexical::skeleton::Skeleton;
use crate::vector::{add_scaled, cross_entropy, dot, logistic_loss};

pub(super) struct Objective {
    pub all_roots: bool,
    pub syntax: Option<SyntaxTask>,
}

#[derive(Default)]
pub(super) struct SentenceLoss {
    pub loss: f64,
    /// Empty when the sentence has no linked span.
    pub role_gradients: Vec<f32>,
    /// A row of the sense vectors, a word, and the multiple of that word's vector that is the row's gradient.
    pub sense_gradients: Vec<(usize, usize, f32)>,
}

/// Buffers that the next sentence reuses.
#[derive(Default)]
pub(super) struct LossScratch {
    skeleton: Skeleton,
    chart: Chart,
    gradients: Gradients,
    roles: RoleScorer,
    logits: Vec<f32>,
}

impl Objective {
    /// Overwrites `out` with the gradient for `rows`.
    pub fn loss(
        &self,
        heads: &Heads,
        example: &Example,
        rows: Rows,
        scratch: &mut LossScratch,
        out: &mut RowGradients,
    ) -> SentenceLoss {
        out.values.fill(0.0);
        let mut result = SentenceLoss::default();
        result.loss += predicate_loss(heads, example, rows, out);
        if !example.frames.is_empty() {
            result.loss += self.skeleton_loss(heads, example, rows, scratch, out);
            role_loss(heads, example, rows, &mut scratch.roles, out, &mut result);
            sense_loss(heads, example, rows, out, &mut result);
        }
        if let Some((hints, weight)) = &example.hints {
            result.loss += hint_loss(hints, *weight, rows, out);
        }
        if let (Some(task), Some(targets)) = (&self.syntax, &example.syntax) {
            result.loss += f64::from(task.loss(rows, targets, &mut scratch.logits, out));
        }
        result
    }

    /// Equation 9, for all frames in one inside and one outside pass.
    fn skeleton_loss(
        &self,
        heads: &Heads,
        example: &Example,
        rows: Rows,
        scratch: &mut LossScratch,
        out: &mut RowGradients,
    ) -> f64 {
        let layout = &heads.layout;
        let forests: Vec<_> = example
            .frames
            .iter()
            .map(|frame| Forest {
                root: frame.predicate,
                segments: &frame.segments,
                weight: frame.weight,
            })
            .collect();
        let root_scores: Vec<_> = (0..rows.len())
            .map(|word| rows.get(word, layout.root)[0])
            .collect();
        let mut root_gradients = vec![0.0; rows.len()];
        let roots = self
            .all_roots
            .then_some((&root_scores[..], &mut root_gradients[..]));

        let scores = scratch.skeleton.score(layout, rows);
        scratch.chart.inside(&scores);
        let loss = scratch
            .chart
            .loss(&scores, &forests, roots, &mut scratch.gradients);
        scratch
            .skeleton
            .backward(layout, rows, &mut scratch.gradients, out);
        for (word, gradient) in root_gradients.into_iter().enumerate() {
            out.get(word, layout.root)[0] += gradient;
        }
        loss
    }
}

/// The `PRD` classifier, silent on the words that the corpus leaves open.
fn predicate_loss(heads: &Heads, example: &Example, rows: Rows, out: &mut RowGradients) -> f64 {
    let mut total = 0.0;
    for (word, weights) in example.predicates.iter().enumerate() {
        for (gold, &weight) in [false, true].into_iter().zip(weights) {
            let (loss, gradient) = logistic_loss(rows.get(word, heads.layout.predicate)[0], gold);
            out.get(word, heads.layout.predicate)[0] += weight * gradient;
            total += f64::from(weight * loss);
        }
    }
    total
}

/// weight · |row − hint|² / |hint|² for each word. A row goes on past its hint with the syntax task.
fn hint_loss(hints: &[f32], weight: f32, rows: Rows, out: &mut RowGradients) -> f64 {
    let mut total = 0.0;
    let words = rows
        .values
        .chunks(rows.width)
        .zip(out.values.chunks_mut(rows.width));
    for ((row, gradients), hint) in words.zip(hints.chunks(hints.len() / rows.len())) {
        let scale = weight / dot(hint, hint).max(f32::EPSILON);
        for ((value, hint), gradient) in row.iter().zip(hint).zip(gradients) {
            *gradient += 2.0 * scale * (value - hint);
            total += f64::from(scale * (value - hint).powi(2));
        }
    }
    total
}

/// [`cross_entropy`] and its gradient, times `weight`.
fn weighted_entropy(logits: &mut [f32], gold: usize, weight: f32) -> f64 {
    let loss = cross_entropy(logits, gold);
    logits.iter_mut().for_each(|gradient| *gradient *= weight);
    f64::from(weight * loss)
}

/// Equation 10.
fn role_loss(
    heads: &Heads,
    example: &Example,
    rows: Rows,
    scorer: &mut RoleScorer,
    out: &mut RowGradients,
    result: &mut SentenceLoss,
) {
    let mut spans = Vec::new();
    for frame in &example.frames {
        let predicate = frame.predicate;
        spans.extend(frame.segments.iter().map(|link| LinkedSpan {
            predicate,
            start: link.start,
            end: link.end,
        }));
    }
    scorer.score(&heads.layout, &heads.role_weights, rows, &spans);
    let mut all_logits = scorer.logits.chunks_exact_mut(heads.role_logits());
    let roles = &heads.labels.roles;
    for frame in &example.frames {
        for (&role, logits) in frame.roles.iter().zip(&mut all_logits) {
            frame.role_kinds.add_to_roles(roles, logits);
            result.loss += weighted_entropy(&mut logits[..roles.len()], role, frame.weight);
            frame.role_kinds.backward(roles, logits);
        }
    }
    result.role_gradients = scorer.backward(&heads.layout, &heads.role_weights, rows, &spans, out);
}

/// Each predicate's kind and roleset.
fn sense_loss(
    heads: &Heads,
    example: &Example,
    rows: Rows,
    out: &mut RowGradients,
    result: &mut SentenceLoss,
) {
    let layout = &heads.layout;
    for frame in &example.frames {
        let word = frame.predicate;
        if let Some(kind) = frame.kind {
            let mut logits = rows.get(word, layout.kind).to_vec();
            result.loss += weighted_entropy(&mut logits, kind, frame.weight);
            add_scaled(out.get(word, layout.kind), 1.0, &logits);
        }
        if let Some(sense) = frame.sense {
            let mut logits = heads.sense_logits(rows.get(word, layout.sense), &frame.candidates);
            result.loss += weighted_entropy(&mut logits, sense, frame.weight);
            for (candidate, gradient) in frame.candidates.iter().zip(logits) {
                for row in candidate.rows {
                    add_scaled(
                        out.get(word, layout.sense),
                        gradient,
                        heads.sense_vector(row),
                    );
                    result.sense_gradients.push((row, word, gradient));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encoder::subwords::Encoded;
    use crate::lexical::Architecture;
    use crate::lexical::training::labels::LabelCollector;
    use crate::lexical::training::syntax::SyntaxCounts;

    const SENTENCE: &str = "\
d 0 0 Ana NNP (TOP(S(NP*) - - (ARG0*) (ARG0*)
d 0 1 tried VBD (VP* try try.01 (V*) *
d 0 2 to TO (S(VP* - - (ARG1* *
d 0 3 try VB (VP* try try.04 * (V*)
d 0 4 it PRP (NP*))))) - - *) (ARG1*)
d 0 5 . . *)) - - * *
";

    /// Checks the gradient of every row value, role weight and sense value by central differences.
    fn check_gradients(first_order: bool, all_roots: bool) {
        let sentence = rolecall_corpus::conll::Reader::new(SENTENCE.as_bytes())
            .next()
            .unwrap()
            .unwrap();
        let sizes = Architecture {
            mlp: 1,
            biaffine: 2,
            headed_rank: 2,
            linked_rank: 3,
            role_rank: 2,
            role_context: 2,
            sense: 2,
            first_order,
        };
        let mut heads = Heads::empty(&sizes);
        let mut collector = LabelCollector::new(heads.labels.clone());
        collector.add_sentence(&sentence, false);
        let mut labels = collector.finish();
        for (roleset, role) in [(0, "ARG0"), (1, "ARG1")] {
            labels.senses.role_kinds.define(roleset, role, "PAG");
        }
        heads.extend(labels, 1);
        let mut counts = SyntaxCounts::default();
        counts.add(&sentence);
        let task = SyntaxTask::new(0.5, &mut heads.layout, counts);
        let mut example = Example::new(
            &sentence,
            Encoded::default(),
            &heads.labels,
            true,
            |reason| panic!("{reason}"),
        );
        example.syntax = Some(task.targets(&sentence).unwrap());
        (example.frames[0].weight, example.predicates[2]) = (0.6, [0.3, 0.7]);
        example.hints = Some((vec![0.4; 6 * 9], 0.8));
        let objective = Objective {
            all_roots,
            syntax: Some(task),
        };

        let width = heads.layout.width;
        let mut random = fastrand::Rng::with_seed(4);
        let values: Vec<f32> = (0..6 * width).map(|_| random.f32() * 1.4 - 0.7).collect();
        let mut scratch = LossScratch::default();
        let mut run = |heads: &Heads, values: &[f32]| {
            let mut gradient = vec![f32::NAN; values.len()];
            let out = &mut RowGradients {
                values: &mut gradient,
                width,
            };
            (
                objective.loss(heads, &example, Rows { values, width }, &mut scratch, out),
                gradient,
            )
        };
        let (result, row_gradients) = run(&heads, &values);
        let mut sense_gradients = vec![0.0; heads.sense_vectors.values.len()];
        for &(row, word, scale) in &result.sense_gradients {
            add_scaled(
                &mut sense_gradients[row * 2..][..2],
                scale,
                Rows {
                    values: &values,
                    width,
                }
                .get(word, heads.layout.sense),
            );
        }
        for (tensor, gradients) in [row_gradients, result.role_gradients, sense_gradients]
            .iter()
            .enumerate()
        {
            assert!(gradients.iter().any(|gradient| gradient.abs() > 0.01));
            for (at, &gradient) in gradients.iter().enumerate() {
                let [above, below] = [4e-3, -4e-3].map(|step| {
                    let (mut heads, mut values) = (heads.clone(), values.clone());
                    [
                        &mut values,
                        &mut heads.role_weights.values,
                        &mut heads.sense_vectors.values,
                    ][tensor][at] += step;
                    run(&heads, &values).0.loss
                });
                let slope = (above - below) / 8e-3;
                assert!(
                    (slope - f64::from(gradient)).abs() < 5e-3,
                    "tensor {tensor} at {at}: {slope} against {gradient}"
                );
            }
        }
    }

    #[test]
    fn gradients_match_finite_differences() {
        check_gradients(false, false);
        check_gradients(false, true);
        check_gradients(true, false);
    }
}
