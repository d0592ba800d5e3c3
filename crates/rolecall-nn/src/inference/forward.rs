//! The order of kernels in a forward pass.

use std::ops::Range;

use super::kernels::{Attention, AttentionSpace, Finish};
use super::matrix::{Matrix, Quantized};
use super::network::{Int8Network, Layer};
use crate::{Batch, Error, Result};

/// A batch of about this size reuses each weight enough, and its activations stay in the cache.
pub const BEST_BATCH_SUBWORDS: usize = 256;

/// Rows that go through the widest activations together.
pub const BLOCK_ROWS: usize = 96;

/// One thread's working memory, which grows to fit the largest batch.
#[derive(Default)]
pub struct Scratch {
    states: Matrix,
    selected: Matrix,
    qkv: Matrix,
    context: Matrix,
    every_row: Vec<u32>,
    attention: AttentionSpace,
    block: BlockSpace,
}

#[derive(Default)]
struct BlockSpace {
    input: Quantized,
    inner: Matrix,
    inner_input: Quantized,
}

impl Int8Network {
    /// Replaces `output` with `[batch.outputs.len(), output_width]`, on the calling thread.
    pub fn forward(
        &self,
        batch: &Batch,
        scratch: &mut Scratch,
        output: &mut Vec<f32>,
    ) -> Result<()> {
        if self.towers.is_empty() {
            return self.encode(batch, scratch, output);
        }
        self.run_encoder(batch, scratch)?;
        let width = self.config.output_width();
        output.resize(batch.outputs.len() * width, 0.0);
        for rows in blocks(batch.outputs.len()) {
            let output = &mut output[rows.start * width..rows.end * width];
            self.run_towers(scratch.states.span(rows), &mut scratch.block, output);
        }
        Ok(())
    }

    /// Replaces `output` with the encoder's last hidden states at `batch.outputs`.
    pub fn encode(
        &self,
        batch: &Batch,
        scratch: &mut Scratch,
        output: &mut Vec<f32>,
    ) -> Result<()> {
        self.run_encoder(batch, scratch)?;
        output.clear();
        for row in 0..batch.outputs.len() {
            output.extend_from_slice(&scratch.states.row(row)[..self.config.encoder.hidden]);
        }
        Ok(())
    }

    /// Leaves one row of `scratch.states` for each of `batch.outputs`.
    fn run_encoder(&self, batch: &Batch, scratch: &mut Scratch) -> Result<()> {
        self.check(batch)?;
        let Scratch {
            states,
            selected,
            qkv,
            context,
            every_row,
            attention,
            block,
        } = scratch;
        let (kernels, hidden) = (&self.kernels, self.config.encoder.hidden);
        let mut keep_outputs = |states: &mut Matrix| {
            selected.gather(states, &batch.outputs);
            states.reshape(batch.outputs.len(), hidden);
            let rows = 0..batch.outputs.len();
            (states.span_mut(rows.clone())).copy_from_slice(selected.span(rows));
        };
        every_row.clear();
        every_row.extend(0..batch.ids.len() as u32);
        self.embeddings.embed(kernels, batch, states);
        if self.layers.is_empty() {
            keep_outputs(states);
        }
        for (index, layer) in self.layers.iter().enumerate() {
            qkv.reshape(states.rows(), 3 * hidden);
            for rows in blocks(states.rows()) {
                kernels.quantize(states.span(rows.clone()), &layer.qkv, &mut block.input);
                kernels.product(&block.input, &layer.qkv, Finish::Store, qkv.span_mut(rows));
            }
            // In the last layer the other rows serve only as keys and values.
            let queries = if index + 1 == self.layers.len() {
                keep_outputs(states);
                &batch.outputs
            } else {
                &*every_row
            };
            let task = Attention {
                qkv,
                lengths: &batch.lengths,
                queries,
                hidden,
                heads: self.config.encoder.heads,
            };
            kernels.attend(&task, attention, context);
            for rows in blocks(states.rows()) {
                self.finish_layer(
                    layer,
                    context.span(rows.clone()),
                    states.span_mut(rows),
                    block,
                );
            }
        }
        Ok(())
    }

    /// Everything after attention, which works on each row alone.
    fn finish_layer(
        &self,
        layer: &Layer,
        context: &[f32],
        states: &mut [f32],
        space: &mut BlockSpace,
    ) {
        let BlockSpace {
            input,
            inner,
            inner_input,
        } = space;
        let kernels = &self.kernels;
        kernels.quantize(context, &layer.attention_output, input);
        kernels.product(input, &layer.attention_output, Finish::Add, states);
        kernels.normalize(states, &layer.attention_norm);
        kernels.quantize(states, &layer.expand, input);
        let rows = 0..input.grids.len();
        inner.reshape(rows.len(), layer.expand.outputs);
        kernels.product(
            input,
            &layer.expand,
            Finish::Gelu,
            inner.span_mut(rows.clone()),
        );
        kernels.quantize(inner.span(rows), &layer.contract, inner_input);
        kernels.product(inner_input, &layer.contract, Finish::Add, states);
        kernels.normalize(states, &layer.output_norm);
    }

    fn run_towers(&self, states: &[f32], space: &mut BlockSpace, output: &mut [f32]) {
        let BlockSpace {
            input,
            inner,
            inner_input,
        } = space;
        let (kernels, width) = (&self.kernels, self.config.output_width());
        let mut column = 0;
        for tower in &self.towers {
            kernels.quantize(states, &tower.hidden, input);
            let rows = input.grids.len();
            inner.reshape(rows, tower.hidden.outputs);
            kernels.product(input, &tower.hidden, Finish::Gelu, inner.span_mut(0..rows));
            kernels.quantize(inner.span(0..rows), &tower.output, inner_input);
            let outputs = tower.output.outputs;
            inner.reshape(rows, outputs);
            kernels.product(
                inner_input,
                &tower.output,
                Finish::Store,
                inner.span_mut(0..rows),
            );
            for (row, output) in output.chunks_exact_mut(width).enumerate() {
                output[column..][..outputs].copy_from_slice(&inner.row(row)[..outputs]);
            }
            column += outputs;
        }
    }

    fn check(&self, batch: &Batch) -> Result<()> {
        let encoder = &self.config.encoder;
        let fault = if let Some(length) = batch.lengths.iter().find(|&&n| n > encoder.positions) {
            format!(
                "a sentence has {length} subwords, but the encoder has {} positions",
                encoder.positions
            )
        } else if batch.lengths.iter().sum::<usize>() != batch.ids.len() {
            "the sentences' lengths do not add up to the batch".to_owned()
        } else if let Some(id) = (batch.ids.iter()).find(|&&id| id as usize >= encoder.vocabulary) {
            format!(
                "subword {id} is outside the vocabulary of {}",
                encoder.vocabulary
            )
        } else if !batch.outputs.is_sorted_by(|a, b| a < b)
            || (batch.outputs.last()).is_some_and(|&row| row as usize >= batch.ids.len())
        {
            "the output rows must rise strictly and lie within the batch".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::Batch(fault))
    }
}

/// Splits rows into nearly equal blocks, so that no short last block rereads all the weights.
fn blocks(rows: usize) -> impl Iterator<Item = Range<usize>> {
    /// Whole register tiles, on every instruction set.
    const TILES: usize = 12;
    let count = rows.div_ceil(BLOCK_ROWS).max(1);
    let size = rows.div_ceil(count).max(1).next_multiple_of(TILES);
    (0..rows)
        .step_by(size)
        .map(move |start| start..rows.min(start + size))
}
