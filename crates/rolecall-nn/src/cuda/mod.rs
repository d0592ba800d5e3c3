//! The CUDA back end: cuBLAS for products, and kernels of our own for the rest. NVIDIA's
//! libraries are loaded at run time, so the binary runs without them.

#![allow(unsafe_code)]

mod memory;
mod program;
mod queue;

use std::ops::Range;

use memory::{DeviceBuffer, DeviceSlice};
use queue::Queue;

use crate::backend::{Attention, Backend, Lookup, Norm};
use crate::dropout::Dropout;
use crate::kernels::Kernels;
use crate::optimizer::AdamStep;
use crate::{Batch, EncoderConfig, Error, Matrix, Result};

/// The kernels are written for these block and tile sizes.
const THREADS: usize = 256;
const WARPS: usize = THREADS / 32;
const ATTENTION_THREADS: usize = 128;
const ATTENTION_TILE: usize = 32;
/// The most partial sums that one column is split into.
const PARTIALS: usize = 128;

fn failure(error: impl std::fmt::Display) -> Error {
    Error::Device(format!("the GPU failed: {error}"))
}

/// Takes each argument as the type of its parameter in the `.cu` file: an address as `u64`, `int`
/// as `i32` and `size_t` as `usize`.
macro_rules! launch {
    ($cuda:ident, $name:literal, $grid:expr, $threads:expr, [$($argument:expr),*]) => {{
        let (grid, threads) = ($grid, $threads);
        let arguments: &[&dyn Send] = &[$(&$argument),*];
        let mut pointers: Vec<_> = arguments.iter().map(|&value| std::ptr::from_ref(value).cast_mut().cast()).collect();
        // SAFETY: each call sizes its grid by its slices, which the network cuts to the loaded
        // batch, and `check_batch` keeps that batch's row numbers inside their tables.
        unsafe { $cuda.queue.launch($name, grid, threads, &mut pointers) }
    }};
}

pub(crate) struct Cuda {
    config: EncoderConfig,
    /// The loaded batch's lists of `u32`, end to end.
    lists: DeviceBuffer,
    /// For each [`Lookup`], its list and the order that sorts it.
    lookups: [[Range<usize>; 2]; 3],
    /// Triples of a sentence's first row, its length and a tile's offset in it.
    tiles: Range<usize>,
    partials: DeviceBuffer,
    queue: Queue,
}

/// A grid for a kernel that strides over `count` values.
fn flat_grid(count: usize) -> [usize; 3] {
    [count.div_ceil(THREADS).min(2048), 1, 1]
}

impl Cuda {
    pub(crate) fn new(config: &EncoderConfig, kernels: Kernels) -> Result<Self> {
        let queue = Queue::new(config, !kernels.is_exact())?;
        Ok(Self {
            config: config.clone(),
            lists: queue.allocate(0)?,
            lookups: Default::default(),
            tiles: 0..0,
            partials: queue.allocate(0)?,
            queue,
        })
    }

    fn list(&self, range: &Range<usize>) -> u64 {
        self.lists[range.clone()].address()
    }

    /// The address of room for partial sums. If there is none, the queue stops.
    fn partials(&mut self, length: usize) -> u64 {
        if self.partials.len() < length {
            let outcome = self
                .queue
                .allocate(2 * length)
                .map(|buffer| self.partials = buffer);
            self.queue.record(outcome);
        }
        self.partials.address()
    }

    fn sum_partials(&mut self, count: usize, sums: &mut DeviceSlice) {
        let width = sums.len();
        launch!(
            self,
            "sum_partials",
            [width.div_ceil(32), 1, 1],
            THREADS,
            [
                self.partials.address(),
                sums.address(),
                count as i32,
                width as i32
            ]
        );
    }
}

impl Backend for Cuda {
    type Values = DeviceSlice;
    type Buffer = DeviceBuffer;

    fn zeros(&mut self, length: usize) -> Result<DeviceBuffer> {
        let mut buffer = self.queue.allocate(length)?;
        self.queue.clear(&mut buffer)?;
        Ok(buffer)
    }

    fn write(&mut self, source: &[f32], target: &mut DeviceSlice) -> Result<()> {
        self.queue.write(source, target)
    }

    fn read(&mut self, source: &DeviceSlice, target: &mut [f32]) -> Result<()> {
        self.queue.read(source, target)
    }

    fn copy(&mut self, source: &DeviceSlice, target: &mut DeviceSlice) {
        assert_eq!(source.len(), target.len());
        launch!(
            self,
            "copy",
            flat_grid(source.len()),
            THREADS,
            [source.address(), target.address(), source.len()]
        );
    }

    fn status(&mut self) -> Result<()> {
        self.queue.status()
    }

    fn load(&mut self, batch: &Batch) -> Result<()> {
        let mut lists = Vec::new();
        let mut append = |list: &[u32]| {
            lists.extend_from_slice(list);
            lists.len() - list.len()..lists.len()
        };
        self.lookups = Lookup::lists(batch).map(|list| {
            let mut order: Vec<u32> = (0..list.len() as u32).collect();
            order.sort_by_key(|&row| list[row as usize]);
            [append(&list), append(&order)]
        });
        let (mut tiles, mut first_row) = (Vec::new(), 0);
        for &length in &batch.lengths {
            let offsets = (0..length).step_by(ATTENTION_TILE);
            tiles.extend(
                offsets.flat_map(|offset| [first_row, length, offset].map(|value| value as u32)),
            );
            first_row += length;
        }
        self.tiles = append(&tiles);
        if self.lists.len() < lists.len() {
            self.lists = self.queue.allocate(2 * lists.len())?;
        }
        self.queue.write(
            bytemuck::cast_slice(&lists),
            &mut self.lists[0..lists.len()],
        )
    }

    fn gather(&mut self, lookup: Lookup, table: &DeviceSlice, rows: &mut DeviceSlice) {
        let [list, _] = self.lookups[lookup as usize].clone();
        assert_eq!(rows.len(), list.len() * self.config.hidden);
        launch!(
            self,
            "gather",
            [list.len(), 1, 1],
            THREADS,
            [self.list(&list), table.address(), rows.address()]
        );
    }

    fn scatter(&mut self, lookup: Lookup, rows: &DeviceSlice, table: &mut DeviceSlice) {
        let [list, order] = self.lookups[lookup as usize].clone();
        assert_eq!(rows.len(), list.len() * self.config.hidden);
        self.queue.record(self.queue.clear(table));
        launch!(
            self,
            "scatter",
            [list.len(), 1, 1],
            THREADS,
            [
                self.list(&list),
                self.list(&order),
                rows.address(),
                table.address()
            ]
        );
    }

    fn multiply(
        &mut self,
        a: Matrix<DeviceSlice>,
        b: Matrix<DeviceSlice>,
        c: &mut DeviceSlice,
        c_stride: usize,
        accumulate: bool,
    ) {
        self.queue
            .record(self.queue.multiply(a, b, c, c_stride, accumulate));
    }

    fn add_bias(&mut self, bias: &DeviceSlice, rows: &mut DeviceSlice) {
        launch!(
            self,
            "add_bias",
            [rows.len() / bias.len(), 1, 1],
            THREADS,
            [bias.address(), rows.address(), bias.len() as i32]
        );
    }

    fn column_sums(
        &mut self,
        rows: &mut DeviceSlice,
        factors: Option<&DeviceSlice>,
        sums: &mut DeviceSlice,
    ) {
        let (width, count) = (sums.len(), rows.len() / sums.len());
        let splits = count.div_ceil(4).min(PARTIALS);
        let partials = self.partials(splits * width);
        let factors = factors.map_or(0, |factors| factors[0..rows.len()].address());
        launch!(
            self,
            "column_partials",
            [width.div_ceil(THREADS), splits, 1],
            THREADS,
            [
                rows.address(),
                factors,
                partials,
                count as i32,
                width as i32
            ]
        );
        self.sum_partials(splits, sums);
    }

    fn dropout(&mut self, dropout: Dropout, values: &mut DeviceSlice) {
        if dropout.is_active() {
            launch!(
                self,
                "drop_out",
                flat_grid(values.len()),
                THREADS,
                [dropout, values.address(), values.len()]
            );
        }
    }

    fn gelu(
        &mut self,
        bias: &DeviceSlice,
        dropout: Dropout,
        input: &mut DeviceSlice,
        output: &mut DeviceSlice,
    ) {
        assert_eq!(input.len(), output.len());
        launch!(
            self,
            "gelu",
            [input.len() / bias.len(), 1, 1],
            THREADS,
            [
                bias.address(),
                dropout,
                input.address(),
                output.address(),
                bias.len() as i32
            ]
        );
    }

    fn norm(
        &mut self,
        norm: Norm<DeviceSlice, &mut DeviceSlice>,
        residual: &DeviceSlice,
        output: &mut DeviceSlice,
    ) {
        let (count, parts) = (
            norm.scales.len(),
            norm.parameters.len() / self.config.hidden,
        );
        assert_eq!(
            [norm.normalized.len(), residual.len(), output.len()],
            [count * self.config.hidden; 3]
        );
        launch!(
            self,
            "norm_forward",
            [count.div_ceil(WARPS), 1, 1],
            THREADS,
            [
                norm.parameters.address(),
                parts as i32,
                norm.dropout,
                norm.normalized.address(),
                norm.scales.address(),
                residual.address(),
                output.address(),
                count as i32,
                self.config.norm_epsilon
            ]
        );
    }

    fn norm_backward(
        &mut self,
        norm: Norm<DeviceSlice, &DeviceSlice>,
        gradient: &mut DeviceSlice,
        input_gradient: &mut DeviceSlice,
        parameter_gradient: &mut DeviceSlice,
    ) {
        let (count, parts) = (
            norm.scales.len(),
            parameter_gradient.len() / self.config.hidden,
        );
        assert_eq!(
            [norm.normalized.len(), gradient.len(), input_gradient.len()],
            [count * self.config.hidden; 3]
        );
        let blocks = count.div_ceil(WARPS).min(PARTIALS);
        let partials = self.partials(blocks * parameter_gradient.len());
        launch!(
            self,
            "norm_backward",
            [blocks, 1, 1],
            THREADS,
            [
                norm.parameters.address(),
                parts as i32,
                norm.dropout,
                norm.normalized.address(),
                norm.scales.address(),
                gradient.address(),
                input_gradient.address(),
                partials,
                count as i32
            ]
        );
        self.sum_partials(blocks, parameter_gradient);
    }

    fn attend(&mut self, attention: Attention<DeviceSlice, &mut DeviceSlice>) {
        let Attention {
            qkv,
            dropout,
            context,
            log_sums,
        } = attention;
        launch!(
            self,
            "attend",
            [self.tiles.len() / 3, self.config.heads, 1],
            ATTENTION_THREADS,
            [
                self.list(&self.tiles),
                qkv.address(),
                dropout,
                context.address(),
                log_sums.address()
            ]
        );
    }

    fn attend_backward(
        &mut self,
        attention: Attention<DeviceSlice, &DeviceSlice>,
        context_gradient: &DeviceSlice,
        qkv_gradient: &mut DeviceSlice,
    ) {
        let Attention {
            qkv,
            dropout,
            context,
            log_sums,
        } = attention;
        let grid = [self.tiles.len() / 3, self.config.heads, 2];
        launch!(
            self,
            "attend_backward",
            grid,
            ATTENTION_THREADS,
            [
                self.list(&self.tiles),
                qkv.address(),
                dropout,
                context.address(),
                log_sums.address(),
                context_gradient.address(),
                qkv_gradient.address()
            ]
        );
    }

    fn square_sum(&mut self, values: &DeviceSlice) -> Result<f64> {
        let grid = flat_grid(values.len());
        let mut sums = vec![0.0; grid[0] * WARPS];
        let partials = self.partials(sums.len());
        launch!(
            self,
            "square_partials",
            grid,
            THREADS,
            [values.address(), partials, values.len()]
        );
        self.queue.status()?;
        self.queue.read(&self.partials[0..sums.len()], &mut sums)?;
        Ok(sums.into_iter().map(f64::from).sum())
    }

    fn adamw(
        &mut self,
        step: AdamStep,
        values: &mut DeviceSlice,
        gradients: &DeviceSlice,
        [first, second]: [&mut DeviceSlice; 2],
    ) {
        assert_eq!(
            [gradients.len(), first.len(), second.len()],
            [values.len(); 3]
        );
        launch!(
            self,
            "adamw",
            flat_grid(values.len()),
            THREADS,
            [
                step,
                values.address(),
                gradients.address(),
                first.address(),
                second.address(),
                values.len()
            ]
        );
    }
}
