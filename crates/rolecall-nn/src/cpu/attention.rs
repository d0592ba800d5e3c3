//! Self-attention, a sentence to a task. The backward pass recomputes the weights.

use super::Cpu;
use super::math::{LANES, dot, exp, reduce, sum, update};
use crate::Matrix;
use crate::backend::Attention;
use crate::dropout::KEY_SLOTS;
use crate::parallel;
use crate::product::multiply_serial;

/// One head of one sentence.
struct Head<'a> {
    cpu: &'a Cpu,
    index: usize,
    first_row: usize,
    length: usize,
    size: usize,
    /// The row stride of a square of scores: the length, in whole vectors.
    stride: usize,
}

impl<'a> Head<'a> {
    fn all(cpu: &'a Cpu, first_row: usize, length: usize) -> impl Iterator<Item = Self> {
        let size = cpu.config.hidden / cpu.config.heads;
        let stride = length.next_multiple_of(LANES);
        (0..cpu.config.heads).map(move |index| Self {
            cpu,
            index,
            first_row,
            length,
            size,
            stride,
        })
    }

    fn scale(&self) -> f32 {
        1.0 / (self.size as f32).sqrt()
    }

    /// Where this head starts in each of `PARTS` hidden states that lie side by side.
    fn columns<const PARTS: usize>(&self) -> [usize; PARTS] {
        std::array::from_fn(|part| part * self.cpu.config.hidden + self.index * self.size)
    }

    /// This head's `[length, size]` share of each part of the batch's rows.
    fn parts<'v, const PARTS: usize>(&self, rows: &'v [f32]) -> [Matrix<'v>; PARTS] {
        let width = PARTS * self.cpu.config.hidden;
        self.columns().map(|column| {
            Matrix::strided(
                &rows[self.first_row * width + column..],
                self.length,
                self.size,
                width,
            )
        })
    }

    fn square<'v>(&self, values: &'v [f32]) -> Matrix<'v> {
        Matrix::strided(values, self.length, self.length, self.stride)
    }

    fn multiply(&self, a: Matrix, b: Matrix, c: &mut [f32], c_stride: usize) {
        multiply_serial(self.cpu.kernels, a, b, c, c_stride, false);
    }

    /// Scores before scaling, with −∞ in the padding.
    fn score(&self, queries: Matrix, keys: Matrix, scores: &mut [f32]) {
        scores.fill(f32::NEG_INFINITY);
        self.multiply(queries, keys.transposed(), scores, self.stride);
    }

    /// A query's place among the batch's rows and heads.
    fn slot(&self, query: usize) -> usize {
        (self.first_row + query) * self.cpu.config.heads + self.index
    }
}

/// Each sentence's first row and length, and its rows of `values`.
fn sentences<'a>(
    cpu: &'a Cpu,
    mut values: &'a mut [f32],
    width: usize,
) -> impl Iterator<Item = (usize, usize, &'a mut [f32])> {
    let mut end = 0;
    cpu.lengths.iter().map(move |&length| {
        let rows;
        (rows, values) = std::mem::take(&mut values).split_at_mut(length * width);
        end += length;
        (end - length, length, rows)
    })
}

/// Turns a padded row of scores into weights, and returns the log of their denominator.
#[inline(always)]
fn softmax(row: &mut [f32], scale: f32) -> f32 {
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    let vectors = row.as_chunks_mut::<LANES>().0;
    let mut peaks = [f32::NEG_INFINITY; LANES];
    for vector in vectors.iter() {
        update(&mut peaks, vector, larger);
    }
    let peak = reduce(std::hint::black_box(peaks), larger) * scale;
    exponentiate(row, scale, peak);
    let total = sum(row);
    let share = 1.0 / total;
    row.iter_mut().for_each(|weight| *weight *= share);
    peak + total.ln()
}

#[inline(always)]
fn exponentiate(row: &mut [f32], scale: f32, offset: f32) {
    for score in row {
        *score = exp(*score * scale - offset);
    }
}

pub(super) fn forward(cpu: &Cpu, attention: Attention<[f32], &mut [f32]>) {
    let Attention {
        qkv,
        dropout,
        context,
        log_sums,
    } = attention;
    let (hidden, heads) = (cpu.config.hidden, cpu.config.heads);
    let tasks = sentences(cpu, context, hidden).zip(sentences(cpu, log_sums, heads));
    parallel::for_each(tasks, |((first_row, length, context), (_, _, log_sums))| {
        let mut weights = vec![0.0; length * length.next_multiple_of(LANES)];
        for head in Head::all(cpu, first_row, length) {
            let [queries, keys, values] = head.parts(qkv);
            head.score(queries, keys, &mut weights);
            cpu.kernels.vectorized(
                #[inline(always)]
                || {
                    for (query, row) in weights.chunks_exact_mut(head.stride).enumerate() {
                        log_sums[query * heads + head.index] = softmax(row, head.scale());
                        dropout.apply(head.slot(query).wrapping_mul(KEY_SLOTS), row);
                    }
                },
            );
            let [column] = head.columns();
            head.multiply(
                head.square(&weights),
                values,
                &mut context[column..],
                hidden,
            );
        }
    });
}

/// With P the weights, M the mask and O the context: dS = P · (M · dO Vᵀ − rowsum(dO · O)).
pub(super) fn backward(
    cpu: &Cpu,
    attention: Attention<[f32], &[f32]>,
    context_gradient: &[f32],
    qkv_gradient: &mut [f32],
) {
    let hidden = cpu.config.hidden;
    let width = 3 * hidden;
    parallel::for_each(
        sentences(cpu, qkv_gradient, width),
        |(first_row, length, target)| {
            let mut weights = vec![0.0; length * length.next_multiple_of(LANES)];
            let mut slopes = weights.clone();
            for head in Head::all(cpu, first_row, length) {
                let [queries, keys, values] = head.parts(attention.qkv);
                let ([context], [incoming]) =
                    (head.parts(attention.context), head.parts(context_gradient));
                head.score(queries, keys, &mut weights);
                head.multiply(incoming, values.transposed(), &mut slopes, head.stride);
                cpu.kernels.vectorized(
                    #[inline(always)]
                    || {
                        let scale = head.scale();
                        let rows = weights
                            .chunks_exact_mut(head.stride)
                            .zip(slopes.chunks_exact_mut(head.stride));
                        for (query, (weights, slopes)) in rows.enumerate() {
                            let columns = query * hidden..query * hidden + head.size;
                            let mean =
                                dot(&incoming.values[columns.clone()], &context.values[columns]);
                            let first = head.slot(query).wrapping_mul(KEY_SLOTS);
                            exponentiate(weights, scale, attention.log_sums[head.slot(query)]);
                            attention.dropout.apply(first, slopes);
                            update(slopes, weights, |slope, weight| {
                                scale * weight * (slope - mean)
                            });
                            attention.dropout.apply(first, weights);
                        }
                    },
                );
                let (weights, slopes) = (head.square(&weights), head.square(&slopes));
                let [query_column, key_column, value_column] = head.columns();
                head.multiply(slopes, keys, &mut target[query_column..], width);
                head.multiply(
                    slopes.transposed(),
                    queries,
                    &mut target[key_column..],
                    width,
                );
                head.multiply(
                    weights.transposed(),
                    incoming,
                    &mut target[value_column..],
                    width,
                );
            }
        },
    );
}
