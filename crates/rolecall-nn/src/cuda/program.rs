//! Compiles the kernels for one encoder and one card, with NVRTC.

use std::ffi::{CStr, CString};

use cudarc::nvrtc::{result, sys};

use super::failure;
use crate::dropout::KEY_SLOTS;
use crate::{EncoderConfig, Error, Result};

const SOURCE: &str = concat!(
    include_str!("rows.cu"),
    include_str!("attention.cu"),
    include_str!("optimizer.cu")
);

/// Limits of the shared memory that a block may declare.
const MAX_HIDDEN: usize = 1536;
const MAX_HEAD: usize = 64;

/// Machine code rather than PTX, which a driver older than NVRTC would refuse.
pub(super) fn compile(
    config: &EncoderConfig,
    (major, minor): (i32, i32),
    tf32: bool,
) -> Result<Vec<u8>> {
    if config.hidden > MAX_HIDDEN || config.hidden / config.heads > MAX_HEAD {
        return Err(Error::Device(format!(
            "the GPU kernels take encoders up to {MAX_HIDDEN} wide with heads up to {MAX_HEAD} wide; use the CPU"
        )));
    }
    let options = [
        format!("--gpu-architecture=sm_{major}{minor}"),
        format!("-DHIDDEN={}", config.hidden),
        format!("-DHEADS={}", config.heads),
        format!("-DKEY_SLOTS={KEY_SLOTS}"),
        format!("-DTF32={}", u8::from(tf32)),
    ];
    let source = CString::new(SOURCE).map_err(failure)?;
    let program = result::create_program(&source, None).map_err(failure)?;
    // SAFETY: `program` and its source live until it is destroyed at the end, and `code` has the
    // size that NVRTC asks for.
    unsafe {
        let build = || {
            result::compile_program(program, &options)?;
            let mut size = 0;
            sys::nvrtcGetCUBINSize(program, &mut size).result()?;
            let mut code = vec![0u8; size];
            sys::nvrtcGetCUBIN(program, code.as_mut_ptr().cast()).result()?;
            Ok(code)
        };
        let code = build().map_err(|error: result::NvrtcError| {
            let mut log = result::get_program_log(program).unwrap_or_default();
            log.push(0);
            let log = CStr::from_ptr(log.as_ptr()).to_string_lossy();
            Error::Device(format!("the GPU kernels did not compile ({error}): {log}"))
        });
        result::destroy_program(program).map_err(failure)?;
        code
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Needs NVRTC, but no GPU.
    #[test]
    fn the_kernels_compile() {
        // SAFETY: loading NVRTC runs only its own initialisers.
        if !unsafe { sys::is_culib_present() } {
            return;
        }
        for (hidden, heads, card, tf32) in [(1024, 16, (9, 0), true), (12, 2, (7, 5), false)] {
            let config = EncoderConfig {
                layers: 1,
                hidden,
                heads,
                intermediate: 1,
                vocabulary: 1,
                positions: 1,
                norm_epsilon: 1e-5,
            };
            assert!(
                compile(&config, card, tf32)
                    .unwrap()
                    .starts_with(b"\x7fELF")
            );
        }
    }
}
