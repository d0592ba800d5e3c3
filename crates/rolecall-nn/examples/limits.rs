//! Measures one core's peak and the embedded encoder's int8 products, for the benchmark.
//!
//! Prints one JSON object of 10⁹ operations a second, where a multiply-add is two. Each is the best
//! of many short runs, taken in turns. `ROLECALL_KERNELS` chooses the instruction set.

use std::time::Instant;

use rolecall_nn::inference::{Arithmetic, Instructions, Int8Network, Stored, spin};
use rolecall_nn::{EncoderConfig, NetworkConfig, Weights, initialize_missing};

const TURNS: usize = 30;
const ROUNDS: u64 = 1_000_000;

fn main() -> rolecall_nn::Result<()> {
    let config = NetworkConfig {
        encoder: EncoderConfig {
            layers: 12,
            hidden: 384,
            heads: 12,
            intermediate: 1536,
            vocabulary: 1,
            positions: 1,
            norm_epsilon: 1e-12,
        },
        towers: Vec::new(),
    };
    let mut weights = Weights::new();
    initialize_missing(&config, &mut weights, 0);
    let network = Int8Network::new(&config, &|name| {
        let tensor = weights.get(name)?.clone();
        Some(match tensor.shape.len() {
            2 => Stored::quantize(&tensor, 63),
            _ => Stored::Float {
                shape: tensor.shape,
                values: tensor.values.into(),
            },
        })
    })?;

    let instructions = Instructions::chosen();
    let mut products = network.products_alone();
    let [mut int8_peak, mut f32_peak, mut int8_products] = [None; 3];
    for _ in 0..TURNS {
        keep_best(&mut int8_peak, || {
            spin(instructions, Arithmetic::Int8, ROUNDS)
        });
        keep_best(&mut f32_peak, || {
            spin(instructions, Arithmetic::F32, ROUNDS)
        });
        keep_best(&mut int8_products, || Some(products()));
    }
    let report = serde_json::json!({
        "kernels": instructions.name(),
        "int8_peak": int8_peak,
        "f32_peak": f32_peak,
        "int8_products": int8_products,
    });
    println!("{report}");
    Ok(())
}

fn keep_best(best: &mut Option<f64>, work: impl FnOnce() -> Option<u64>) {
    let start = Instant::now();
    if let Some(multiply_adds) = work() {
        let rate = 2e-9 * multiply_adds as f64 / start.elapsed().as_secs_f64();
        *best = Some(rate.max(best.unwrap_or(0.0)));
    }
}
