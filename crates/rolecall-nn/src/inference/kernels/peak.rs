//! Loops of nothing but multiplications on registers: the most that a processor can do.

use crate::inference::Instructions;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Int8,
    F32,
}

/// Keeps the multipliers busy for `rounds` rounds of a few cycles, and returns how many
/// multiply-adds that made. Gives `None` where there is no such loop for this processor.
pub fn spin(instructions: Instructions, arithmetic: Arithmetic, rounds: u64) -> Option<u64> {
    if !instructions.is_available() || rounds == 0 {
        return None;
    }
    multiply_adds_per_round(instructions, arithmetic, rounds).map(|each| each * rounds)
}

#[cfg(not(target_arch = "x86_64"))]
fn multiply_adds_per_round(_: Instructions, _: Arithmetic, _: u64) -> Option<u64> {
    None
}

#[cfg(target_arch = "x86_64")]
fn multiply_adds_per_round(set: Instructions, arithmetic: Arithmetic, rounds: u64) -> Option<u64> {
    /// Repeats the lines for twelve independent sums, `\sum`, in each round.
    macro_rules! twelve_sums {
        ($($line:literal),+) => {
            // SAFETY: `spin` found the instruction set. The loop touches no memory, and only
            // registers that a C call may overwrite.
            unsafe {
                std::arch::asm!(
                    "vzeroall",
                    "2:",
                    ".irp sum, 0,1,2,3,4,5,6,7,8,9,10,11",
                    $($line,)+
                    ".endr",
                    "dec rcx",
                    "jnz 2b",
                    "vzeroupper",
                    inout("rcx") rounds => _,
                    clobber_abi("sysv64"),
                    options(nomem, nostack),
                )
            }
        };
    }
    let each = match (set, arithmetic) {
        (Instructions::Portable, _) => return None,
        (Instructions::Avx512, Arithmetic::Int8) => {
            twelve_sums!("vpdpbusd zmm\\sum, zmm14, zmm15");
            64
        }
        (Instructions::Avx512, Arithmetic::F32) => {
            twelve_sums!("vfmadd231ps zmm\\sum, zmm14, zmm15");
            16
        }
        // Our kernel's sequence, which is faster than the usual one.
        (Instructions::Avx2, Arithmetic::Int8) => {
            twelve_sums!(
                "vpmaddubsw ymm12, ymm14, ymm15",
                "vpmaddubsw ymm13, ymm15, ymm14",
                "vpaddw ymm12, ymm12, ymm13",
                "vpmaddwd ymm12, ymm12, ymm15",
                "vpaddd ymm\\sum, ymm\\sum, ymm12"
            );
            64
        }
        (Instructions::Avx2, Arithmetic::F32) => {
            twelve_sums!("vfmadd231ps ymm\\sum, ymm14, ymm15");
            8
        }
    };
    Some(12 * each)
}
