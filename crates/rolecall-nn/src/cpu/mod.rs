//! The CPU back end. Work is cut into tasks of fixed size and sums are taken in task order, so
//! results do not depend on the number of threads.

mod attention;
mod math;
mod norm;

use crate::aligned::Aligned;
use crate::backend::{Attention, Backend, Direction, Lookup, Norm};
use crate::dropout::Dropout;
use crate::inference::FrozenMaps;
use crate::kernels::Kernels;
use crate::optimizer::AdamStep;
use crate::parallel::{self, CHUNK};
use crate::product::Multiplier;
use crate::{Batch, EncoderConfig, Matrix, Result};

const TASK_ROWS: usize = 32;

pub(crate) struct Cpu {
    config: EncoderConfig,
    kernels: Kernels,
    multiplier: Multiplier,
    frozen: Option<FrozenMaps>,
    lookups: [Vec<u32>; 3],
    lengths: Vec<usize>,
}

impl Cpu {
    pub(crate) fn new(
        config: &EncoderConfig,
        kernels: Kernels,
        frozen: Option<FrozenMaps>,
    ) -> Self {
        Self {
            config: config.clone(),
            kernels,
            multiplier: Multiplier::new(kernels),
            frozen,
            lookups: Default::default(),
            lengths: Vec::new(),
        }
    }
}

/// Gives each numbered task a zeroed array like `total`, and adds those up in order.
fn sum_partials<T: Send>(
    tasks: impl ExactSizeIterator<Item = T>,
    total: &mut [f32],
    work: impl Fn(usize, T, &mut [f32]) + Sync,
) {
    let mut partials = vec![0.0; tasks.len() * total.len()];
    let tasks = tasks.zip(partials.chunks_mut(total.len())).enumerate();
    parallel::for_each(tasks, |(index, (task, partial))| work(index, task, partial));
    total.fill(0.0);
    for partial in partials.chunks(total.len()) {
        math::add(total, partial);
    }
}

impl Backend for Cpu {
    type Values = [f32];
    type Buffer = Aligned;

    fn zeros(&mut self, length: usize) -> Result<Aligned> {
        Ok(Aligned::zeros(length))
    }

    fn write(&mut self, source: &[f32], target: &mut [f32]) -> Result<()> {
        parallel::copy(source, target);
        Ok(())
    }

    fn read(&mut self, source: &[f32], target: &mut [f32]) -> Result<()> {
        self.write(source, target)
    }

    fn copy(&mut self, source: &[f32], target: &mut [f32]) {
        parallel::copy(source, target);
    }

    fn status(&mut self) -> Result<()> {
        Ok(())
    }

    fn load(&mut self, batch: &Batch) -> Result<()> {
        self.lookups = Lookup::lists(batch);
        self.lengths.clone_from(&batch.lengths);
        Ok(())
    }

    fn gather(&mut self, lookup: Lookup, table: &[f32], rows: &mut [f32]) {
        let width = self.config.hidden;
        for (row, &index) in rows
            .chunks_exact_mut(width)
            .zip(&self.lookups[lookup as usize])
        {
            row.copy_from_slice(&table[index as usize * width..][..width]);
        }
    }

    fn scatter(&mut self, lookup: Lookup, rows: &[f32], table: &mut [f32]) {
        let width = self.config.hidden;
        parallel::for_each(table.chunks_mut(CHUNK), |chunk| chunk.fill(0.0));
        for (row, &index) in rows.chunks_exact(width).zip(&self.lookups[lookup as usize]) {
            math::add(&mut table[index as usize * width..], row);
        }
    }

    fn multiply(&mut self, a: Matrix, b: Matrix, c: &mut [f32], c_stride: usize, accumulate: bool) {
        self.multiplier.multiply(a, b, c, c_stride, accumulate);
    }

    fn add_frozen(&mut self, map: usize, direction: Direction, input: &[f32], output: &mut [f32]) {
        let frozen = self.frozen.as_ref();
        let frozen = frozen.expect("a layout with int8 maps comes with a back end that holds them");
        frozen.add(map, direction, input, output);
    }

    fn add_bias(&mut self, bias: &[f32], rows: &mut [f32]) {
        parallel::for_each(rows.chunks_mut(TASK_ROWS * bias.len()), |rows| {
            self.kernels.vectorized(
                #[inline(always)]
                || {
                    for row in rows.chunks_exact_mut(bias.len()) {
                        math::add(row, bias);
                    }
                },
            );
        });
    }

    fn column_sums(&mut self, rows: &mut [f32], factors: Option<&[f32]>, sums: &mut [f32]) {
        let width = sums.len();
        sum_partials(
            rows.chunks_mut(TASK_ROWS * width),
            sums,
            |task, rows, partial| {
                self.kernels.vectorized(
                    #[inline(always)]
                    || {
                        for (index, row) in (task * TASK_ROWS..).zip(rows.chunks_exact_mut(width)) {
                            if let Some(factors) = factors {
                                math::update(row, &factors[index * width..], |value, factor| {
                                    value * factor
                                });
                            }
                            math::add(partial, row);
                        }
                    },
                );
            },
        );
    }

    fn dropout(&mut self, dropout: Dropout, values: &mut [f32]) {
        self.kernels.vectorized(
            #[inline(always)]
            || dropout.apply(0, values),
        );
    }

    fn gelu(&mut self, bias: &[f32], dropout: Dropout, input: &mut [f32], output: &mut [f32]) {
        let (width, size) = (bias.len(), TASK_ROWS * bias.len());
        let tasks = input.chunks_mut(size).zip(output.chunks_mut(size));
        parallel::for_each(tasks.enumerate(), |(task, (inputs, outputs))| {
            self.kernels.vectorized(
                #[inline(always)]
                || {
                    for (input, output) in inputs
                        .chunks_exact_mut(width)
                        .zip(outputs.chunks_exact_mut(width))
                    {
                        for ((input, output), bias) in input.iter_mut().zip(output).zip(bias) {
                            (*output, *input) = math::gelu(*input + bias);
                        }
                    }
                    dropout.apply(task * size, inputs);
                    dropout.apply(task * size, outputs);
                },
            );
        });
    }

    fn norm(&mut self, norm: Norm<[f32], &mut [f32]>, residual: &[f32], output: &mut [f32]) {
        norm::forward(self, norm, residual, output);
    }

    fn norm_backward(
        &mut self,
        norm: Norm<[f32], &[f32]>,
        gradient: &mut [f32],
        input_gradient: &mut [f32],
        parameter_gradient: &mut [f32],
    ) {
        norm::backward(self, norm, gradient, input_gradient, parameter_gradient);
    }

    fn attend(&mut self, attention: Attention<[f32], &mut [f32]>) {
        attention::forward(self, attention);
    }

    fn attend_backward(
        &mut self,
        attention: Attention<[f32], &[f32]>,
        context_gradient: &[f32],
        qkv_gradient: &mut [f32],
    ) {
        attention::backward(self, attention, context_gradient, qkv_gradient);
    }

    fn square_sum(&mut self, values: &[f32]) -> Result<f64> {
        let mut sums = vec![0.0; values.len().div_ceil(CHUNK)];
        parallel::for_each(values.chunks(CHUNK).zip(&mut sums), |(chunk, sum)| {
            *sum = f64::from(self.kernels.vectorized(
                #[inline(always)]
                || math::dot(chunk, chunk),
            ));
        });
        Ok(sums.iter().sum())
    }

    fn adamw(
        &mut self,
        step: AdamStep,
        values: &mut [f32],
        gradients: &[f32],
        [first, second]: [&mut [f32]; 2],
    ) {
        let moments = first.chunks_mut(CHUNK).zip(second.chunks_mut(CHUNK));
        let tasks = values
            .chunks_mut(CHUNK)
            .zip(gradients.chunks(CHUNK))
            .zip(moments);
        parallel::for_each(tasks, |((values, gradients), (first, second))| {
            step.apply(self.kernels, values, gradients, [first, second]);
        });
    }
}
