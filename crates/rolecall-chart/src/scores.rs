//! The layout of scores and their gradients.

/// The number of spans in a sentence of `n` words.
#[inline]
pub fn cell_count(n: usize) -> usize {
    n * (n + 1) / 2
}

/// The place of span `i..=j` in the row-major upper triangle.
#[inline]
pub fn cell(n: usize, i: usize, j: usize) -> usize {
    i * (2 * n - i - 1) / 2 + j
}

/// Log-weights of the parts of a lexicalized tree. Each counts as at most ±30,000.
#[derive(Clone, Copy, Debug)]
pub struct Scores<'a> {
    /// The number of words.
    pub n: usize,
    /// `n × n`: `[i][j]`.
    pub span: &'a [f32],
    /// `n × n`: `[head][dependent]`.
    pub arc: &'a [f32],
    /// `cell_count(n) × n`: `[cell][x]`, headed where x is inside the span and linked where it is
    /// outside. `None` is the first-order model.
    pub triple: Option<&'a [f32]>,
}

/// Bounds a score so that exponents summed over a tree fit an `i32`. NaN becomes the lower bound.
#[inline(always)]
pub(crate) fn bounded(score: f32) -> f32 {
    const LIMIT: f32 = 30_000.0;
    let score = if score > -LIMIT { score } else { -LIMIT };
    if score < LIMIT { score } else { LIMIT }
}

impl Scores<'_> {
    /// What the item `[i,j,x]` adds to its parts: the triple score, and the span's if it is headed.
    #[inline]
    pub(crate) fn item(&self, i: usize, j: usize, x: usize) -> f32 {
        let n = self.n;
        let triple = self.triple.map_or(0.0, |all| all[cell(n, i, j) * n + x]);
        let headed = (i..=j).contains(&x);
        bounded(triple + if headed { self.span[i * n + j] } else { 0.0 })
    }

    #[inline(always)]
    pub(crate) fn arc(&self, head: usize, dependent: usize) -> f32 {
        bounded(self.arc[head * self.n + dependent])
    }
}

/// Derivatives by each of the [`Scores`], in the same layouts.
#[derive(Clone, Debug, Default)]
pub struct Gradients {
    pub span: Vec<f32>,
    pub arc: Vec<f32>,
    /// Empty for the first-order model.
    pub triple: Vec<f32>,
}

impl Gradients {
    pub(crate) fn reset(&mut self, scores: &Scores) {
        let n = scores.n;
        refill(&mut self.span, n * n, 0.0);
        refill(&mut self.arc, n * n, 0.0);
        let triples = scores.triple.map_or(0, |_| cell_count(n) * n);
        refill(&mut self.triple, triples, 0.0);
    }

    /// The counterpart of [`Scores::item`].
    pub(crate) fn add_item(&mut self, n: usize, (i, j): (usize, usize), x: usize, amount: f32) {
        if (i..=j).contains(&x) {
            self.span[i * n + j] += amount;
        }
        if let Some(triple) = self.triple.get_mut(cell(n, i, j) * n + x) {
            *triple += amount;
        }
    }
}

/// Makes `buffer` hold `len` copies of `value`, in the memory that it has.
pub(crate) fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}
