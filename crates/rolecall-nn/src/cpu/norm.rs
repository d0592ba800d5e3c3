//! Layer norm, fused with the bias, dropout and residual before it.

use super::math::{add, dot, sum, update};
use super::{Cpu, TASK_ROWS, sum_partials};
use crate::backend::Norm;
use crate::parallel;

pub(super) fn forward(
    cpu: &Cpu,
    norm: Norm<[f32], &mut [f32]>,
    residual: &[f32],
    output: &mut [f32],
) {
    let Norm {
        parameters,
        dropout,
        normalized,
        scales,
    } = norm;
    let (width, epsilon) = (cpu.config.hidden, cpu.config.norm_epsilon);
    let (gain, rest) = parameters.split_at(width);
    let (shift, bias) = rest.split_at(width);
    let size = TASK_ROWS * width;
    let tasks = normalized
        .chunks_mut(size)
        .zip(output.chunks_mut(size))
        .zip(scales.chunks_mut(TASK_ROWS));
    parallel::for_each(tasks.enumerate(), |(task, ((rows, outputs), scales))| {
        cpu.kernels.vectorized(
            #[inline(always)]
            || {
                let rows = rows
                    .chunks_exact_mut(width)
                    .zip(outputs.chunks_exact_mut(width));
                for (index, (row, output)) in rows.enumerate() {
                    let first = task * size + index * width;
                    add(row, bias);
                    dropout.apply(first, row);
                    add(row, &residual[first..]);
                    let mean = sum(row) / width as f32;
                    row.iter_mut().for_each(|value| *value -= mean);
                    let scale = 1.0 / (dot(row, row) / width as f32 + epsilon).sqrt();
                    scales[index] = scale;
                    for ((value, output), (gain, shift)) in
                        row.iter_mut().zip(output).zip(gain.iter().zip(shift))
                    {
                        *value *= scale;
                        *output = *value * gain + shift;
                    }
                }
            },
        );
    });
}

/// With g = gain · dy and x̂ the normalised row: dz = scale · (g − mean(g) − x̂ · mean(g · x̂)).
pub(super) fn backward(
    cpu: &Cpu,
    norm: Norm<[f32], &[f32]>,
    gradient: &mut [f32],
    input_gradient: &mut [f32],
    parameter_gradient: &mut [f32],
) {
    let width = cpu.config.hidden;
    let gain = &norm.parameters[..width];
    let size = TASK_ROWS * width;
    let tasks = gradient
        .chunks_mut(size)
        .zip(input_gradient.chunks_mut(size));
    sum_partials(
        tasks,
        parameter_gradient,
        |task, (rows, inputs), partial| {
            let (gain_sums, rest) = partial.split_at_mut(width);
            let (shift_sums, bias_sums) = rest.split_at_mut(width);
            cpu.kernels.vectorized(
                #[inline(always)]
                || {
                    let rows = rows
                        .chunks_exact_mut(width)
                        .zip(inputs.chunks_exact_mut(width));
                    for (index, (row, input)) in (task * TASK_ROWS..).zip(rows) {
                        let normalized = &norm.normalized[index * width..][..width];
                        for ((sum, gradient), value) in
                            gain_sums.iter_mut().zip(&*row).zip(normalized)
                        {
                            *sum += gradient * value;
                        }
                        add(shift_sums, row);
                        update(row, gain, |gradient, gain| gradient * gain);
                        let mean = sum(row) / width as f32;
                        let along = dot(row, normalized) / width as f32;
                        let scale = norm.scales[index];
                        update(row, normalized, |gradient, value| {
                            scale * (gradient - mean - value * along)
                        });
                        input.copy_from_slice(row);
                        norm.dropout.apply(index * width, input);
                        add(bias_sums, input);
                    }
                },
            );
        },
    );
}
