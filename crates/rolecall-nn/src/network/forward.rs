//! The forward pass.

use super::activations::{Expansion, Scratch};
use super::layout::{Adapter, Base, Linear, Span};
use super::model::{Model, Pass, Site};
use super::parameters::Stores;
use crate::backend::{Attention, Backend, Direction, Lookup};
use crate::dropout::Dropout;
use crate::{Matrix, Result};

impl Linear {
    pub(super) fn matrix<B: Backend>(self, values: &Stores<B>) -> Matrix<'_, B::Values> {
        Matrix::dense(&values[self.weight], self.outputs, self.inputs)
    }
}

/// What every step of a layer needs.
struct Forward<'a, B: Backend> {
    backend: &'a mut B,
    values: &'a Stores<B>,
    low_rank: &'a mut Scratch<B>,
    rows: usize,
}

impl<B: Backend> Forward<'_, B> {
    /// `output = input · Wᵀ`
    fn linear(&mut self, linear: Linear, input: &B::Values, output: &mut Scratch<B>) -> Result<()> {
        let output = output.resize(self.backend, self.rows * linear.outputs)?;
        if let Some(Adapter {
            base: Base::Int8(map),
            down,
            up,
            rank,
        }) = linear.adapter
        {
            let (backend, rows) = (&mut *self.backend, self.rows);
            let low = self.low_rank.resize(backend, rows * rank)?;
            let down = Matrix::dense(&self.values[down], rank, linear.inputs).transposed();
            backend.multiply(
                Matrix::dense(input, rows, linear.inputs),
                down,
                low,
                rank,
                false,
            );
            let up = Matrix::dense(&self.values[up], linear.outputs, rank).transposed();
            backend.multiply(
                Matrix::dense(&*low, rows, rank),
                up,
                output,
                linear.outputs,
                false,
            );
            backend.add_frozen(map, Direction::Forward, input, output);
            return Ok(());
        }
        let input = Matrix::dense(input, self.rows, linear.inputs);
        let weight = linear.matrix(self.values).transposed();
        self.backend
            .multiply(input, weight, output, linear.outputs, false);
        Ok(())
    }

    /// `output = dropout(gelu(input · Wᵀ + bias))`
    fn expand(
        &mut self,
        linear: Linear,
        bias: Span,
        dropout: Dropout,
        kept: &mut Expansion<B>,
    ) -> Result<()> {
        self.linear(linear, &kept.input, &mut kept.slopes)?;
        let output = kept
            .output
            .resize(self.backend, self.rows * linear.outputs)?;
        self.backend
            .gelu(&self.values[bias], dropout, &mut kept.slopes, output);
        Ok(())
    }
}

impl<B: Backend> Model<B> {
    /// `state = dropout(norm(word + position))`
    pub(super) fn embed(&mut self, pass: Pass) -> Result<()> {
        let dropout = self.dropout(pass, Site::Embeddings);
        let (backend, layout, values) = (
            &mut self.backend,
            &self.parameters.layout,
            &self.parameters.values,
        );
        let size = pass.rows * self.config.encoder.hidden;
        let words = self.embedding_norm.normalized.resize(backend, size)?;
        backend.gather(Lookup::Words, &values[layout.words], words);
        let positions = self.narrow[0].resize(backend, size)?;
        backend.gather(Lookup::Positions, &values[layout.positions], positions);
        let state = self.state.resize(backend, size)?;
        let norm = self.embedding_norm.start(
            backend,
            pass.rows,
            &values[layout.embedding_norm],
            Dropout::NONE,
        )?;
        backend.norm(norm, positions, state);
        backend.dropout(dropout, state);
        Ok(())
    }

    /// `middle = norm(state + attention(state))`, then `state = norm(middle + contract(expand(middle)))`
    pub(super) fn encode_layer(&mut self, pass: Pass, index: usize) -> Result<()> {
        let sites = [
            Site::AttentionWeights,
            Site::AttentionOutput,
            Site::LayerOutput,
        ];
        let [weight_dropout, attention_dropout, output_dropout] =
            sites.map(|site| self.dropout(pass, site(index)));
        let (layer, values) = (
            self.parameters.layout.layers[index],
            &self.parameters.values,
        );
        let kept = &mut self.layers[if pass.seed.is_some() { index } else { 0 }];
        let (rows, size) = (pass.rows, pass.rows * self.config.encoder.hidden);
        let mut step = Forward {
            backend: &mut self.backend,
            values,
            low_rank: &mut self.low_rank,
            rows,
        };
        std::mem::swap(&mut kept.input, &mut self.state);

        step.linear(layer.qkv, &kept.input, &mut kept.qkv)?;
        step.backend
            .add_bias(&values[layer.qkv_bias], &mut kept.qkv);
        kept.attention_dropout = weight_dropout;
        let attention = Attention {
            qkv: &*kept.qkv,
            dropout: weight_dropout,
            context: kept.context.resize(step.backend, size)?,
            log_sums: kept
                .log_sums
                .resize(step.backend, rows * self.config.encoder.heads)?,
        };
        step.backend.attend(attention);
        step.linear(
            layer.attention_output,
            &kept.context,
            &mut kept.attention_norm.normalized,
        )?;
        let norm = kept.attention_norm.start(
            step.backend,
            rows,
            &values[layer.attention_norm],
            attention_dropout,
        )?;
        let middle = kept.expansion.input.resize(step.backend, size)?;
        step.backend.norm(norm, &kept.input, middle);

        step.expand(
            layer.expand,
            layer.expand_bias,
            Dropout::NONE,
            &mut kept.expansion,
        )?;
        step.linear(
            layer.contract,
            &kept.expansion.output,
            &mut kept.output_norm.normalized,
        )?;
        let norm = kept.output_norm.start(
            step.backend,
            rows,
            &values[layer.output_norm],
            output_dropout,
        )?;
        let state = self.state.resize(step.backend, size)?;
        step.backend.norm(norm, &kept.expansion.input, state);
        Ok(())
    }

    /// The towers over the chosen rows of `state`, or just those rows.
    pub(super) fn project(&mut self, pass: Pass) -> Result<()> {
        let [input_dropout, hidden_dropout] =
            [Site::TowerInput, Site::TowerHidden].map(|site| self.dropout(pass, site));
        let (backend, values) = (&mut self.backend, &self.parameters.values);
        let (rows, width) = (pass.outputs, self.config.output_width());
        let output = self.output.resize(backend, rows * width)?;
        let Some(towers) = &self.parameters.layout.towers else {
            backend.gather(Lookup::Outputs, &self.state, output);
            return Ok(());
        };
        let input = self
            .towers
            .input
            .resize(backend, rows * towers.hidden.inputs)?;
        backend.gather(Lookup::Outputs, &self.state, input);
        backend.dropout(input_dropout, input);
        Forward {
            backend,
            values,
            low_rank: &mut self.low_rank,
            rows,
        }
        .expand(
            towers.hidden,
            towers.hidden_bias,
            hidden_dropout,
            &mut self.towers,
        )?;
        let hidden_width = towers.hidden.outputs;
        for (linear, hidden_column, output_column) in towers.columns() {
            let hidden = &self.towers.output[hidden_column..rows * hidden_width];
            let hidden = Matrix::strided(hidden, rows, linear.inputs, hidden_width);
            let target = &mut output[output_column..rows * width];
            backend.multiply(
                hidden,
                linear.matrix(values).transposed(),
                target,
                width,
                false,
            );
        }
        backend.add_bias(&values[towers.output_bias], output);
        Ok(())
    }
}
