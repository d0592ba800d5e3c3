use super::*;
use crate::{TowerConfig, initialize_missing, merge_adapters};

const UPDATE: Update = Update {
    step: 1,
    encoder_rate: 1e-3,
    tower_rate: 2e-3,
    weight_decay: 0.01,
    gradient_scale: 0.5,
};

const INT8_WIDTH: usize = 128;

/// A random network with a batch, and the gradient of a linear loss.
struct Case {
    config: NetworkConfig,
    weights: Weights,
    tuning: Tuning,
    batch: Batch,
    slopes: Vec<f32>,
}

impl Case {
    fn new(
        hidden: usize,
        heads: usize,
        lengths: &[usize],
        adapter_rank: usize,
        has_towers: bool,
    ) -> Self {
        let positions = lengths.iter().max().unwrap() + 1;
        let encoder = EncoderConfig {
            layers: 2,
            hidden,
            heads,
            // Odd, to reach the kernels' edges, but for the one width that int8 maps are tried at.
            intermediate: 2 * hidden + if hidden == INT8_WIDTH { 0 } else { 3 },
            vocabulary: 11,
            positions,
            norm_epsilon: 1e-5,
        };
        let towers = [(7, 3), (18, 6)].map(|(hidden, outputs)| TowerConfig { hidden, outputs });
        let config = NetworkConfig {
            encoder,
            towers: if has_towers {
                towers.to_vec()
            } else {
                Vec::new()
            },
        };
        let tuning = Tuning {
            frozen_layers: 0,
            encoder_dropout: 0.1,
            tower_dropout: 0.2,
            train_word_embeddings: true,
            adapter_rank,
            int8_base: false,
            layer_decay: 0.5,
            seed: 3,
        };
        let mut random = fastrand::Rng::with_seed(5);
        let mut batch = Batch::default();
        for &length in lengths {
            let ids: Vec<u32> = (0..length).map(|_| random.u32(..11)).collect();
            batch.push(
                &ids,
                &(0..length as u32)
                    .filter(|row| row % 3 != 1)
                    .collect::<Vec<_>>(),
            );
        }
        let slopes = (0..batch.outputs.len() * config.output_width())
            .map(|_| random.f32() - 0.5)
            .collect();
        let mut weights = Weights::new();
        initialize_missing(&config, &mut weights, 7);
        let mut case = Self {
            config,
            weights,
            tuning,
            batch,
            slopes,
        };
        // Biases, norms and adapters start at values that would hide mistakes.
        for (name, mut tensor) in case.exact().trained().unwrap() {
            let spread = if tensor.shape.len() == 1 {
                0.4
            } else {
                0.5 / (hidden as f32).sqrt()
            };
            tensor
                .values
                .iter_mut()
                .for_each(|value| *value += spread * (random.f32() - 0.5));
            case.weights.insert(name, tensor);
        }
        case
    }

    fn small(adapter_rank: usize) -> Self {
        Self::new(12, 2, &[5, 1, 19, 14], adapter_rank, true)
    }

    fn int8() -> Self {
        let mut case = Self::new(INT8_WIDTH, 2, &[70, 3, 33, 120], 4, true);
        case.tuning.int8_base = true;
        case
    }

    fn network(&self, kernels: Kernels) -> Result<Network> {
        Network::with_kernels(&self.config, &self.weights, Some(&self.tuning), kernels)
    }

    fn exact(&self) -> Network {
        self.network(Kernels::chosen().exact()).unwrap()
    }

    fn output(&self, network: &mut Network, seed: Option<u64>) -> Vec<f32> {
        let mut output = Vec::new();
        network.forward(&self.batch, seed, &mut output).unwrap();
        output
    }

    fn gradients(&self, network: &mut Network, seed: u64) -> Weights {
        self.output(network, Some(seed));
        network.backward(&self.slopes).unwrap();
        network.gradients().unwrap()
    }

    fn train(&self, network: &mut Network, steps: std::ops::Range<u64>) -> Weights {
        for step in steps {
            self.gradients(network, step);
            network.update(&Update { step, ..UPDATE }).unwrap();
        }
        network.trained().unwrap()
    }

    /// What differs from the f32 CPU path by more than `tolerance`.
    fn differences(&self, network: &mut Network, tolerance: f32) -> Vec<String> {
        let observe = |network: &mut Network| {
            let mut seen = vec![("output".to_owned(), self.output(network, None))];
            seen.push(("training output".to_owned(), self.output(network, Some(1))));
            seen.extend(
                self.gradients(network, 1)
                    .into_iter()
                    .map(|(name, tensor)| (name, tensor.values)),
            );
            seen.push((
                "square sum".to_owned(),
                vec![network.gradient_square_sum().unwrap() as f32],
            ));
            self.train(network, 1..4);
            seen.push((
                "output after updates".to_owned(),
                self.output(network, None),
            ));
            seen
        };
        let pairs = observe(network).into_iter().zip(observe(&mut self.exact()));
        let errors =
            pairs.map(|((name, found), (_, expected))| (name, relative_error(&found, &expected)));
        let wrong = errors.filter(|(_, error)| error.is_nan() || *error > tolerance);
        wrong
            .map(|(name, error)| format!("{name}: {error:.1e}"))
            .collect()
    }
}

fn relative_error(found: &[f32], expected: &[f32]) -> f32 {
    assert_eq!(found.len(), expected.len());
    let error: f32 = found
        .iter()
        .zip(expected)
        .map(|(a, b)| (a - b).powi(2))
        .sum();
    (error / expected.iter().map(|value| value * value).sum::<f32>()).sqrt()
}

#[test]
fn every_gradient_matches_finite_differences() {
    for case in [
        Case::small(0),
        Case::small(3),
        Case::new(6, 1, &[4, 2], 0, false),
    ] {
        let mut network = case.exact();
        let mut weights = network.trained().unwrap();
        let gradients = case.gradients(&mut network, 9);
        let squares = gradients
            .values()
            .flat_map(|tensor| &tensor.values)
            .map(|&value| f64::from(value).powi(2));
        assert!((network.gradient_square_sum().unwrap() / squares.sum::<f64>() - 1.0).abs() < 1e-5);
        for (name, gradient) in gradients {
            let estimate = |index: usize| {
                let (value, step) = (weights[&name].values[index], 3e-3);
                let [above, below] = [value + step, value - step].map(|moved| {
                    weights.get_mut(&name).unwrap().values[index] = moved;
                    network.set_trained(&weights).unwrap();
                    let output = case.output(&mut network, Some(9));
                    output
                        .iter()
                        .zip(&case.slopes)
                        .map(|(&a, &b)| f64::from(a) * f64::from(b))
                        .sum::<f64>()
                });
                weights.get_mut(&name).unwrap().values[index] = value;
                (above - below) as f32 / (2.0 * step)
            };
            let estimates: Vec<f32> = (0..gradient.values.len()).map(estimate).collect();
            let error = relative_error(&gradient.values, &estimates);
            assert!(error < 3e-3, "{name}: {error}");
        }
    }
}

#[test]
fn every_cpu_path_agrees() {
    for case in [Case::small(3), Case::new(64, 2, &[70, 3, 33], 0, true)] {
        for kernels in Kernels::all() {
            let tolerance = if kernels.has_bf16() { 4e-2 } else { 1e-4 };
            let differences = case.differences(&mut case.network(kernels).unwrap(), tolerance);
            assert!(differences.is_empty(), "{kernels:?}: {differences:?}");
        }
    }
}

#[test]
fn an_int8_base_stays_close_to_the_float_one() {
    let mut case = Case::int8();
    let mut rounded = case.exact();
    case.tuning.int8_base = false;
    assert_eq!(case.differences(&mut rounded, 0.08), [""; 0]);
    for mut unfit in [Case::small(3), Case::new(INT8_WIDTH, 2, &[3], 0, true)] {
        unfit.tuning.int8_base = true;
        let error = unfit.network(Kernels::chosen()).err().unwrap();
        assert!(error.to_string().contains("`int8_base`"), "{error}");
    }
}

#[test]
fn frozen_layers_change_nothing_above_them() {
    for mut case in [Case::small(0), Case::small(3), Case::int8()] {
        case.weights
            .retain(|name, _| !(name.starts_with("layers.0.") && name.contains(".adapter_")));
        let mut expected = case.gradients(&mut case.exact(), 1);
        expected.retain(|name, _| name.starts_with("layers.1.") || name.starts_with("towers."));
        case.tuning.frozen_layers = 1;
        assert!(case.gradients(&mut case.exact(), 1) == expected);
    }
}

#[test]
fn results_do_not_depend_on_the_thread_count() {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(3)
        .build()
        .unwrap();
    for case in [Case::new(32, 2, &[70, 3, 33, 120], 0, true), Case::int8()] {
        let train = || case.train(&mut case.network(Kernels::chosen()).unwrap(), 1..3);
        assert!(train() == pool.install(train));
    }
}

#[test]
fn resuming_is_exact() {
    for case in [Case::small(0), Case::small(3), Case::int8()] {
        let (mut first, mut second) = (case.exact(), case.exact());
        second.set_trained(&case.train(&mut first, 1..3)).unwrap();
        second.set_moments(&first.moments().unwrap()).unwrap();
        assert!(case.train(&mut first, 3..5) == case.train(&mut second, 3..5));
    }
}

#[test]
fn each_tensor_moves_at_its_own_rate() {
    let case = Case::small(0);
    let trained = case.train(&mut case.exact(), 1..2);
    assert_eq!(trained.len(), case.config.shapes().len());
    // Adam's first step moves a value by the rate, after the decay of matrices.
    for (name, rate, decay) in [
        ("towers.1.output.weight", 2e-3, 0.01),
        ("layers.1.expand.weight", 1e-3, 0.01),
        ("layers.0.output_norm.weight", 5e-4, 0.0),
        ("embeddings.positions", 2.5e-4, 0.01),
    ] {
        let moved = trained[name].values[0] - case.weights[name].values[0] * (1.0 - rate * decay);
        assert!((moved.abs() - rate).abs() < 3e-7, "{name}: {moved}");
    }
}

#[test]
fn merged_adapters_give_the_same_output() {
    let case = Case::small(3);
    let mut network = case.exact();
    let trained = case.train(&mut network, 1..3);
    assert!(trained.iter().all(|(name, tensor)| tensor.shape.len() == 1
        || name.contains("adapter")
        || name.contains("towers")));
    let mut unmerged = case.weights.clone();
    unmerged.extend(trained);
    let mut merged = unmerged.clone();
    merge_adapters(&mut merged).unwrap();
    assert_eq!(merged.len(), case.config.shapes().len());
    for weights in [&merged, &unmerged] {
        let mut frozen = Network::new(&case.config, weights, None).unwrap();
        assert!(
            relative_error(
                &case.output(&mut frozen, None),
                &case.output(&mut network, None)
            ) < 1e-5
        );
    }
    unmerged.remove("layers.0.qkv.adapter_up");
    assert!(matches!(
        merge_adapters(&mut unmerged),
        Err(Error::Weights(_))
    ));
}

#[test]
fn new_towers_start_near_the_promised_spread() {
    let mut case = Case::new(128, 2, &[60], 0, false);
    case.config.towers.push(TowerConfig {
        hidden: 128,
        outputs: 100,
    });
    initialize_missing(&case.config, &mut case.weights, 1);
    let output = case.output(&mut case.exact(), None);
    let spread =
        (output.iter().map(|value| value * value).sum::<f32>() / output.len() as f32).sqrt();
    assert!((0.22..0.38).contains(&spread), "{spread}");
}

#[test]
fn misuse_is_an_error_and_an_empty_batch_is_not() {
    let mut case = Case::small(0);
    let mut network = case.exact();
    let batch = |ids: &[u32], lengths: &[usize], outputs: &[u32]| Batch {
        ids: ids.to_vec(),
        lengths: lengths.to_vec(),
        outputs: outputs.to_vec(),
    };
    for bad in [
        batch(&[11], &[1], &[0]),
        batch(&[1], &[2], &[0]),
        batch(&[1], &[0, 1], &[0]),
        batch(&[1; 21], &[21], &[0]),
        batch(&[1, 2], &[2], &[1, 1]),
        batch(&[1, 2], &[2], &[2]),
    ] {
        assert!(matches!(
            network.forward(&bad, None, &mut Vec::new()),
            Err(Error::Batch(_))
        ));
    }
    case.output(&mut network, None);
    assert!(network.backward(&case.slopes).is_err());
    case.gradients(&mut network, 1);
    assert!(network.backward(&case.slopes[1..]).is_err());
    network
        .forward(&Batch::default(), Some(1), &mut Vec::new())
        .unwrap();
    network.backward(&[]).unwrap();
    assert_eq!(network.gradient_square_sum().unwrap(), 0.0);
    case.weights.remove("layers.1.qkv.bias");
    assert!(matches!(
        case.network(Kernels::chosen()),
        Err(Error::Weights(_))
    ));
}
