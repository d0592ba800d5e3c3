//! Memory laid out and fetched by the cache line.

use std::ops::{Deref, DerefMut};

/// Values in a cache line.
pub(crate) const LINE: usize = 16;

/// Values that start on a cache line, so that no vector straddles two.
#[derive(Default)]
pub(crate) struct Aligned {
    values: Vec<f32>,
    start: usize,
}

impl Aligned {
    pub(crate) fn zeros(length: usize) -> Self {
        let mut values = vec![0.0f32; length + LINE];
        let start = values.as_ptr().align_offset(4 * LINE).min(LINE);
        values.truncate(start + length);
        Self { values, start }
    }

    /// `length` arbitrary values, after growing if need be.
    pub(crate) fn take(&mut self, length: usize) -> &mut [f32] {
        if self.len() < length {
            *self = Self::zeros(length);
        }
        &mut self[..length]
    }
}

impl Deref for Aligned {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.values[self.start..]
    }
}

impl DerefMut for Aligned {
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.values[self.start..]
    }
}

/// Asks for `count` values from `start` on, which may lie outside `values`. Processors foresee
/// long runs by themselves, but not the jump to another row.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn prefetch(values: &[f32], start: usize, count: usize) {
    for offset in (0..count).step_by(LINE) {
        let _address = values.as_ptr().wrapping_add(start + offset);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch of any address is harmless, and all of x86-64 has the instruction.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(_address.cast());
        }
    }
}
