//! Every instruction set that this processor has, against plain twins.

use std::collections::BTreeMap;

use super::kernels::{Attention, AttentionSpace, Finish, Kernels};
use super::linear::{Conditioning, Linear};
use super::matrix::{Matrix, Quantized};
use super::network::Norm;
use super::{Instructions, Int8Network, Scratch, Stored};
use crate::{Batch, EncoderConfig, NetworkConfig, Tensor, TowerConfig};

type Rows = Vec<Vec<f32>>;
type Tensors = BTreeMap<String, Stored<'static>>;

fn every_kernels() -> impl Iterator<Item = Kernels> {
    Instructions::available().filter_map(Kernels::new)
}

fn random_rows(seed: u64, rows: usize, width: usize, size: f32) -> Rows {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut value = || (2.0 * random.f32() - 1.0) * size;
    (0..rows)
        .map(|_| (0..width).map(|_| value()).collect())
        .collect()
}

fn matrix(rows: &Rows) -> Matrix {
    let mut matrix = Matrix::zeros(rows.len(), rows[0].len());
    for (index, row) in rows.iter().enumerate() {
        matrix.row_mut(index)[..row.len()].copy_from_slice(row);
    }
    matrix
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32], tolerance: f32) {
    assert!(found.len() >= expected.len());
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        let close = (found - expected).abs() <= tolerance;
        assert!(close, "{found} is not {expected}, at {at}");
    }
}

fn relative_error(found: &[f32], expected: &[f32]) -> f32 {
    let errors: Vec<f32> = found.iter().zip(expected).map(|(a, b)| a - b).collect();
    (dot(&errors, &errors) / dot(expected, expected)).sqrt()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Integrates the normal density by the midpoint rule.
fn plain_gelu(x: f32) -> f32 {
    let step = f64::from(x.clamp(-8.0, 8.0)) / 400.0;
    let density = |at: i32| (-0.5 * ((f64::from(at) + 0.5) * step).powi(2)).exp();
    let area = (0..400).map(density).sum::<f64>() * step / std::f64::consts::TAU.sqrt();
    x * (0.5 + area as f32)
}

fn plain_norm(row: &[f32], weight: &[f32], bias: &[f32]) -> Vec<f32> {
    let mean = row.iter().sum::<f32>() / row.len() as f32;
    let variance = row.iter().map(|v| (v - mean).powi(2)).sum::<f32>() / row.len() as f32;
    (0..row.len())
        .map(|at| (row[at] - mean) / (variance + 1e-5).sqrt() * weight[at] + bias[at])
        .collect()
}

fn plain_attention(qkv: &[Vec<f32>], query: usize, heads: usize) -> Vec<f32> {
    let hidden = qkv[0].len() / 3;
    let width = hidden / heads;
    let context = |column: usize| {
        let head = column / width * width;
        let score = |key: &Vec<f32>| dot(&qkv[query][head..][..width], &key[hidden + head..]);
        let weight = |key| (score(key) / (width as f32).sqrt()).exp();
        let mixed = qkv.iter().map(|key| weight(key) * key[2 * hidden + column]);
        mixed.sum::<f32>() / qkv.iter().map(weight).sum::<f32>()
    };
    (0..hidden).map(context).collect()
}

#[test]
fn products_match_plain_sums_even_at_the_edge_of_the_range() {
    for (rows, inputs, outputs) in [(1, 3, 1), (11, 70, 67), (30, 384, 128)] {
        // Uniform weights fill many quads to the limit, and the first row's bytes are all 255.
        let weights = Tensor {
            shape: vec![outputs, inputs],
            values: random_rows(1, outputs, inputs, 0.2).concat(),
        };
        let stored = Stored::quantize(&weights, 63);
        let Stored::Int8 { values, scales, .. } = &stored else {
            panic!("quantize gives integers");
        };
        let bias = random_rows(2, 1, outputs, 1.0).concat();
        let weights = stored.to_tensor().values;
        let mut activations = random_rows(3, rows, inputs, 2.0);
        activations[0].fill(2.0);
        let residual = random_rows(4, rows, outputs, 1.0);
        for kernels in every_kernels() {
            let linear = Linear::pack(kernels.layout(), values, inputs, scales, &bias).unwrap();
            let mut input = Quantized::default();
            kernels.quantize(matrix(&activations).span(0..rows), &linear, &mut input);
            for finish in [Finish::Store, Finish::Gelu, Finish::Add] {
                let mut output = matrix(&residual);
                kernels.product(&input, &linear, finish, output.span_mut(0..rows));
                for (row, grid) in input.grids.iter().enumerate() {
                    let restored: Vec<f32> = (input.bytes.row(row).iter())
                        .map(|&byte| f32::from(byte) * grid.step + grid.offset)
                        .collect();
                    assert_close(&restored, &activations[row], 0.51 * 4.0 / 255.0);
                    let expected: Vec<f32> = (weights.chunks(inputs).enumerate())
                        .map(|(at, weights)| (at, dot(weights, &restored) + bias[at]))
                        .map(|(at, value)| match finish {
                            Finish::Store => value,
                            Finish::Gelu => plain_gelu(value),
                            Finish::Add => value + residual[row][at],
                        })
                        .collect();
                    assert_close(output.row(row), &expected, 3e-4);
                }
            }
        }
    }
}

#[test]
fn layer_norm_matches_its_twin() {
    for width in [5, 64, 100] {
        let rows = random_rows(1, 3, width, 4.0);
        let parameters = random_rows(2, 2, width, 1.0);
        let norm = Norm {
            weight: Matrix::from_row(&parameters[0]),
            bias: Matrix::from_row(&parameters[1]),
            width,
            epsilon: 1e-5,
        };
        for kernels in every_kernels() {
            let mut found = matrix(&rows);
            kernels.normalize(found.span_mut(0..3), &norm);
            for (index, row) in rows.iter().enumerate() {
                let expected = plain_norm(row, &parameters[0], &parameters[1]);
                assert_close(found.row(index), &expected, 1e-5);
            }
        }
    }
}

#[test]
fn conditioning_matches_the_hadamard_matrix() {
    let rows = random_rows(1, 3, 128, 1.0);
    let conditioning = Conditioning {
        centre: Matrix::from_row(&rows[1]),
        gain: Matrix::from_row(&rows[2]),
    };
    let term = |to: usize, from: usize| {
        let sign = (-1.0f32).powi((to & from & 63).count_ones() as i32);
        sign * (rows[0][from] - rows[1][from]) * rows[2][from]
    };
    let expected: Vec<f32> = (0..128)
        .map(|to| (0..64).map(|from| term(to, to / 64 * 64 + from)).sum())
        .collect();
    for kernels in every_kernels() {
        let mut found = rows[0].clone();
        kernels.condition(&mut found, &conditioning);
        assert_close(&found, &expected, 1e-5);
    }
}

#[test]
fn attention_matches_its_twin() {
    let lengths = [1, 37, 0, 4, 16];
    let starts = [0, 1, 38, 38, 42, 58];
    for (hidden, heads) in [(6, 2), (64, 2), (64, 1), (72, 3)] {
        let qkv = random_rows(1, 58, 3 * hidden, 2.0);
        let queries: Vec<u32> = (0..58).filter(|row| row % 7 != 3).collect();
        let task = Attention {
            qkv: &matrix(&qkv),
            lengths: &lengths,
            queries: &queries,
            hidden,
            heads,
        };
        for kernels in every_kernels() {
            let mut context = Matrix::default();
            kernels.attend(&task, &mut AttentionSpace::default(), &mut context);
            for (index, &row) in queries.iter().enumerate() {
                let next = starts.partition_point(|&start| start <= row as usize);
                let sentence = &qkv[starts[next - 1]..starts[next]];
                let expected = plain_attention(sentence, row as usize - starts[next - 1], heads);
                assert_close(context.row(index), &expected, 1e-4);
            }
        }
    }
}

fn small_network() -> (NetworkConfig, Tensors) {
    let config = NetworkConfig {
        encoder: EncoderConfig {
            layers: 2,
            hidden: 40,
            heads: 2,
            intermediate: 72,
            vocabulary: 50,
            positions: 128,
            norm_epsilon: 1e-5,
        },
        towers: [(24, 7), (70, 66)]
            .map(|(hidden, outputs)| TowerConfig { hidden, outputs })
            .into(),
    };
    let tensors = (config.shapes().into_iter().zip(0..)).map(|((name, shape), seed)| {
        let centre = f32::from(name.ends_with("norm.weight"));
        let values = random_rows(seed, 1, shape.iter().product(), 0.25).concat();
        let values = values.iter().map(|v| centre + v).collect();
        let stored = match shape.len() {
            1 => Stored::Float {
                shape,
                values: Vec::into(values),
            },
            _ => Stored::quantize(&Tensor { shape, values }, 63),
        };
        (name, stored)
    });
    let tensors = tensors.collect();
    (config, tensors)
}

fn load(
    config: &NetworkConfig,
    tensors: &Tensors,
    set: Instructions,
) -> crate::Result<Int8Network> {
    Int8Network::with_instructions(config, &|name| tensors.get(name).cloned(), set)
}

fn sentences(lengths: &[u32]) -> Batch {
    let mut batch = Batch::default();
    for &length in lengths {
        let ids: Vec<u32> = (0..length).map(|at| (at * at + length) % 50).collect();
        let outputs: Vec<u32> = (0..length).filter(|at| at % 5 != 1).collect();
        batch.push(&ids, &outputs);
    }
    batch
}

fn run(network: &Int8Network, batch: &Batch, scratch: &mut Scratch) -> Vec<f32> {
    let mut output = vec![7.0; 3];
    network.forward(batch, scratch, &mut output).unwrap();
    assert_eq!(
        output.len(),
        batch.outputs.len() * network.config().output_width()
    );
    output
}

fn plain_forward(config: &NetworkConfig, tensors: &Tensors, batch: &Batch) -> Vec<f32> {
    let get = |name: &str| tensors[name].to_tensor().values;
    let parts = |name: &str| (get(&format!("{name}.weight")), get(&format!("{name}.bias")));
    let linear = |name: &str, row: &[f32]| -> Vec<f32> {
        let (weight, bias) = parts(name);
        let outputs = weight.chunks(row.len()).zip(bias);
        outputs
            .map(|(weights, bias)| dot(weights, row) + bias)
            .collect()
    };
    let two_layers = |first: &str, second: &str, row: &[f32]| {
        let inner: Vec<f32> = linear(first, row).into_iter().map(plain_gelu).collect();
        linear(second, &inner)
    };
    let add_norm = |name: &str, a: &[f32], b: &[f32]| {
        let (weight, bias) = parts(name);
        let sum: Vec<f32> = a.iter().zip(b).map(|(a, b)| a + b).collect();
        plain_norm(&sum, &weight, &bias)
    };
    let hidden = config.encoder.hidden;
    let (words, positions) = (get("embeddings.words"), get("embeddings.positions"));
    let mut states: Rows = (batch.ids.iter().zip(positions.chunks(hidden)))
        .map(|(&id, position)| {
            add_norm("embeddings.norm", &words[id as usize * hidden..], position)
        })
        .collect();
    for layer in 0..config.encoder.layers {
        let name = |part| format!("layers.{layer}.{part}");
        let qkv: Rows = states.iter().map(|row| linear(&name("qkv"), row)).collect();
        for (index, state) in states.iter_mut().enumerate() {
            let context = plain_attention(&qkv, index, config.encoder.heads);
            let update = linear(&name("attention_output"), &context);
            *state = add_norm(&name("attention_norm"), state, &update);
            let update = two_layers(&name("expand"), &name("contract"), state);
            *state = add_norm(&name("output_norm"), state, &update);
        }
    }
    let mut output = Vec::new();
    for &row in &batch.outputs {
        for tower in 0..config.towers.len() {
            let name = |part| format!("towers.{tower}.{part}");
            output.extend(two_layers(
                &name("hidden"),
                &name("output"),
                &states[row as usize],
            ));
        }
    }
    output
}

#[test]
fn the_network_is_close_to_a_plain_f32_one() {
    let (config, tensors) = small_network();
    let batch = sentences(&[21]);
    let expected = plain_forward(&config, &tensors, &batch);
    for set in Instructions::available() {
        let network = load(&config, &tensors, set).unwrap();
        let found = run(&network, &batch, &mut Scratch::default());
        let relative = relative_error(&found, &expected);
        assert!(relative < 0.03, "{set:?} is off by {relative}");
    }
}

#[test]
fn float_weights_are_quantised_to_survive_a_huge_channel() {
    let (config, mut rounded) = small_network();
    // As in RoBERTa, one channel dwarfs the rest, and the products that read it hardly use it.
    let mut floats = Tensors::new();
    for (name, stored) in &mut rounded {
        let mut tensor = stored.to_tensor();
        if name == "layers.1.output_norm.bias" {
            tensor.values[3] = 200.0;
        } else if name.ends_with("hidden.weight") {
            (tensor.values.iter_mut().skip(3).step_by(40)).for_each(|weight| *weight /= 200.0);
        }
        let (shape, values) = (tensor.shape.clone(), tensor.values.clone().into());
        floats.insert(name.clone(), Stored::Float { shape, values });
        *stored = match tensor.shape.len() {
            1 => floats[name].clone(),
            _ => Stored::quantize(&tensor, 63),
        };
    }
    let batch = sentences(&[21]);
    let expected = plain_forward(&config, &floats, &batch);
    for set in Instructions::available() {
        let error = |tensors| {
            let network = load(&config, tensors, set).unwrap();
            relative_error(&run(&network, &batch, &mut Scratch::default()), &expected)
        };
        let (plain, conditioned) = (error(&rounded), error(&floats));
        assert!(
            plain > 0.1 && conditioned < 0.03,
            "{set:?}: {plain}, {conditioned}"
        );
    }
}

#[test]
fn a_sentence_gives_the_same_bits_in_any_batch() {
    let (config, tensors) = small_network();
    let lengths = [5, 120, 1, 0, 17, 64, 3];
    let mut vector_results = Vec::new();
    for set in Instructions::available() {
        let network = load(&config, &tensors, set).unwrap();
        let scratch = &mut Scratch::default();
        let together = run(&network, &sentences(&lengths), scratch);
        let alone = lengths.map(|length| run(&network, &sentences(&[length]), scratch));
        assert!(together == alone.concat(), "{set:?}");
        if set != Instructions::Portable {
            vector_results.push(together);
        }
    }
    assert!(vector_results.windows(2).all(|pair| pair[0] == pair[1]));
}

#[test]
fn damaged_tensors_are_refused_by_name() {
    let (config, tensors) = small_network();
    let name = "layers.1.expand.weight";
    let integers = |first: &[i8], length: usize, scale: f32| {
        let mut values = vec![0; length];
        values[..first.len()].copy_from_slice(first);
        Stored::Int8 {
            shape: [72, 40],
            values: values.into(),
            scales: vec![scale; 72].into(),
        }
    };
    let with = |stored: Option<Stored<'static>>| {
        let mut tensors = tensors.clone();
        tensors.remove(name);
        tensors.extend(stored.map(|stored| (name.to_owned(), stored)));
        load(&config, &tensors, Instructions::Portable).map(drop)
    };
    with(Some(integers(&[63, 63, -63, 0, 2, -63], 2880, 1.0))).unwrap();
    for damaged in [
        None,
        Some(tensors["embeddings.words"].clone()),
        Some(integers(&[], 2879, 1.0)),
        Some(integers(&[], 2880, f32::NAN)),
        Some(integers(&[-128], 2880, 1.0)),
        Some(integers(&[0, 64], 2880, 1.0)),
        Some(integers(&[63, 63, 0, 0, 3, -63], 2880, 1.0)),
    ] {
        let message = with(damaged).unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
    }
    let mut headless = config.clone();
    headless.encoder.heads = 0;
    assert!(load(&headless, &tensors, Instructions::Portable).is_err());
}

#[test]
fn a_batch_that_does_not_fit_is_refused() {
    let (config, tensors) = small_network();
    let network = load(&config, &tensors, Instructions::chosen()).unwrap();
    let damages: [fn(&mut Batch); 5] = [
        |batch| batch.ids[0] = 50,
        |batch| batch.lengths[0] += 1,
        |batch| batch.outputs.push(4),
        |batch| batch.outputs.reverse(),
        |batch| *batch = sentences(&[129]),
    ];
    for damage in damages {
        let mut batch = sentences(&[4]);
        damage(&mut batch);
        let result = network.forward(&batch, &mut Scratch::default(), &mut Vec::new());
        assert!(matches!(result, Err(crate::Error::Batch(_))));
    }
}
