//! Attention within each sentence of a packed batch, in f32.
//!
//! A vector holds sixteen queries, so the softmax over keys needs no sum across lanes.

use super::vector::Vector;
use crate::inference::matrix::{Block, LANES, Matrix};

pub struct Attention<'a> {
    /// `[subwords, 3 * hidden]`
    pub qkv: &'a Matrix,
    pub lengths: &'a [usize],
    /// The rising rows of `qkv` whose context is wanted.
    pub queries: &'a [u32],
    pub hidden: usize,
    pub heads: usize,
}

#[derive(Default)]
pub struct AttentionSpace {
    /// `[hidden][query]`
    queries: Matrix,
    /// `[key][query]`
    weights: Matrix,
}

#[inline(always)]
pub fn attend<V: Vector>(task: &Attention, space: &mut AttentionSpace, context: &mut Matrix) {
    let (hidden, stride) = (task.hidden, task.qkv.stride());
    let width = hidden / task.heads;
    context.reshape(task.queries.len(), hidden);
    let context_stride = context.stride();
    space.queries.reshape(1, context_stride * LANES);
    let transposed = space.queries.row_mut(0).as_chunks_mut().0;
    let (mut start, mut done) = (0, 0);
    for &length in task.lengths {
        let rest = &task.queries[done..];
        let count = rest.partition_point(|&row| (row as usize) < start + length);
        space.weights.reshape(1, length * LANES);
        let weights = &mut space.weights.row_mut(0).as_chunks_mut().0[..length];
        let sentence = task.qkv.tail(start);
        for queries in rest[..count].chunks(LANES) {
            transpose_queries::<V>(task.qkv, queries, width, transposed);
            let output = context.span_mut(done..done + queries.len());
            for column in (0..hidden).step_by(width) {
                let keys = &sentence[hidden + column..];
                score::<V>(&transposed[column..][..width], keys, stride, weights);
                let totals = exponentiate::<V>(weights);
                let mut mixer = Mixer {
                    weights,
                    shares: totals.to_block().map(f32::recip),
                    values: &sentence[2 * hidden + column..],
                    stride,
                    width,
                    output: &mut output[column..],
                    output_stride: context_stride,
                };
                mixer.mix::<V>(queries.len());
            }
            if context_stride > hidden {
                for row in output.chunks_exact_mut(context_stride) {
                    row[hidden..].fill(0.0);
                }
            }
            done += queries.len();
        }
        start += length;
    }
}

/// Also scales them, so that scores are in bits. Spare lanes repeat the last query.
#[inline(always)]
fn transpose_queries<V: Vector>(qkv: &Matrix, rows: &[u32], width: usize, output: &mut [Block]) {
    let scale = V::splat(std::f32::consts::LOG2_E / (width as f32).sqrt());
    let mut sources: [&[Block]; LANES] = [&[]; LANES];
    for lane in 0..LANES {
        sources[lane] = qkv.blocks(rows[lane.min(rows.len() - 1)] as usize);
    }
    for (index, output) in output.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let mut square = [scale; LANES];
        for lane in 0..LANES {
            square[lane] = V::load(&sources[lane][index]).mul(scale);
        }
        let square = V::transpose(square);
        for lane in 0..LANES {
            output[lane] = square[lane].to_block();
        }
    }
}

/// `scores[key] = Σ_d queries[d] * keys[key][d]`
#[inline(always)]
fn score<V: Vector>(queries: &[Block], keys: &[f32], stride: usize, scores: &mut [Block]) {
    let mut first = 0;
    while V::ROOMY && first + 4 < scores.len() {
        score_keys::<V, 8>(
            queries,
            &keys[first * stride..],
            stride,
            &mut scores[first..],
        );
        first += 8;
    }
    while first < scores.len() {
        score_keys::<V, 4>(
            queries,
            &keys[first * stride..],
            stride,
            &mut scores[first..],
        );
        first += 4;
    }
}

/// Scores the first `KEYS` keys; where there are fewer, the last is repeated.
#[inline(always)]
fn score_keys<V: Vector, const KEYS: usize>(
    queries: &[Block],
    keys: &[f32],
    stride: usize,
    scores: &mut [Block],
) {
    let last = scores.len() - 1;
    let mut rows: [&[f32]; KEYS] = [&[]; KEYS];
    for at in 0..KEYS {
        rows[at] = &keys[last.min(at) * stride..][..queries.len()];
    }
    let mut sums = [V::splat(0.0); KEYS];
    for d in 0..queries.len() {
        let query = V::load(&queries[d]);
        for at in 0..KEYS {
            sums[at] = query.mul_add(V::splat(rows[at][d]), sums[at]);
        }
    }
    for at in 0..KEYS {
        scores[last.min(at)] = sums[at].to_block();
    }
}

/// Turns scores into unnormalised weights, and returns their totals.
#[inline(always)]
fn exponentiate<V: Vector>(scores: &mut [Block]) -> V {
    let mut most = V::splat(f32::MIN);
    for score in scores.iter() {
        most = most.max(V::load(score));
    }
    let mut total = V::splat(0.0);
    for score in scores {
        let weight = V::load(score).sub(most).exp2();
        total = total.add(weight);
        *score = weight.to_block();
    }
    total
}

/// Queries that share each load of a value.
const QUERIES: usize = 4;

/// `output[query] = shares[query] * Σ_key weights[key][query] * values[key]`, for one head.
struct Mixer<'a> {
    weights: &'a [Block],
    shares: Block,
    values: &'a [f32],
    stride: usize,
    width: usize,
    output: &'a mut [f32],
    output_stride: usize,
}

impl Mixer<'_> {
    #[inline(always)]
    fn mix<V: Vector>(&mut self, queries: usize) {
        for first in (0..queries).step_by(QUERIES) {
            let count = QUERIES.min(queries - first);
            let mut column = 0;
            while V::ROOMY && column + 2 * LANES <= self.width {
                self.tile::<V, 2>(first, count, column);
                column += 2 * LANES;
            }
            while column < self.width {
                self.tile::<V, 1>(first, count, column);
                column += LANES;
            }
        }
    }

    #[inline(always)]
    fn tile<V: Vector, const BLOCKS: usize>(&mut self, first: usize, count: usize, column: usize) {
        let group = first % LANES / QUERIES;
        let mut sums = [[V::splat(0.0); BLOCKS]; QUERIES];
        for (key, weights) in self.weights.iter().enumerate() {
            // A narrow head reads on into its neighbour; those lanes are not kept.
            let values = &self.values[key * self.stride + column..][..BLOCKS * LANES];
            let (values, weights) = (
                values.as_chunks().0,
                weights.as_chunks::<QUERIES>().0[group],
            );
            for at in 0..QUERIES {
                for block in 0..BLOCKS {
                    let value = V::load(&values[block]);
                    sums[at][block] = value.mul_add(V::splat(weights[at]), sums[at][block]);
                }
            }
        }
        let kept = self.width - column;
        for at in 0..QUERIES {
            if at >= count {
                break;
            }
            let share = V::splat(self.shares[group * QUERIES + at]);
            let output = &mut self.output[(first + at) * self.output_stride + column..];
            for block in 0..BLOCKS {
                let mixed = sums[at][block].mul(share).to_block();
                if BLOCKS > 1 || kept >= LANES {
                    output[block * LANES..][..LANES].copy_from_slice(&mixed);
                } else {
                    output[..kept].copy_from_slice(&mixed[..kept]);
                }
            }
        }
    }
}
