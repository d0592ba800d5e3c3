//! The int8 products of a frozen encoder, in both directions, for training adapters beside it.

use std::cell::RefCell;

use super::conditioning::pack_conditioned;
use super::kernels::{Finish, Kernels};
use super::linear::Linear;
use super::matrix::{PANEL, Quantized};
use super::network::Int8Network;
use super::stored::Stored;
use crate::backend::Direction;
use crate::weights::checked_values;
use crate::{EncoderConfig, Error, NetworkConfig, Result, Weights, parallel};

/// A task's rounded rows stay in the L2 cache.
const TASK_ROWS: usize = 120;

thread_local! {
    static ROUNDED: RefCell<Quantized> = RefCell::default();
}

pub(crate) struct FrozenMaps {
    kernels: Kernels,
    /// Four for each layer, in the order that they run; by [`Direction`].
    maps: Vec<[Linear; 2]>,
}

impl FrozenMaps {
    pub fn new(encoder: &EncoderConfig, weights: &Weights) -> Result<Self> {
        // The kernels pad rows to whole panels, and the training network's rows are dense.
        if !(encoder.hidden.is_multiple_of(PANEL) && encoder.intermediate.is_multiple_of(PANEL)) {
            return Err(Error::Weights(format!(
                "`int8_base` needs an encoder whose widths are multiples of {PANEL}; leave it out"
            )));
        }
        let config = NetworkConfig {
            encoder: encoder.clone(),
            towers: Vec::new(),
        };
        let Int8Network {
            kernels, layers, ..
        } = Int8Network::new(&config, &|name| {
            weights.get(name).map(|tensor| Stored::Float {
                shape: tensor.shape.clone(),
                values: tensor.values.clone().into(),
            })
        })?;
        let mut maps = Vec::new();
        for (index, layer) in layers.into_iter().enumerate() {
            for (part, forward) in [
                ("qkv", layer.qkv),
                ("attention_output", layer.attention_output),
                ("expand", layer.expand),
                ("contract", layer.contract),
            ] {
                let name = format!("layers.{index}.{part}");
                maps.push(both_directions(&kernels, forward, &name, weights)?);
            }
        }
        Ok(Self { kernels, maps })
    }

    /// `output += input · Wᵀ`, or backward `output += input · W`. Rows are rounded one by one, so
    /// the result does not depend on the number of threads.
    pub fn add(&self, map: usize, direction: Direction, input: &[f32], output: &mut [f32]) {
        let linear = &self.maps[map][direction as usize];
        let rows = input.len() / linear.inputs;
        let tasks = rows
            .div_ceil(TASK_ROWS)
            .next_multiple_of(parallel::threads());
        let task_rows = rows.div_ceil(tasks).next_multiple_of(6);
        let inputs = input.chunks(task_rows * linear.inputs);
        let outputs = output.chunks_mut(task_rows * linear.outputs);
        parallel::for_each(inputs.zip(outputs), |(input, output)| {
            ROUNDED.with_borrow_mut(|rounded| {
                self.kernels.quantize(input, linear, rounded);
                self.kernels.product(rounded, linear, Finish::Add, output);
            });
        });
    }
}

fn both_directions(
    kernels: &Kernels,
    mut forward: Linear,
    name: &str,
    weights: &Weights,
) -> Result<[Linear; 2]> {
    let (inputs, outputs) = (forward.inputs, forward.outputs);
    let values = |part: &str, shape: &[usize]| {
        let name = format!("{name}.{part}");
        checked_values(weights.get(&name), &name, shape)
    };
    // The bias trains, so the network adds it itself.
    for (packed, bias) in (forward.bias.row_mut(0).iter_mut()).zip(values("bias", &[outputs])?) {
        *packed -= bias;
    }
    let weight = values("weight", &[outputs, inputs])?;
    let transposed: Vec<f32> = (0..inputs)
        .flat_map(|input| weight[input..].iter().step_by(inputs).copied())
        .collect();
    // Gradients have no lasting mean or spread to even out, so they are only mixed.
    let (centre, gain) = (vec![0.0; outputs], vec![1.0; outputs]);
    let backward = pack_conditioned(kernels, &transposed, &vec![0.0; inputs], &centre, &gain)
        .ok_or_else(|| Error::Weights(format!("tensor {name}.weight cannot be rounded")))?;
    Ok([forward, backward])
}
