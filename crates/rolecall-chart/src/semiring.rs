//! What the recurrence asks of its values, alone and in vectors.

/// Values in a [`Block`]: one AVX-512 register or two of AVX2.
pub(crate) const LANES: usize = 16;

pub(crate) trait Semiring: Copy {
    const ZERO: Self;
    const ONE: Self;
    fn from_score(score: f32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// The same value in the form in which it is stored.
    fn normalized(self) -> Self;
}

/// [`LANES`] values, laid out so that a loop over all of them compiles to vector instructions.
pub(crate) trait Block: Copy {
    type Value: Semiring;
    fn splat(value: Self::Value) -> Self;
    fn get(&self, lane: usize) -> Self::Value;
    fn set(&mut self, lane: usize, value: Self::Value);

    /// `self + a · b`. Operands are copies, so that the compiler need not fear that they overlap.
    #[inline(always)]
    fn plus_product(mut self, a: Self, b: Self) -> Self {
        for lane in 0..LANES {
            self.set(lane, self.get(lane).plus(a.get(lane).times(b.get(lane))));
        }
        self
    }
}

/// Plain numbers: scores, gradients, or values of the max-plus semiring.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Floats(pub [f32; LANES]);

impl Floats {
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for lane in 0..LANES {
            self.0[lane] += other.0[lane];
        }
    }

    /// Adds by halves, an order that vectorises and is the same on every processor.
    #[inline(always)]
    pub fn sum(&self) -> f32 {
        let mut values = self.0;
        for half in [8, 4, 2, 1] {
            for lane in 0..half {
                values[lane] += values[lane + half];
            }
        }
        values[0]
    }
}

impl Block for Floats {
    type Value = f32;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> f32 {
        self.0[lane]
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, value: f32) {
        self.0[lane] = value;
    }
}

/// Max-plus.
impl Semiring for f32 {
    const ZERO: Self = f32::NEG_INFINITY;
    const ONE: Self = 0.0;

    #[inline(always)]
    fn from_score(score: f32) -> Self {
        score
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn normalized(self) -> Self {
        self
    }
}
