//! Times training steps of a network with random weights: forward, backward, norm and update.
//!
//! `step cpu|cuda minilm|base|large SUBWORDS ADAPTER_RANK TOWERS THREADS STEPS [LENGTH]`
//!
//! Sentences have `LENGTH` subwords, or else 5 to 120, mostly short, and batches vary in size.

use std::error::Error;
use std::time::Instant;

use rolecall_nn::{
    Batch, Device, EncoderConfig, Network, NetworkConfig, TowerConfig, Tuning, Update, Weights,
    initialize_missing,
};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let numbers = arguments.iter().skip(2).map(|number| Ok(number.parse()?));
    let [
        subwords,
        adapter_rank,
        towers,
        threads,
        steps @ (1..),
        ref length @ ..,
    ] = numbers.collect::<Result<Vec<usize>>>()?[..]
    else {
        return Err("usage: step cpu|cuda minilm|base|large SUBWORDS ADAPTER_RANK TOWERS THREADS STEPS [LENGTH]".into());
    };
    let device = match arguments[0].as_str() {
        "cpu" => Device::Cpu,
        "cuda" => Device::Cuda,
        other => return Err(format!("unknown device {other}").into()),
    };
    let (layers, hidden, heads, vocabulary) = match arguments[1].as_str() {
        "minilm" => (12, 384, 12, 30_522),
        "base" => (12, 768, 12, 50_265),
        "large" => (24, 1024, 16, 28_996),
        other => return Err(format!("unknown encoder {other}").into()),
    };
    let config = NetworkConfig {
        encoder: EncoderConfig {
            layers,
            hidden,
            heads,
            intermediate: 4 * hidden,
            vocabulary,
            positions: 512,
            norm_epsilon: 1e-12,
        },
        towers: vec![
            TowerConfig {
                hidden: 320,
                outputs: 192
            };
            towers
        ],
    };
    let tuning = Tuning {
        encoder_dropout: 0.1,
        tower_dropout: 0.1,
        adapter_rank,
        ..Tuning::default()
    };
    let mut weights = Weights::new();
    initialize_missing(&config, &mut weights, 1);

    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()?;
    pool.install(|| {
        let start = Instant::now();
        let mut network = Network::new(&config, &weights, device, Some(&tuning))?;
        println!("{}: loaded in {:.1?}", arguments.join(" "), start.elapsed());
        let mut random = fastrand::Rng::with_seed(1);
        let mut output = Vec::new();
        let time = |step| time_step(&mut network, &random_batch(&mut random, subwords, length.first().copied()), step, &mut output);
        let mut times = (1..=steps as u64).map(time).collect::<Result<Vec<_>>>()?;
        let total = |times: &[f64; 3]| times.iter().sum::<f64>();
        println!("  mean {:.2} ms", times.iter().map(total).sum::<f64>() / steps as f64);
        times.sort_by(|a, b| total(a).total_cmp(&total(b)));
        for (name, times @ [forward, backward, update]) in [("median", times[steps / 2]), ("best", times[0])] {
            println!("  {name} {:.2} ms: forward {forward:.2}, backward {backward:.2}, update {update:.2}", total(&times));
        }
        Ok(())
    })
}

fn random_batch(random: &mut fastrand::Rng, subwords: usize, length: Option<usize>) -> Batch {
    let mut batch = Batch::default();
    loop {
        let length = length
            .unwrap_or_else(|| (5 + (-20.0 * random.f32().ln()).min(115.0) as usize).min(subwords));
        if batch.ids.len() + length > subwords {
            return batch;
        }
        let ids: Vec<u32> = (0..length).map(|_| random.u32(..20_000)).collect();
        batch.push(&ids, &(1..length as u32 - 1).collect::<Vec<_>>());
    }
}

/// Milliseconds for each stage. Taking the gradient's norm waits for a GPU to finish its queue,
/// but an update does not, so its time there shows in the next forward pass.
fn time_step(
    network: &mut Network,
    batch: &Batch,
    step: u64,
    output: &mut Vec<f32>,
) -> Result<[f64; 3]> {
    let mut start = Instant::now();
    let mut lap = || {
        std::mem::replace(&mut start, Instant::now())
            .elapsed()
            .as_secs_f64()
            * 1e3
    };
    network.forward(batch, Some(step), output)?;
    let forward = lap();
    // The output is its own gradient under a squared loss.
    network.backward(output)?;
    let gradient_scale = (1.0 / network.gradient_square_sum()?.sqrt()) as f32;
    let backward = lap();
    network.update(&Update {
        step,
        encoder_rate: 1e-5,
        tower_rate: 1e-5,
        weight_decay: 0.01,
        gradient_scale,
    })?;
    Ok([forward, backward, lap()])
}
