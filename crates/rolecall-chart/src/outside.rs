//! The outside pass, as the derivative of the inside pass.

use multiversion::multiversion;

use crate::scores::{Gradients, Scores, cell, refill};
use crate::semiring::{Block, Floats, LANES, Semiring};
use crate::table::{Table, fill_order, has_linked, headed_blocks, is_headed, item_values};
use crate::weight::Weights;

/// A derivative under this is not passed on. A trained model has few others.
const NEGLIGIBLE: f32 = 1e-10;

/// Derivatives by `ln C[i,j,x]`: differences of probabilities, which plain floats hold.
#[derive(Default)]
pub(crate) struct Outside {
    /// Laid out like the table's blocks.
    items: Vec<Floats>,
    /// Laid out like the table's arcs.
    arcs: Vec<Floats>,
    /// For each head of the span at hand, what its linked items pass to it.
    heads: Vec<Floats>,
}

impl Outside {
    pub fn reset(&mut self, table: &Table<Weights>) {
        refill(
            &mut self.items,
            table.width * table.height,
            Floats::default(),
        );
        refill(&mut self.arcs, table.arcs.len(), Floats::default());
        refill(&mut self.heads, table.n, Floats::default());
    }

    /// Adds to the derivative by `ln C[i,j,x]`.
    pub fn seed(&mut self, table: &Table<Weights>, (i, j): (usize, usize), x: usize, amount: f32) {
        if let Some(row) = table.row(i, j) {
            self.items[table.place(row, x / LANES)].0[x % LANES] += amount;
        }
    }

    /// Passes the seeds down, and adds what reaches each score to `gradients`.
    pub fn propagate(
        &mut self,
        table: &Table<Weights>,
        scores: &Scores,
        gradients: &mut Gradients,
    ) {
        propagate(self, table, scores, gradients);
        let n = table.n;
        for dependent in 0..n {
            for head in 0..n {
                gradients.arc[head * n + dependent] +=
                    self.arcs[head / LANES * n + dependent].0[head % LANES];
            }
        }
    }

    /// A block's derivatives over its sums, so that a term times this is the term's derivative.
    /// Only the headed lanes or only the linked ones; `None` if all of those are negligible.
    #[inline(always)]
    fn per_term(
        &self,
        table: &Table<Weights>,
        scores: &Scores,
        at: Place,
        headed: bool,
    ) -> Option<Weights> {
        let mut derivatives = self.items[table.place(at.row, at.block)];
        let mut any = 0;
        for lane in 0..LANES {
            let value = derivatives.0[lane];
            let counts =
                (is_headed(at.span, at.block, lane) == headed) & (value.abs() > NEGLIGIBLE);
            derivatives.0[lane] = if counts { value } else { 0.0 };
            any |= derivatives.0[lane].to_bits();
        }
        if any == 0 {
            return None;
        }
        let mut shares: Weights = item_values(scores, at.span, at.block);
        let totals = &table.blocks[table.place(at.row, at.block)];
        for lane in 0..LANES {
            shares.set(
                lane,
                shares
                    .get(lane)
                    .share_of(totals.get(lane), derivatives.0[lane]),
            );
        }
        Some(shares)
    }

    /// The LINK rule backwards.
    #[inline(always)]
    fn unlink(
        &mut self,
        table: &Table<Weights>,
        scores: &Scores,
        (i, j): (usize, usize),
        row: usize,
    ) {
        let mut reached = false;
        for block in (0..table.width).filter(|&block| has_linked(table.n, (i, j), block)) {
            let Some(shares) = self.per_term(
                table,
                scores,
                Place {
                    span: (i, j),
                    row,
                    block,
                },
                false,
            ) else {
                continue;
            };
            reached = true;
            for head in i..j + 1 {
                let headed = table.value(row, head);
                let arc = block * table.n + head;
                let flow = flow(&shares, &Weights::splat(headed), &table.arcs[arc]);
                self.arcs[arc].add(&flow);
                self.heads[head].add(&flow);
            }
        }
        if reached {
            for head in i..j + 1 {
                self.items[table.place(row, head / LANES)].0[head % LANES] +=
                    std::mem::take(&mut self.heads[head]).sum();
            }
        }
    }

    /// The HEAD rule backwards. Returns the derivative by the span's score.
    #[inline(always)]
    fn split(
        &mut self,
        table: &Table<Weights>,
        scores: &Scores,
        (i, j): (usize, usize),
        row: usize,
    ) -> f32 {
        let mut span = Floats::default();
        for block in headed_blocks(i, j) {
            let derivatives = self.items[table.place(row, block)];
            for lane in 0..LANES {
                span.0[lane] += if is_headed((i, j), block, lane) {
                    derivatives.0[lane]
                } else {
                    0.0
                };
            }
            if let Some(shares) = self.per_term(
                table,
                scores,
                Place {
                    span: (i, j),
                    row,
                    block,
                },
                true,
            ) {
                for (left, right) in table.splits(i, j) {
                    let (left, right) = (table.place(left, block), table.place(right, block));
                    let flow = flow(&shares, &table.blocks[left], &table.blocks[right]);
                    self.items[left].add(&flow);
                    self.items[right].add(&flow);
                }
            }
        }
        span.sum()
    }
}

#[derive(Clone, Copy)]
struct Place {
    span: (usize, usize),
    row: usize,
    block: usize,
}

#[inline(always)]
fn flow(shares: &Weights, a: &Weights, b: &Weights) -> Floats {
    let mut flow = Floats::default();
    for lane in 0..LANES {
        flow.0[lane] = shares
            .get(lane)
            .times(a.get(lane))
            .times(b.get(lane))
            .to_f32();
    }
    flow
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
fn propagate(
    outside: &mut Outside,
    table: &Table<Weights>,
    scores: &Scores,
    gradients: &mut Gradients,
) {
    let n = table.n;
    for (i, ends) in fill_order(n).rev() {
        for j in ends.rev() {
            let Some(row) = table.row(i, j) else { continue };
            outside.unlink(table, scores, (i, j), row);
            gradients.span[i * n + j] += outside.split(table, scores, (i, j), row);
            if scores.triple.is_some() {
                let triples = &mut gradients.triple[cell(n, i, j) * n..][..n];
                for (block, chunk) in triples.chunks_mut(LANES).enumerate() {
                    let derivatives = &outside.items[table.place(row, block)];
                    for (triple, derivative) in chunk.iter_mut().zip(&derivatives.0) {
                        *triple += derivative;
                    }
                }
            }
        }
    }
}
