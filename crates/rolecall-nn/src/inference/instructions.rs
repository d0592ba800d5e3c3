//! Chooses an instruction set at run time; `ROLECALL_KERNELS` overrides the choice.

use std::sync::OnceLock;

const VARIABLE: &str = "ROLECALL_KERNELS";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instructions {
    Portable,
    /// With FMA.
    Avx2,
    /// With VNNI.
    Avx512,
}

impl Instructions {
    /// What this processor can run, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [Self::Portable, Self::Avx2, Self::Avx512]
            .into_iter()
            .filter(|instructions| instructions.is_available())
    }

    /// The set that `ROLECALL_KERNELS` names if the processor has it, and otherwise the fastest.
    pub fn chosen() -> Self {
        static CHOSEN: OnceLock<Instructions> = OnceLock::new();
        *CHOSEN.get_or_init(|| {
            let wanted = std::env::var(VARIABLE).unwrap_or_default();
            Self::available()
                .find(|instructions| instructions.name() == wanted)
                .or(Self::available().last())
                .unwrap_or(Self::Portable)
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    pub fn is_available(self) -> bool {
        match self {
            Self::Portable => true,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => {
                Self::Avx2.is_available()
                    && is_x86_feature_detected!("avx512f")
                    && is_x86_feature_detected!("avx512bw")
                    && is_x86_feature_detected!("avx512dq")
                    && is_x86_feature_detected!("avx512vl")
                    && is_x86_feature_detected!("avx512vnni")
            }
            #[cfg(not(target_arch = "x86_64"))]
            Self::Avx2 | Self::Avx512 => false,
        }
    }
}

/// Whether `ROLECALL_KERNELS=f32` asks for the f32 network in place of the int8 one.
pub fn f32_forced() -> bool {
    std::env::var(VARIABLE).is_ok_and(|wanted| wanted == "f32")
}

/// The kernels in use, as `ROLECALL_KERNELS` would name them.
pub fn kernel_name() -> &'static str {
    if f32_forced() {
        "f32"
    } else {
        Instructions::chosen().name()
    }
}
