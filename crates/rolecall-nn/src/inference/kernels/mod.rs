//! The kernels, written once over [`Vector`](vector::Vector) and compiled for each instruction set.
//!
//! Everything that they call is `#[inline(always)]` and none of it is a closure: only code inlined
//! into an entry point is compiled with that entry point's instructions.
#![allow(unsafe_code)]
// Register tiles are indexed, so that the compiler unrolls them.
#![allow(clippy::needless_range_loop)]

/// Defines `ENTRIES`, for a vector type and a register tile of `rows` by `strips` vectors.
macro_rules! entries {
    ($(#[$features:meta])? $vector:ty, rows = $rows:literal, strips = $strips:literal) => {
        pub const ENTRIES: super::Entries = {
            use super::{vector::Vector, *};
            $(#[$features])?
            fn product(input: &Quantized, linear: &Linear, finish: Finish, output: &mut [f32]) {
                product::product::<$vector, $rows, $strips>(input, linear, finish, output)
            }
            $(#[$features])?
            fn quantize(values: &[f32], linear: &Linear, output: &mut Quantized) {
                rows::quantize::<$vector>(values, linear, output)
            }
            $(#[$features])?
            fn condition(row: &mut [f32], conditioning: &Conditioning) {
                rows::condition::<$vector>(row, conditioning)
            }
            $(#[$features])?
            fn normalize(values: &mut [f32], norm: &Norm) {
                rows::normalize::<$vector>(values, norm)
            }
            $(#[$features])?
            fn attend(task: &Attention, space: &mut AttentionSpace, context: &mut Matrix) {
                attention::attend::<$vector>(task, space, context)
            }
            Entries { layout: <$vector>::LAYOUT, product, quantize, condition, normalize, attend }
        };
    };
}

mod attention;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod peak;
mod portable;
mod product;
mod rows;
mod vector;

use super::instructions::Instructions;
use super::linear::{Conditioning, Layout, Linear};
use super::matrix::{Matrix, Quantized};
use super::network::Norm;

pub use attention::{Attention, AttentionSpace};
pub use peak::{Arithmetic, spin};
pub use product::Finish;

/// Each function is unsafe only in that it needs its instruction set.
struct Entries {
    layout: Layout,
    product: unsafe fn(&Quantized, &Linear, Finish, &mut [f32]),
    quantize: unsafe fn(&[f32], &Linear, &mut Quantized),
    condition: unsafe fn(&mut [f32], &Conditioning),
    normalize: unsafe fn(&mut [f32], &Norm),
    attend: unsafe fn(&Attention, &mut AttentionSpace, &mut Matrix),
}

/// Kernels that this processor can run. Slices of floats are whole padded rows.
pub struct Kernels(Entries);

impl Kernels {
    pub fn new(instructions: Instructions) -> Option<Self> {
        let entries = match instructions {
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => avx512::ENTRIES,
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => avx2::ENTRIES,
            _ => portable::ENTRIES,
        };
        instructions.is_available().then_some(Self(entries))
    }

    pub fn layout(&self) -> Layout {
        self.0.layout
    }

    /// `output = finish(linear(input))`
    pub fn product(&self, input: &Quantized, linear: &Linear, finish: Finish, output: &mut [f32]) {
        // SAFETY: `new` found the instruction set.
        unsafe { (self.0.product)(input, linear, finish, output) }
    }

    /// Rounds rows to the bytes that `linear` reads.
    pub fn quantize(&self, values: &[f32], linear: &Linear, output: &mut Quantized) {
        // SAFETY: `new` found the instruction set.
        unsafe { (self.0.quantize)(values, linear, output) }
    }

    pub fn condition(&self, row: &mut [f32], conditioning: &Conditioning) {
        // SAFETY: `new` found the instruction set.
        unsafe { (self.0.condition)(row, conditioning) }
    }

    pub fn normalize(&self, values: &mut [f32], norm: &Norm) {
        // SAFETY: `new` found the instruction set.
        unsafe { (self.0.normalize)(values, norm) }
    }

    /// Gives `context` one row for each query.
    pub fn attend(&self, task: &Attention, space: &mut AttentionSpace, context: &mut Matrix) {
        // SAFETY: `new` found the instruction set.
        unsafe { (self.0.attend)(task, space, context) }
    }
}
