//! Checkpoints against Hugging Face transformers, whose answers `reference.py` wrote.

use std::fs;
use std::path::{Path, PathBuf};

use rolecall_nn::{Batch, Network, NetworkConfig, Pretrained};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/pretrained")
        .join(name)
}

#[derive(serde::Deserialize)]
struct Reference {
    sentences: Vec<Vec<u32>>,
    states: Vec<f32>,
}

/// `ROLECALL_CHECKPOINTS` adds folders that `reference.py` made for real models.
#[test]
fn hidden_states_match_transformers() {
    let mut folders = vec![fixture("bert"), fixture("roberta")];
    folders.extend(
        std::env::var_os("ROLECALL_CHECKPOINTS")
            .iter()
            .flat_map(std::env::split_paths),
    );
    for folder in folders {
        let reference: Reference =
            serde_json::from_slice(&fs::read(folder.join("states.json")).unwrap()).unwrap();
        let Pretrained { config, weights } = Pretrained::read(&folder).unwrap();
        let config = NetworkConfig {
            encoder: config,
            towers: Vec::new(),
        };
        let (mut batch, mut states) = (Batch::default(), Vec::new());
        for ids in &reference.sentences {
            batch.push(ids, &(0..ids.len() as u32).collect::<Vec<_>>());
        }
        let mut network = Network::new(&config, &weights, None).unwrap();
        network.forward(&batch, None, &mut states).unwrap();
        assert_eq!(states.len(), reference.states.len());
        let errors = states
            .iter()
            .zip(&reference.states)
            .map(|(a, b)| (a - b).abs());
        let worst = errors.max_by(f32::total_cmp).unwrap();
        println!("{}: {worst:.1e}", folder.display());
        assert!(worst < 1e-3);
    }
}

fn read(config: &str, model: &[u8]) -> rolecall_nn::Result<Pretrained> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("config.json"), config).unwrap();
    fs::write(folder.path().join("model.safetensors"), model).unwrap();
    Pretrained::read(folder.path())
}

fn bert_files() -> (String, Vec<u8>) {
    let config = fs::read_to_string(fixture("bert/config.json")).unwrap();
    (config, fs::read(fixture("bert/model.safetensors")).unwrap())
}

#[test]
fn reads_half_precision_under_a_prefix() {
    let (config, model) = bert_files();
    let halve = |bytes: &[u8; 4]| half::f16::from_f32(f32::from_le_bytes(*bytes)).to_le_bytes();
    let tensors = SafeTensors::deserialize(&model).unwrap().tensors();
    let halves: Vec<Vec<u8>> = tensors
        .iter()
        .map(|(_, view)| view.data().as_chunks().0.iter().flat_map(halve).collect())
        .collect();
    let views = tensors.iter().zip(&halves).map(|((name, view), bytes)| {
        (
            format!("bert.{name}"),
            TensorView::new(Dtype::F16, view.shape().to_vec(), bytes).unwrap(),
        )
    });
    let found = read(&config, &safetensors::serialize(views, None).unwrap()).unwrap();
    for (name, tensor) in read(&config, &model).unwrap().weights {
        let mut pairs = tensor.values.iter().zip(&found.weights[&name].values);
        assert!(pairs.all(|(a, b)| (a - b).abs() < 2e-3), "{name}");
    }
}

#[test]
fn a_bad_checkpoint_names_its_file_and_the_cause() {
    let (config, model) = bert_files();
    let refuses = |config: &str, model: &[u8], expected: &str| {
        let message = read(config, model).err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    };
    refuses(
        "{",
        &model,
        "config.json: EOF while parsing an object at line 1",
    );
    refuses(
        &config,
        &model[..model.len() - 1],
        "model.safetensors: not a whole",
    );
    for (from, to, expected) in [
        ("\"bert\"", "\"gpt2\"", "use a BERT or RoBERTa encoder"),
        ("\"gelu\"", "\"relu\"", "hidden_act is \"relu\""),
        ("heads\": 3", "heads\": 5", "heads do not divide"),
        ("heads\": 3", "heads\": 0", "zero"),
        (
            "layers\": 2",
            "layers\": 3",
            "encoder.layer.2.attention.self.query.weight is missing",
        ),
        (
            "size\": 30",
            "size\": 31",
            "but config.json implies [31, 12]",
        ),
    ] {
        refuses(&config.replace(from, to), &model, expected);
    }
    let absent = Pretrained::read(&fixture("absent")).err().unwrap();
    assert!(absent.to_string().contains("config.json"));
}
