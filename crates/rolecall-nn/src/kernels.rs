//! Which instructions and precision the floating-point kernels use, chosen at run time.

use std::sync::OnceLock;

use crate::inference::{Instructions, f32_forced};

/// A set of kernels that this processor can run. The fields are private because the
/// `unsafe` calls rely on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kernels {
    instructions: Instructions,
    exact: bool,
}

impl Kernels {
    /// The fastest kernels that `ROLECALL_KERNELS` allows; `f32` rules out bf16 and TF32.
    pub(crate) fn chosen() -> Self {
        static CHOSEN: OnceLock<Kernels> = OnceLock::new();
        *CHOSEN.get_or_init(|| Self {
            instructions: Instructions::chosen(),
            exact: f32_forced(),
        })
    }

    /// Every distinct choice on this processor.
    #[cfg(test)]
    pub(crate) fn all() -> Vec<Self> {
        let both = |instructions| {
            [true, false].map(|exact| Self {
                instructions,
                exact,
            })
        };
        let all = Instructions::available().flat_map(both);
        all.filter(|kernels| kernels.exact || kernels.has_bf16())
            .collect()
    }

    pub(crate) fn instructions(self) -> Instructions {
        self.instructions
    }

    /// The same instructions, with every product in full f32.
    pub(crate) fn exact(self) -> Self {
        Self {
            exact: true,
            ..self
        }
    }

    pub(crate) fn is_exact(self) -> bool {
        self.exact
    }

    /// Whether products may round their operands to bf16.
    pub(crate) fn has_bf16(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        let supported = is_x86_feature_detected!("avx512bf16");
        #[cfg(not(target_arch = "x86_64"))]
        let supported = false;
        supported && self.instructions == Instructions::Avx512 && !self.is_exact()
    }

    /// Runs an `#[inline(always)]` closure, compiled for these instructions.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) fn vectorized<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx2,fma")]
            fn avx2<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
            fn avx512<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            match self.instructions {
                // SAFETY: `instructions` is always one that the processor has.
                Instructions::Avx512 => return unsafe { avx512(work) },
                // SAFETY: as above.
                Instructions::Avx2 => return unsafe { avx2(work) },
                Instructions::Portable => {}
            }
        }
        work()
    }
}
