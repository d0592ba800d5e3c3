//! Memory on the GPU, and page-locked memory for copies to and from it.

use std::ops::{Deref, DerefMut, Index, IndexMut, Range};
use std::sync::Arc;

use cudarc::driver::{CudaContext, DriverError, result};

/// A borrowed run of f32 on the GPU. To the host it is a slice of zero-sized values at the
/// device address, so it is sliced and borrowed like `[f32]` but can never be read.
#[repr(transparent)]
pub(crate) struct DeviceSlice([()]);

impl DeviceSlice {
    fn at<'a>(address: u64, length: usize) -> &'a mut Self {
        assert_ne!(address, 0);
        let start = std::ptr::without_provenance_mut::<()>(address as usize);
        // SAFETY: any non-null pointer is valid for zero-sized values, and aliases nothing.
        unsafe { &mut *(std::ptr::slice_from_raw_parts_mut(start, length) as *mut Self) }
    }

    fn part<'a>(&self, range: Range<usize>) -> &'a mut Self {
        Self::at(self.address() + 4 * range.start as u64, self.0[range].len())
    }

    pub(super) fn address(&self) -> u64 {
        self.0.as_ptr().addr() as u64
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }
}

impl Index<Range<usize>> for DeviceSlice {
    type Output = Self;

    fn index(&self, range: Range<usize>) -> &Self {
        self.part(range)
    }
}

impl IndexMut<Range<usize>> for DeviceSlice {
    fn index_mut(&mut self, range: Range<usize>) -> &mut Self {
        self.part(range)
    }
}

pub(crate) struct DeviceBuffer {
    context: Arc<CudaContext>,
    address: u64,
    length: usize,
}

impl DeviceBuffer {
    /// The contents are arbitrary.
    pub(super) fn new(context: &Arc<CudaContext>, length: usize) -> Result<Self, DriverError> {
        context.bind_to_thread()?;
        // SAFETY: the memory is only ever read as f32, for which any bits are valid.
        let address = unsafe { result::malloc_sync(4 * length.max(1)) }?;
        Ok(Self {
            context: context.clone(),
            address,
            length,
        })
    }
}

impl Deref for DeviceBuffer {
    type Target = DeviceSlice;

    fn deref(&self) -> &DeviceSlice {
        DeviceSlice::at(self.address, self.length)
    }
}

impl DerefMut for DeviceBuffer {
    fn deref_mut(&mut self) -> &mut DeviceSlice {
        DeviceSlice::at(self.address, self.length)
    }
}

impl Drop for DeviceBuffer {
    fn drop(&mut self) {
        if self.context.synchronize().is_ok() {
            // SAFETY: this buffer owns the memory, and no queued work is left to use it.
            let _ = unsafe { result::free_sync(self.address) };
        }
    }
}

/// Host memory that the GPU copies at the full speed of its bus.
pub(super) struct Staging {
    context: Arc<CudaContext>,
    values: *mut f32,
}

// SAFETY: the allocation is owned, and belongs to the context rather than to a thread.
unsafe impl Send for Staging {}

impl Staging {
    pub(super) const LENGTH: usize = 1 << 23;

    pub(super) fn new(context: &Arc<CudaContext>) -> Result<Self, DriverError> {
        context.bind_to_thread()?;
        // SAFETY: the allocation has room for `LENGTH` values, which are zeroed before use.
        let values = unsafe {
            let values = result::malloc_host(4 * Self::LENGTH, 0)?.cast::<f32>();
            values.write_bytes(0, Self::LENGTH);
            values
        };
        Ok(Self {
            context: context.clone(),
            values,
        })
    }

    /// # Safety
    /// No copy to or from this memory is under way.
    pub(super) unsafe fn values(&mut self) -> &mut [f32] {
        // SAFETY: `new` initialised this many values, and the caller rules out other users.
        unsafe { std::slice::from_raw_parts_mut(self.values, Self::LENGTH) }
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        if self.context.synchronize().is_ok() {
            // SAFETY: this owns the memory, and no queued copy is left to use it.
            let _ = unsafe { result::free_host(self.values.cast()) };
        }
    }
}
