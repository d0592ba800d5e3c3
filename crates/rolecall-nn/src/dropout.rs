//! Dropout masks, hashed from a key and a value's index: never stored, and the same on every
//! device and thread count.

/// Room for a query's keys in the index of an attention weight.
pub(crate) const KEY_SLOTS: usize = 1 << 10;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Dropout {
    key: u32,
    /// Hashes below this are dropped.
    threshold: u32,
    scale: f32,
}

impl Dropout {
    pub(crate) const NONE: Self = Self {
        key: 0,
        threshold: 0,
        scale: 1.0,
    };

    /// `site` tells apart the places in a network that share a seed.
    pub(crate) fn new(rate: f32, seed: u64, site: usize) -> Self {
        let pass = fastrand::Rng::with_seed(seed).u64(..);
        Self {
            key: fastrand::Rng::with_seed(pass.wrapping_add(site as u64)).u64(..) as u32,
            threshold: (f64::from(rate) * 2f64.powi(32)) as u32,
            scale: 1.0 / (1.0 - rate),
        }
    }

    pub(crate) fn is_active(self) -> bool {
        self.threshold > 0
    }

    /// What value number `index` is multiplied by.
    #[inline(always)]
    fn factor(self, index: u32) -> f32 {
        let mut hash = index.wrapping_mul(0x9e37_79b1).wrapping_add(self.key);
        hash = (hash ^ hash >> 16).wrapping_mul(0x7feb_352d);
        hash = (hash ^ hash >> 15).wrapping_mul(0x846c_a68b);
        if hash < self.threshold {
            0.0
        } else {
            self.scale
        }
    }

    /// Masks `values`, the first of which has the index `first`.
    #[inline(always)]
    pub(crate) fn apply(self, first: usize, values: &mut [f32]) {
        if self.is_active() {
            let mut index = first as u32;
            for value in values {
                *value *= self.factor(index);
                index = index.wrapping_add(1);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_have_the_rate_and_are_independent() {
        let mask = |seed, site| {
            let mut values = vec![1.0; 100_000];
            Dropout::new(0.2, seed, site).apply(0, &mut values);
            values
        };
        let first = mask(1, 0);
        assert!((first.iter().sum::<f32>() / 1e5 - 1.0).abs() < 0.01);
        for other in [&mask(2, 0), &mask(1, 1), &first[1..], &first[384..]] {
            let both = first.iter().zip(other).filter(|&(a, b)| a + b == 0.0);
            assert!((both.count() as f32 / 1e5 - 0.04).abs() < 0.003);
        }
    }
}
