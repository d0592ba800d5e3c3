//! Which instructions the kernels use, chosen at run time.

use std::sync::OnceLock;

/// The widest vector instructions in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Isa {
    Portable,
    /// AVX2 with FMA.
    Avx2,
    /// AVX-512 F, BW, DQ and VL.
    Avx512,
}

/// A set of kernels that this processor can run. The fields are private because the
/// `unsafe` calls rely on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kernels {
    isa: Isa,
    exact: bool,
}

impl Kernels {
    /// The fastest kernels that `ROLECALL_KERNELS` allows: `portable`, `avx2` and `avx512` cap
    /// the instructions, and `f32` rules out bf16 and TF32 products.
    pub(crate) fn chosen() -> Self {
        static CHOSEN: OnceLock<Kernels> = OnceLock::new();
        *CHOSEN.get_or_init(|| Self::named(&std::env::var("ROLECALL_KERNELS").unwrap_or_default()))
    }

    fn named(name: &str) -> Self {
        let cap = match name {
            "portable" => Isa::Portable,
            "avx2" => Isa::Avx2,
            _ => Isa::Avx512,
        };
        Self {
            isa: cap.min(widest_isa()),
            exact: name == "f32",
        }
    }

    /// Every distinct choice on this processor.
    #[cfg(test)]
    pub(crate) fn all() -> Vec<Self> {
        let mut all = ["portable", "avx2", "f32", "avx512"]
            .map(Self::named)
            .to_vec();
        all.dedup_by_key(|kernels| (kernels.isa, kernels.has_bf16()));
        all
    }

    pub(crate) fn isa(self) -> Isa {
        self.isa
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
        supported && self.isa == Isa::Avx512 && !self.is_exact()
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
            match self.isa {
                // SAFETY: `isa` never exceeds what `widest_isa` detected.
                Isa::Avx512 => return unsafe { avx512(work) },
                // SAFETY: as above.
                Isa::Avx2 => return unsafe { avx2(work) },
                Isa::Portable => {}
            }
        }
        work()
    }
}

fn widest_isa() -> Isa {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        let avx512 = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        return if avx512 { Isa::Avx512 } else { Isa::Avx2 };
    }
    Isa::Portable
}
