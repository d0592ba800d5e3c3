//! The backward pass: the steps of `forward.rs` in reverse.

use super::activations::{Expansion, NormActivations, Scratch};
use super::layout::{Adapter, Base, Linear, Span, Store};
use super::model::{Model, Pass, Site};
use super::parameters::{Parameters, Stores};
use crate::backend::{Backend, Direction, Lookup};
use crate::{Matrix, Result};

/// What every step of a layer needs.
struct Backward<'a, B: Backend> {
    backend: &'a mut B,
    values: &'a Stores<B>,
    gradients: &'a mut B::Values,
    low_rank: &'a mut Scratch<B>,
    rows: usize,
}

/// Where a linear map's input gradient goes.
enum Target<'a, V: ?Sized> {
    Overwrite(&'a mut V),
    /// Joins the gradient that came along the residual connection.
    Add(&'a mut V),
}

impl<'a, B: Backend> Backward<'a, B> {
    fn new(
        backend: &'a mut B,
        parameters: &'a mut Parameters<B>,
        low_rank: &'a mut Scratch<B>,
        rows: usize,
    ) -> Self {
        Self {
            backend,
            values: &parameters.values,
            gradients: &mut parameters.gradients,
            low_rank,
            rows,
        }
    }

    /// The gradient of the weight in `span` is `outputᵀ · input`.
    fn weight(&mut self, span: Span, input: Matrix<B::Values>, output: Matrix<B::Values>) {
        let target = &mut self.gradients[span.range()];
        self.backend
            .multiply(output.transposed(), input, target, input.columns, false);
    }

    fn linear(
        &mut self,
        linear: Linear,
        input: &B::Values,
        output_gradient: &B::Values,
        target: Target<B::Values>,
    ) -> Result<()> {
        let Linear {
            inputs, outputs, ..
        } = linear;
        let input = Matrix::dense(input, self.rows, inputs);
        let output = Matrix::dense(output_gradient, self.rows, outputs);
        if let Some(adapter) = linear.adapter {
            // d_up = dyᵀ · (x · downᵀ) and d_down = (dy · up)ᵀ · x, never forming dW.
            let (rank, backend) = (adapter.rank, &mut *self.backend);
            let low = self.low_rank.resize(backend, self.rows * rank)?;
            let down = Matrix::dense(&self.values[adapter.down], rank, inputs);
            backend.multiply(input, down.transposed(), low, rank, false);
            let target = &mut self.gradients[adapter.up.range()];
            backend.multiply(
                output.transposed(),
                Matrix::dense(low, self.rows, rank),
                target,
                rank,
                false,
            );
            let up = Matrix::dense(&self.values[adapter.up], outputs, rank);
            backend.multiply(output, up, low, rank, false);
            let target = &mut self.gradients[adapter.down.range()];
            backend.multiply(
                Matrix::dense(&*low, self.rows, rank).transposed(),
                input,
                target,
                inputs,
                false,
            );
        } else {
            self.weight(linear.weight, input, output);
        }
        let (target, accumulate) = match target {
            Target::Overwrite(target) => (target, false),
            Target::Add(target) => (target, true),
        };
        if let Some(Adapter {
            base: Base::Int8(map),
            down,
            rank,
            ..
        }) = linear.adapter
        {
            // dx = (dy · up) · down + dy · W, and `low_rank` still holds dy · up.
            let low = Matrix::dense(&**self.low_rank, self.rows, rank);
            let down = Matrix::dense(&self.values[down], rank, inputs);
            self.backend.multiply(low, down, target, inputs, accumulate);
            self.backend
                .add_frozen(map, Direction::Backward, output_gradient, target);
            return Ok(());
        }
        self.backend.multiply(
            output,
            linear.matrix(self.values),
            target,
            inputs,
            accumulate,
        );
        Ok(())
    }

    fn expand(
        &mut self,
        linear: Linear,
        bias: Span,
        kept: &Expansion<B>,
        gradient: &mut B::Values,
        target: Target<B::Values>,
    ) -> Result<()> {
        self.backend.column_sums(
            gradient,
            Some(&kept.slopes),
            &mut self.gradients[bias.range()],
        );
        self.linear(linear, &kept.input, gradient, target)
    }

    fn norm(
        &mut self,
        span: Span,
        kept: &NormActivations<B>,
        gradient: &mut B::Values,
        input_gradient: &mut B::Values,
    ) {
        let norm = kept.kept(&self.values[span]);
        self.backend.norm_backward(
            norm,
            gradient,
            input_gradient,
            &mut self.gradients[span.range()],
        );
    }
}

impl<B: Backend> Model<B> {
    pub(super) fn project_backward(&mut self, pass: Pass) -> Result<()> {
        let input_dropout = self.dropout(pass, Site::TowerInput);
        let Parameters {
            layout,
            values,
            gradients,
            ..
        } = &mut self.parameters;
        let Some(towers) = &layout.towers else {
            self.backend
                .scatter(Lookup::Outputs, &self.output, &mut self.state);
            return Ok(());
        };
        let (rows, width, hidden_width) = (
            pass.outputs,
            self.config.output_width(),
            towers.hidden.outputs,
        );
        let mut step = Backward {
            backend: &mut self.backend,
            values,
            gradients,
            low_rank: &mut self.low_rank,
            rows,
        };
        step.backend.column_sums(
            &mut self.output,
            None,
            &mut step.gradients[towers.output_bias.range()],
        );
        let hidden_gradient = self.wide.resize(step.backend, rows * hidden_width)?;
        for (linear, hidden_column, output_column) in towers.columns() {
            let columns = hidden_column..rows * hidden_width;
            let hidden = Matrix::strided(
                &self.towers.output[columns.clone()],
                rows,
                linear.inputs,
                hidden_width,
            );
            let output = Matrix::strided(
                &self.output[output_column..rows * width],
                rows,
                linear.outputs,
                width,
            );
            step.weight(linear.weight, hidden, output);
            step.backend.multiply(
                output,
                linear.matrix(step.values),
                &mut hidden_gradient[columns],
                hidden_width,
                false,
            );
        }
        let input_gradient = self.narrow[0].resize(step.backend, rows * towers.hidden.inputs)?;
        step.expand(
            towers.hidden,
            towers.hidden_bias,
            &self.towers,
            hidden_gradient,
            Target::Overwrite(input_gradient),
        )?;
        self.backend.dropout(input_dropout, input_gradient);
        self.backend
            .scatter(Lookup::Outputs, input_gradient, &mut self.state);
        Ok(())
    }

    pub(super) fn encode_layer_backward(&mut self, pass: Pass, index: usize) -> Result<()> {
        let (layer, kept, rows) = (
            self.parameters.layout.layers[index],
            &self.layers[index],
            pass.rows,
        );
        let mut step = Backward::new(
            &mut self.backend,
            &mut self.parameters,
            &mut self.low_rank,
            rows,
        );
        let [branch, context] = &mut self.narrow;
        let branch = branch.resize(step.backend, rows * self.config.encoder.hidden)?;
        let context = context.resize(step.backend, rows * self.config.encoder.hidden)?;
        let state = &mut *self.state;

        step.norm(layer.output_norm, &kept.output_norm, state, branch);
        let expanded = self
            .wide
            .resize(step.backend, rows * layer.expand.outputs)?;
        step.linear(
            layer.contract,
            &kept.expansion.output,
            branch,
            Target::Overwrite(expanded),
        )?;
        step.expand(
            layer.expand,
            layer.expand_bias,
            &kept.expansion,
            expanded,
            Target::Add(state),
        )?;

        step.norm(layer.attention_norm, &kept.attention_norm, state, branch);
        step.linear(
            layer.attention_output,
            &kept.context,
            branch,
            Target::Overwrite(context),
        )?;
        let qkv = self.wide.resize(step.backend, rows * layer.qkv.outputs)?;
        step.backend.attend_backward(kept.attention(), context, qkv);
        step.backend
            .column_sums(qkv, None, &mut step.gradients[layer.qkv_bias.range()]);
        step.linear(layer.qkv, &kept.input, qkv, Target::Add(state))
    }

    pub(super) fn embed_backward(&mut self, pass: Pass) -> Result<()> {
        self.backend
            .dropout(self.dropout(pass, Site::Embeddings), &mut self.state);
        let layout = &self.parameters.layout;
        let tables = [
            (Lookup::Words, layout.words),
            (Lookup::Positions, layout.positions),
        ];
        let norm = layout.embedding_norm;
        let mut step = Backward::new(
            &mut self.backend,
            &mut self.parameters,
            &mut self.low_rank,
            pass.rows,
        );
        let sum = self.narrow[0].resize(step.backend, pass.rows * self.config.encoder.hidden)?;
        step.norm(norm, &self.embedding_norm, &mut self.state, sum);
        for (lookup, table) in tables {
            if table.store == Store::Trained {
                step.backend
                    .scatter(lookup, sum, &mut step.gradients[table.range()]);
            }
        }
        Ok(())
    }
}
