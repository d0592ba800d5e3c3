//! One stream on the first GPU: copies, cuBLAS products and kernel launches.

use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::Arc;

use cudarc::cublas::sys::{
    cublasComputeType_t, cublasGemmAlgo_t, cublasOperation_t, cudaDataType_t,
};
use cudarc::cublas::{self, CudaBlas};
use cudarc::driver::{self, CudaContext, CudaFunction, CudaModule, CudaStream, result};
use cudarc::nvrtc::{self, Ptx};

use super::memory::{DeviceBuffer, DeviceSlice, Staging};
use super::{failure, program};
use crate::{EncoderConfig, Error, Matrix, Result, parallel};

/// Up to this many values, the driver's own staging is as fast, and need not wait for the stream.
const SMALL_COPY: usize = 1 << 14;

pub(super) struct Queue {
    staging: Staging,
    blas: CudaBlas,
    tf32: bool,
    functions: HashMap<&'static str, CudaFunction>,
    module: Arc<CudaModule>,
    stream: Arc<CudaStream>,
    /// The first failure of an operation that returns nothing. No more work is queued after it.
    failure: Option<String>,
}

/// cudarc panics on the first call into a library that is missing.
fn check_libraries() -> Result<()> {
    // SAFETY: loading these libraries runs only their own initialisers.
    let libraries = unsafe {
        [
            ("NVIDIA's driver (libcuda)", driver::sys::is_culib_present()),
            ("cuBLAS (libcublas)", cublas::sys::is_culib_present()),
            ("NVRTC (libnvrtc)", nvrtc::sys::is_culib_present()),
        ]
    };
    match libraries.iter().find(|(_, is_present)| !is_present) {
        Some((name, _)) => Err(Error::Device(format!(
            "{name} was not found; install it and add its folder to LD_LIBRARY_PATH, or use the CPU"
        ))),
        None => Ok(()),
    }
}

impl Queue {
    pub(super) fn new(config: &EncoderConfig, tf32: bool) -> Result<Self> {
        check_libraries()?;
        let context = CudaContext::new(0).map_err(|error| {
            Error::Device(format!("no usable GPU was found ({error}); use the CPU"))
        })?;
        let code = program::compile(config, context.compute_capability().map_err(failure)?, tf32)?;
        let stream = context.new_stream().map_err(failure)?;
        Ok(Self {
            staging: Staging::new(&context).map_err(failure)?,
            blas: CudaBlas::new(stream.clone()).map_err(failure)?,
            tf32,
            functions: HashMap::new(),
            module: context
                .load_module(Ptx::from_binary(code))
                .map_err(failure)?,
            stream,
            failure: None,
        })
    }

    pub(super) fn status(&self) -> Result<()> {
        self.failure
            .clone()
            .map_or(Ok(()), |message| Err(Error::Device(message)))
    }

    pub(super) fn record(&mut self, outcome: Result<()>) {
        if let (None, Err(error)) = (&self.failure, outcome) {
            self.failure = Some(error.to_string());
        }
    }

    /// Calls may come from another thread each time.
    fn enter(&self) -> Result<()> {
        self.status()?;
        self.stream.context().bind_to_thread().map_err(failure)
    }

    fn wait(&self) -> Result<()> {
        self.enter()?;
        self.stream.synchronize().map_err(failure)
    }

    pub(super) fn allocate(&self, length: usize) -> Result<DeviceBuffer> {
        DeviceBuffer::new(self.stream.context(), length).map_err(|error| {
            Error::Device(format!(
                "the GPU has no room for {} MB more ({error}); use smaller batches",
                length >> 18
            ))
        })
    }

    pub(super) fn clear(&self, target: &mut DeviceSlice) -> Result<()> {
        self.enter()?;
        if target.len() == 0 {
            return Ok(());
        }
        // SAFETY: the slice covers these bytes.
        unsafe {
            result::memset_d8_async(
                target.address(),
                0,
                4 * target.len(),
                self.stream.cu_stream(),
            )
        }
        .map_err(failure)
    }

    pub(super) fn write(&mut self, source: &[f32], target: &mut DeviceSlice) -> Result<()> {
        assert_eq!(source.len(), target.len());
        let stream = self.stream.cu_stream();
        if source.len() <= SMALL_COPY {
            self.enter()?;
            // SAFETY: the lengths match, and the driver stages pageable memory before it returns.
            return unsafe { result::memcpy_htod_async(target.address(), source, stream) }
                .map_err(failure);
        }
        for (start, chunk) in (0..)
            .step_by(Staging::LENGTH)
            .zip(source.chunks(Staging::LENGTH))
        {
            self.wait()?;
            // SAFETY: the stream is idle, and every later use of the staging memory waits too.
            unsafe {
                let staged = &mut self.staging.values()[..chunk.len()];
                parallel::copy(chunk, staged);
                result::memcpy_htod_async(
                    target[start..start + chunk.len()].address(),
                    staged,
                    stream,
                )
                .map_err(failure)?;
            }
        }
        Ok(())
    }

    pub(super) fn read(&mut self, source: &DeviceSlice, target: &mut [f32]) -> Result<()> {
        assert_eq!(source.len(), target.len());
        for (start, chunk) in (0..)
            .step_by(Staging::LENGTH)
            .zip(target.chunks_mut(Staging::LENGTH))
        {
            self.wait()?;
            // SAFETY: the stream is idle before the copy, and again before its result is read.
            unsafe {
                let staged = &mut self.staging.values()[..chunk.len()];
                let address = source[start..start + chunk.len()].address();
                result::memcpy_dtoh_async(staged, address, self.stream.cu_stream())
                    .map_err(failure)?;
                self.wait()?;
                parallel::copy(&self.staging.values()[..chunk.len()], chunk);
            }
        }
        Ok(())
    }

    /// cuBLAS is column-major, so it computes cᵀ = bᵀ · aᵀ on the same memory.
    pub(super) fn multiply(
        &self,
        a: Matrix<DeviceSlice>,
        b: Matrix<DeviceSlice>,
        c: &mut DeviceSlice,
        c_stride: usize,
        accumulate: bool,
    ) -> Result<()> {
        assert_eq!(a.columns, b.rows);
        for matrix in [a, b, Matrix::strided(c, a.rows, b.columns, c_stride)] {
            assert!(matrix.extent() <= matrix.values.len());
        }
        self.enter()?;
        let operation = |matrix: Matrix<DeviceSlice>| match matrix.is_transposed {
            true => cublasOperation_t::CUBLAS_OP_T,
            false => cublasOperation_t::CUBLAS_OP_N,
        };
        let precision = match self.tf32 {
            true => cublasComputeType_t::CUBLAS_COMPUTE_32F_FAST_TF32,
            false => cublasComputeType_t::CUBLAS_COMPUTE_32F,
        };
        let (alpha, beta) = (1f32, f32::from(u8::from(accumulate)));
        let kind = cudaDataType_t::CUDA_R_32F;
        // SAFETY: the assertions keep all three matrices inside their slices.
        let outcome = unsafe {
            cublas::result::gemm_ex(
                *self.blas.handle(),
                operation(b),
                operation(a),
                b.columns as i32,
                a.rows as i32,
                a.columns as i32,
                (&raw const alpha).cast(),
                b.values.address() as *const c_void,
                kind,
                b.stride as i32,
                a.values.address() as *const c_void,
                kind,
                a.stride as i32,
                (&raw const beta).cast(),
                c.address() as *mut c_void,
                kind,
                c_stride as i32,
                precision,
                cublasGemmAlgo_t::CUBLAS_GEMM_DEFAULT,
            )
        };
        outcome.map_err(failure)
    }

    /// # Safety
    /// `arguments` point to values of the kernel's parameter types, and on this grid the kernel
    /// stays inside the slices that they name.
    pub(super) unsafe fn launch(
        &mut self,
        name: &'static str,
        grid: [usize; 3],
        threads: usize,
        arguments: &mut [*mut c_void],
    ) {
        if grid.contains(&0) {
            return;
        }
        let outcome = self.enter().and_then(|()| {
            if !self.functions.contains_key(name) {
                self.functions
                    .insert(name, self.module.load_function(name).map_err(failure)?);
            }
            let (function, stream) = (self.functions[name].cu_function(), self.stream.cu_stream());
            let (grid, block) = (grid.map(|side| side as u32).into(), (threads as u32, 1, 1));
            // SAFETY: passed on from the caller.
            unsafe { result::launch_kernel(function, grid, block, 0, stream, arguments) }
                .map_err(|error| failure(format!("{name}: {error}")))
        });
        self.record(outcome);
    }
}
