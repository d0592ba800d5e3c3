//! The weights on their device, with their gradients and the optimiser's moments.

use std::ops::Index;

use super::Tuning;
use super::layout::{Base, Entry, Layout, Rate, Span, Store};
use crate::backend::Backend;
use crate::optimizer::AdamStep;
use crate::weights::{checked_values, initial_tensor, merged_weight};
use crate::{Matrix, Result, Tensor, Update, Weights};

/// Suffixes of the moments' names in a checkpoint.
const MOMENTS: [&str; 2] = [".first_moment", ".second_moment"];

/// One buffer for each [`Store`].
pub(super) struct Stores<B: Backend>([B::Buffer; 3]);

impl<B: Backend> Index<Span> for Stores<B> {
    type Output = B::Values;

    fn index(&self, span: Span) -> &B::Values {
        &self.0[span.store as usize][span.range()]
    }
}

pub(super) struct Parameters<B: Backend> {
    pub layout: Layout,
    pub values: Stores<B>,
    pub gradients: B::Buffer,
    moments: [B::Buffer; 2],
}

impl<B: Backend> Parameters<B> {
    pub(super) fn new(
        backend: &mut B,
        layout: Layout,
        weights: &Weights,
        tuning: &Tuning,
    ) -> Result<Self> {
        let [trained, frozen, merged] = layout.sizes;
        let mut stores = [
            backend.zeros(trained)?,
            backend.zeros(frozen)?,
            backend.zeros(merged)?,
        ];
        for Entry { name, shape, span } in &layout.entries {
            let made = if tuning.adapter_rank == 0 {
                merged_weight(weights, name)?
            } else {
                let is_new = name.contains(".adapter_") && !weights.contains_key(name);
                is_new.then(|| initial_tensor(name, shape, tuning.seed))
            };
            let values = checked_values(made.as_ref().or(weights.get(name)), name, shape)?;
            backend.write(values, &mut stores[span.store as usize][span.range()])?;
        }
        let mut parameters = Self {
            layout,
            values: Stores(stores),
            gradients: backend.zeros(trained)?,
            moments: [backend.zeros(trained)?, backend.zeros(trained)?],
        };
        parameters.merge(backend)?;
        Ok(parameters)
    }

    /// Renews W + up · down. Once a step, this costs less than a detour for every subword.
    fn merge(&mut self, backend: &mut B) -> Result<()> {
        let [trained, frozen, merged] = &mut self.values.0;
        for layer in &self.layout.layers {
            for linear in [
                layer.qkv,
                layer.attention_output,
                layer.expand,
                layer.contract,
            ] {
                let Some(adapter) = linear.adapter else {
                    continue;
                };
                let Base::Float(base) = adapter.base else {
                    continue;
                };
                let weight = &mut merged[linear.weight.range()];
                let up = Matrix::dense(&trained[adapter.up.range()], linear.outputs, adapter.rank);
                let down =
                    Matrix::dense(&trained[adapter.down.range()], adapter.rank, linear.inputs);
                backend.copy(&frozen[base.range()], weight);
                backend.multiply(up, down, weight, linear.inputs, true);
            }
        }
        backend.status()
    }

    pub(super) fn update(&mut self, backend: &mut B, update: &Update) -> Result<()> {
        for group in &self.layout.groups {
            let rate = match group.rate {
                Rate::Encoder(factor) => factor * update.encoder_rate,
                Rate::Tower => update.tower_rate,
            };
            let weight_decay = if group.decays {
                update.weight_decay
            } else {
                0.0
            };
            backend.adamw(
                AdamStep::new(
                    rate,
                    &Update {
                        weight_decay,
                        ..*update
                    },
                ),
                &mut self.values.0[Store::Trained as usize][group.range.clone()],
                &self.gradients[group.range.clone()],
                self.moments
                    .each_mut()
                    .map(|moment| &mut moment[group.range.clone()]),
            );
        }
        self.merge(backend)
    }

    pub(super) fn trained(&self, backend: &mut B) -> Result<Weights> {
        self.export(backend, &self.values.0[Store::Trained as usize], "")
    }

    pub(super) fn set_trained(&mut self, backend: &mut B, weights: &Weights) -> Result<()> {
        for (span, values) in import(&self.layout, weights, "")? {
            backend.write(
                values,
                &mut self.values.0[Store::Trained as usize][span.range()],
            )?;
        }
        self.merge(backend)
    }

    pub(super) fn moments(&self, backend: &mut B) -> Result<Weights> {
        let mut moments = self.export(backend, &self.moments[0], MOMENTS[0])?;
        moments.extend(self.export(backend, &self.moments[1], MOMENTS[1])?);
        Ok(moments)
    }

    pub(super) fn set_moments(&mut self, backend: &mut B, moments: &Weights) -> Result<()> {
        let [first, second] = MOMENTS.map(|suffix| import(&self.layout, moments, suffix));
        for (buffer, tensors) in self.moments.iter_mut().zip([first?, second?]) {
            for (span, values) in tensors {
                backend.write(values, &mut buffer[span.range()])?;
            }
        }
        Ok(())
    }

    /// Reads a buffer that is laid out like the trained values.
    pub(super) fn export(
        &self,
        backend: &mut B,
        buffer: &B::Values,
        suffix: &str,
    ) -> Result<Weights> {
        let read = |entry: &Entry| {
            let mut tensor = Tensor::zeros(&entry.shape);
            backend.read(&buffer[entry.span.range()], &mut tensor.values)?;
            Ok((format!("{}{suffix}", entry.name), tensor))
        };
        trained_entries(&self.layout).map(read).collect()
    }
}

fn trained_entries(layout: &Layout) -> impl Iterator<Item = &Entry> {
    layout
        .entries
        .iter()
        .filter(|entry| entry.span.store == Store::Trained)
}

/// Finds and checks every trained tensor, before any is overwritten.
fn import<'a>(
    layout: &Layout,
    weights: &'a Weights,
    suffix: &str,
) -> Result<Vec<(Span, &'a [f32])>> {
    let find = |entry: &Entry| {
        let name = format!("{}{suffix}", entry.name);
        Ok((
            entry.span,
            checked_values(weights.get(&name), &name, &entry.shape)?,
        ))
    };
    trained_entries(layout).map(find).collect()
}
