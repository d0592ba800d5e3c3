//! The encoder's products without what lies between them, for the benchmark to set against the peak.

use super::forward::BLOCK_ROWS;
use super::kernels::Finish;
use super::matrix::{Matrix, Quantized};
use super::network::Int8Network;

impl Int8Network {
    /// Gives a function that takes one block of rows through every layer's four products, with
    /// their bias, GELU and residual, and returns how many multiply-adds that made.
    pub fn products_alone(&self) -> impl FnMut() -> u64 {
        let encoder = &self.config.encoder;
        let mut random = fastrand::Rng::with_seed(0);
        let mut inputs: [Quantized; 2] = Default::default();
        if let Some(layer) = self.layers.first() {
            for (input, linear) in inputs.iter_mut().zip([&layer.expand, &layer.contract]) {
                let mut values = Matrix::zeros(BLOCK_ROWS, linear.inputs);
                let values = values.span_mut(0..BLOCK_ROWS);
                values.fill_with(|| random.f32() - 0.5);
                self.kernels.quantize(values, linear, input);
            }
        }
        let mut output = Matrix::zeros(BLOCK_ROWS, encoder.intermediate);
        move || {
            let [narrow, wide] = &inputs;
            let mut weights = 0;
            for layer in &self.layers {
                for (input, linear, finish) in [
                    (narrow, &layer.qkv, Finish::Store),
                    (narrow, &layer.attention_output, Finish::Add),
                    (narrow, &layer.expand, Finish::Gelu),
                    (wide, &layer.contract, Finish::Add),
                ] {
                    output.reshape(BLOCK_ROWS, linear.outputs);
                    (self.kernels).product(input, linear, finish, output.span_mut(0..BLOCK_ROWS));
                    weights += linear.inputs * linear.outputs;
                }
            }
            (weights * BLOCK_ROWS) as u64
        }
    }
}
