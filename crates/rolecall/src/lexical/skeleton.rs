//! Scores of the unlabelled tree, forward and backward: the biaffines of equation 6 and
//! the triaffines of equation 7.

use std::ops::Range;

use rolecall_chart::{Gradients, Scores, cell, cell_count};
use rolecall_nn::{Matrix, multiply};

use super::architecture::{Factors, Layout, RowGradients, Rows, Slot};
use crate::vector::{add_product, reset};

/// Spans in one matrix product: few enough that their boundary products stay in the cache.
const BLOCK_CELLS: usize = 384;

/// `scores[i][j] = rows[i][first]·rows[j][second]`
pub(crate) fn biaffine(rows: Rows, [first, second]: [Slot; 2], scores: &mut Vec<f32>) {
    let n = rows.len();
    scores.resize(n * n, 0.0);
    multiply(
        rows.matrix(0, first),
        rows.matrix(0, second).transposed(),
        scores,
        n,
        false,
    );
}

pub(crate) fn biaffine_backward(
    rows: Rows,
    [first, second]: [Slot; 2],
    gradient: &[f32],
    out: &mut RowGradients,
) {
    let n = rows.len();
    out.add_product(
        0,
        first,
        Matrix::new(gradient, n, n, n),
        rows.matrix(0, second),
    );
    out.add_product(
        0,
        second,
        Matrix::new(gradient, n, n, n).transposed(),
        rows.matrix(0, first),
    );
}

/// `left[i]∘right[j]`, a row for each span.
fn boundaries<'a>(
    spans: impl Iterator<Item = (usize, usize)>,
    rows: Rows,
    factors: Factors,
    products: &'a mut Vec<f32>,
) -> Matrix<'a> {
    products.clear();
    for (i, j) in spans {
        let (left, right) = (rows.get(i, factors.left), rows.get(j, factors.right));
        products.extend(left.iter().zip(right).map(|(a, b)| a * b));
    }
    let rank = factors.left.width;
    Matrix::new(products, products.len() / rank, rank, rank)
}

/// All spans that start in `starts`, which are the chart's cells `cells`.
struct Block {
    n: usize,
    starts: Range<usize>,
    cells: Range<usize>,
}

impl Block {
    fn all(n: usize) -> impl Iterator<Item = Self> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let first = next;
            let mut count = 0;
            while next < n && count < BLOCK_CELLS {
                count += n - next;
                next += 1;
            }
            (count > 0).then(|| {
                let start = cell(n, first, first);
                Self {
                    n,
                    starts: first..next,
                    cells: start..start + count,
                }
            })
        })
    }

    fn spans(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let n = self.n;
        self.starts
            .clone()
            .flat_map(move |i| (i..n).map(move |j| (i, j)))
    }

    /// `gradient` is `[spans, words from first]`.
    fn backward(
        &self,
        rows: Rows,
        factors: Factors,
        first: usize,
        gradient: &[f32],
        products: &mut Vec<f32>,
        out: &mut RowGradients,
    ) {
        let words = self.n - first;
        let gradient = || Matrix::new(gradient, self.cells.len(), words, words);
        out.add_product(
            first,
            factors.word,
            gradient().transposed(),
            boundaries(self.spans(), rows, factors, products),
        );
        let rank = factors.word.width;
        multiply(
            gradient(),
            rows.matrix(first, factors.word),
            products,
            rank,
            false,
        );
        for ((i, j), product) in self.spans().zip(products.chunks_exact(rank)) {
            add_product(
                out.get(i, factors.left),
                product,
                rows.get(j, factors.right),
            );
            add_product(
                out.get(j, factors.right),
                product,
                rows.get(i, factors.left),
            );
        }
    }
}

/// One sentence's scores, in buffers that the next sentence reuses.
#[derive(Default)]
pub(crate) struct Skeleton {
    span: Vec<f32>,
    arc: Vec<f32>,
    triple: Vec<f32>,
    products: Vec<f32>,
    /// `[spans of a block, words from its first start]`
    headed: Vec<f32>,
}

impl Skeleton {
    pub fn score(&mut self, layout: &Layout, rows: Rows) -> Scores<'_> {
        self.score_live(layout, rows, None)
    }

    /// Leaves stale triaffine scores in the cells that `live` rules out.
    pub fn score_live(&mut self, layout: &Layout, rows: Rows, live: Option<&[bool]>) -> Scores<'_> {
        let n = rows.len();
        biaffine(rows, layout.span, &mut self.span);
        biaffine(rows, layout.arc, &mut self.arc);
        if !layout.first_order {
            if self.triple.len() < cell_count(n) * n {
                // Unlike `resize`, this leaves the pages of dead cells untouched.
                self.triple = vec![0.0; cell_count(n) * n];
            }
            for block in Block::all(n) {
                match live {
                    Some(live) => self.live_triaffines(layout, rows, &block, live),
                    None => self.triaffines(layout, rows, &block),
                }
            }
        }
        let triple = (!layout.first_order).then(|| &self.triple[..cell_count(n) * n]);
        Scores {
            n,
            span: &self.span,
            arc: &self.arc,
            triple,
        }
    }

    /// Linked scores for every word, then headed ones over the words inside each span.
    fn triaffines(&mut self, layout: &Layout, rows: Rows, block: &Block) {
        let (n, first) = (block.n, block.starts.start);
        let triple = &mut self.triple[block.cells.start * n..block.cells.end * n];
        let products = boundaries(block.spans(), rows, layout.linked, &mut self.products);
        multiply(
            products,
            rows.matrix(0, layout.linked.word).transposed(),
            triple,
            n,
            false,
        );

        self.headed.resize(block.cells.len() * (n - first), 0.0);
        let products = boundaries(block.spans(), rows, layout.headed, &mut self.products);
        multiply(
            products,
            rows.matrix(first, layout.headed.word).transposed(),
            &mut self.headed,
            n - first,
            false,
        );
        let pairs = triple
            .chunks_exact_mut(n)
            .zip(self.headed.chunks_exact(n - first));
        for ((i, j), (triple, headed)) in block.spans().zip(pairs) {
            triple[i..=j].copy_from_slice(&headed[i - first..=j - first]);
        }
    }

    /// The same scores, for the live spans alone.
    fn live_triaffines(&mut self, layout: &Layout, rows: Rows, block: &Block, live: &[bool]) {
        let n = block.n;
        let spans = || block.spans().filter(|&(i, j)| live[cell(n, i, j)]);
        for (factors, headed) in [(layout.linked, false), (layout.headed, true)] {
            let products = boundaries(spans(), rows, factors, &mut self.products);
            self.headed.resize(spans().count() * n, 0.0);
            let words = rows.matrix(0, factors.word).transposed();
            multiply(products, words, &mut self.headed, n, false);
            for ((i, j), scores) in spans().zip(self.headed.chunks_exact(n)) {
                let words = if headed { i..j + 1 } else { 0..n };
                self.triple[cell(n, i, j) * n..][words.clone()].copy_from_slice(&scores[words]);
            }
        }
    }

    /// Adds the scores' gradients, which it uses up, to those of the rows.
    pub fn backward(
        &mut self,
        layout: &Layout,
        rows: Rows,
        gradients: &mut Gradients,
        out: &mut RowGradients,
    ) {
        biaffine_backward(rows, layout.span, &gradients.span, out);
        biaffine_backward(rows, layout.arc, &gradients.arc, out);
        if layout.first_order {
            return;
        }
        let n = rows.len();
        for block in Block::all(n) {
            let first = block.starts.start;
            let linked = &mut gradients.triple[block.cells.start * n..block.cells.end * n];
            reset(&mut self.headed, block.cells.len() * (n - first));
            let pairs = linked
                .chunks_exact_mut(n)
                .zip(self.headed.chunks_exact_mut(n - first));
            for ((i, j), (linked, headed)) in block.spans().zip(pairs) {
                linked[i..=j].swap_with_slice(&mut headed[i - first..=j - first]);
            }
            block.backward(rows, layout.linked, 0, linked, &mut self.products, out);
            block.backward(
                rows,
                layout.headed,
                first,
                &self.headed,
                &mut self.products,
                out,
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexical::Architecture;

    #[test]
    fn triple_is_headed_inside_and_linked_outside() {
        let layout = Layout::new(&Architecture::default());
        let mut random = fastrand::Rng::with_seed(1);
        let n = 45;
        assert!(Block::all(n).count() > 2);
        let values: Vec<f32> = (0..n * layout.width).map(|_| random.f32() - 0.5).collect();
        let rows = Rows {
            values: &values,
            width: layout.width,
        };
        let mut skeleton = Skeleton::default();
        let triple = skeleton.score(&layout, rows).triple.unwrap();
        for _ in 0..500 {
            let (i, x) = (random.usize(..n), random.usize(..n));
            let j = random.usize(i..n);
            let factors = if (i..=j).contains(&x) {
                layout.headed
            } else {
                layout.linked
            };
            let (a, b, c) = (
                rows.get(i, factors.left),
                rows.get(j, factors.right),
                rows.get(x, factors.word),
            );
            let expected: f32 = (0..a.len()).map(|d| a[d] * b[d] * c[d]).sum();
            assert!((triple[cell(n, i, j) * n + x] - expected).abs() < 1e-4);
        }

        let live: Vec<bool> = (0..cell_count(n)).map(|_| random.bool()).collect();
        let mut pruned = Skeleton::default();
        let pruned = pruned
            .score_live(&layout, rows, Some(&live))
            .triple
            .unwrap();
        for ((pruned, whole), live) in pruned.chunks(n).zip(triple.chunks(n)).zip(live) {
            assert!(!live || pruned == whole);
        }
    }
}
