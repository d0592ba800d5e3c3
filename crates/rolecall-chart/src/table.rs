//! The Eisner-Satta recurrence, once for every semiring.

use std::ops::Range;

use multiversion::multiversion;

use crate::scores::{Scores, bounded, cell, cell_count, refill};
use crate::semiring::{Block, Floats, LANES, Semiring};

const DEAD: u32 = u32::MAX;

/// Spans with one start share their left parts, which then come from memory once for this many ends.
const ENDS_AT_ONCE: usize = 8;

/// `C[i,j,x]`: a row of blocks over x for each live span. The blocks of one range of x lie together,
/// because a sum over splits reads only those.
pub(crate) struct Table<B> {
    pub n: usize,
    /// Blocks in a row.
    pub width: usize,
    /// `n × n`: each span's row, or [`DEAD`].
    rows: Vec<u32>,
    /// The number of rows.
    pub height: usize,
    /// `[block][row]`, and then whatever is left from a longer sentence.
    pub blocks: Vec<B>,
    /// `[block of heads][dependent]`
    pub arcs: Vec<B>,
}

impl<B> Default for Table<B> {
    fn default() -> Self {
        Self {
            n: 0,
            width: 0,
            rows: Vec::new(),
            height: 0,
            blocks: Vec::new(),
            arcs: Vec::new(),
        }
    }
}

impl<B: Block> Table<B> {
    pub fn fill(&mut self, scores: &Scores, live: Option<&[bool]>) {
        self.lay_out(scores.n, live);
        fill(self, scores);
    }

    #[inline(always)]
    pub fn row(&self, i: usize, j: usize) -> Option<usize> {
        let row = self.rows[i * self.n + j];
        (row != DEAD).then_some(row as usize)
    }

    #[inline(always)]
    pub fn get(&self, i: usize, j: usize, x: usize) -> B::Value {
        match self.row(i, j) {
            Some(row) => self.value(row, x),
            None => Semiring::ZERO,
        }
    }

    #[inline(always)]
    pub fn place(&self, row: usize, block: usize) -> usize {
        block * self.height + row
    }

    #[inline(always)]
    pub fn value(&self, row: usize, x: usize) -> B::Value {
        self.blocks[self.place(row, x / LANES)].get(x % LANES)
    }

    /// The rows of `i..=k` and `k+1..=j` for every k that leaves both alive.
    #[inline(always)]
    pub fn splits(&self, i: usize, j: usize) -> impl Iterator<Item = (usize, usize)> {
        let (by_start, by_end) = (i * self.n, j * self.n);
        let left = &self.rows[by_start + i..by_start + j];
        let right = &self.rows[by_end + i + 1..=by_end + j];
        let pairs = left.iter().zip(right);
        pairs
            .filter(|&(&a, &b)| a != DEAD && b != DEAD)
            .map(|(&a, &b)| (a as usize, b as usize))
    }

    /// Gives a row to each span that is wanted and can be built. `rows` is symmetric, so that the
    /// spans with one end are as contiguous as those with one start.
    fn lay_out(&mut self, n: usize, live: Option<&[bool]>) {
        assert!(
            live.is_none_or(|live| live.len() == cell_count(n)),
            "one flag for each span"
        );
        (self.n, self.width, self.height) = (n, n.div_ceil(LANES), 0);
        refill(&mut self.rows, n * n, DEAD);
        for (i, ends) in fill_order(n) {
            for j in ends {
                let wanted =
                    |live: &[bool]| live[cell(n, i, j)] && self.splits(i, j).next().is_some();
                if i == j || live.is_none_or(wanted) {
                    self.rows[i * n + j] = self.height as u32;
                    self.rows[j * n + i] = self.height as u32;
                    self.height += 1;
                }
            }
        }
        let zero = B::splat(Semiring::ZERO);
        if self.blocks.len() < self.width * self.height {
            self.blocks.resize(self.width * self.height, zero);
        }
        refill(&mut self.arcs, n * self.width, zero);
    }
}

/// Starts, each with some ends, such that a span comes after its parts.
#[inline(always)]
pub(crate) fn fill_order(n: usize) -> impl DoubleEndedIterator<Item = (usize, Range<usize>)> {
    (0..n).step_by(ENDS_AT_ONCE).flat_map(move |first| {
        let stop = n.min(first + ENDS_AT_ONCE);
        (0..stop).rev().map(move |i| (i, first.max(i)..stop))
    })
}

/// The blocks that hold any word of `i..=j`.
#[inline(always)]
pub(crate) fn headed_blocks(i: usize, j: usize) -> Range<usize> {
    i / LANES..j / LANES + 1
}

/// Whether a block holds any word outside `i..=j`.
#[inline(always)]
pub(crate) fn has_linked(n: usize, (i, j): (usize, usize), block: usize) -> bool {
    block * LANES < i || j + 1 < n.min((block + 1) * LANES)
}

#[inline(always)]
pub(crate) fn is_headed((i, j): (usize, usize), block: usize, lane: usize) -> bool {
    ((block * LANES) as u32)
        .wrapping_sub(i as u32)
        .wrapping_add(lane as u32)
        <= (j - i) as u32
}

/// [`Scores::item`] for a block of x, as values. Lanes past the sentence hold something finite.
#[inline(always)]
pub(crate) fn item_values<B: Block>(scores: &Scores, (i, j): (usize, usize), block: usize) -> B {
    let n = scores.n;
    let mut triples = Floats::default();
    if let Some(all) = scores.triple {
        let rest = &all[cell(n, i, j) * n + block * LANES..];
        match rest.first_chunk() {
            Some(chunk) => triples.0 = *chunk,
            None => triples.0[..rest.len()].copy_from_slice(rest),
        }
    }
    let span = scores.span[i * n + j];
    let mut values = B::splat(Semiring::ONE);
    for lane in 0..LANES {
        let score = triples.0[lane]
            + if is_headed((i, j), block, lane) {
                span
            } else {
                0.0
            };
        values.set(lane, Semiring::from_score(bounded(score)));
    }
    values
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
fn fill<B: Block>(table: &mut Table<B>, scores: &Scores) {
    let n = table.n;
    for (index, arcs) in table.arcs.iter_mut().enumerate() {
        let (dependent, first) = (index % n, index / n * LANES);
        let mut column = Floats::default();
        for head in first..n.min(first + LANES) {
            column.0[head - first] = scores.arc(head, dependent);
        }
        for lane in 0..LANES {
            arcs.set(lane, Semiring::from_score(column.0[lane]));
        }
    }
    for (i, ends) in fill_order(n) {
        for j in ends {
            if let Some(row) = table.row(i, j) {
                head_span(table, scores, (i, j), row);
                link_span(table, scores, (i, j), row);
            }
        }
    }
}

/// The HEAD rule. It also overwrites the linked lanes of the blocks that it touches.
#[inline(always)]
fn head_span<B: Block>(table: &mut Table<B>, scores: &Scores, (i, j): (usize, usize), row: usize) {
    for block in headed_blocks(i, j) {
        let mut sum = B::splat(if i == j {
            Semiring::ONE
        } else {
            Semiring::ZERO
        });
        let blocks = &table.blocks[table.place(0, block)..][..table.height];
        for (left, right) in table.splits(i, j) {
            sum = sum.plus_product(blocks[left], blocks[right]);
        }
        let items: B = item_values(scores, (i, j), block);
        let target = &mut table.blocks[block * table.height + row];
        for lane in 0..LANES {
            target.set(lane, sum.get(lane).times(items.get(lane)).normalized());
        }
    }
}

/// The LINK rule.
#[inline(always)]
fn link_span<B: Block>(table: &mut Table<B>, scores: &Scores, (i, j): (usize, usize), row: usize) {
    let (n, width) = (table.n, table.width);
    for block in (0..width).filter(|&block| has_linked(n, (i, j), block)) {
        let mut sum = B::splat(Semiring::ZERO);
        let arcs = &table.arcs[block * n..][..n];
        for heads in headed_blocks(i, j) {
            let headed = &table.blocks[table.place(row, heads)];
            let words = i.max(heads * LANES)..(j + 1).min((heads + 1) * LANES);
            for (head, arc) in words.clone().zip(&arcs[words]) {
                sum = sum.plus_product(B::splat(headed.get(head % LANES)), *arc);
            }
        }
        let items: B = item_values(scores, (i, j), block);
        let place = table.place(row, block);
        let mut merged = table.blocks[place];
        for lane in 0..LANES {
            let (headed, linked) = (
                merged.get(lane),
                sum.get(lane).times(items.get(lane)).normalized(),
            );
            merged.set(
                lane,
                if is_headed((i, j), block, lane) {
                    headed
                } else {
                    linked
                },
            );
        }
        table.blocks[place] = merged;
    }
}
