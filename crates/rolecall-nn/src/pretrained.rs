//! Reads BERT and RoBERTa checkpoints in the Hugging Face layout.

use std::path::Path;

use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;

use crate::network::check_config;
use crate::{EncoderConfig, Error, NetworkConfig, Result, Tensor, Weights};

/// An encoder, with its tensors under the names of [`NetworkConfig::shapes`].
pub struct Pretrained {
    pub config: EncoderConfig,
    pub weights: Weights,
}

/// A problem with one file; the caller adds the path.
type Reading<T> = std::result::Result<T, String>;

impl Pretrained {
    /// Reads `config.json` and `model.safetensors` (f32, f16 or bf16) from a folder.
    pub fn read(directory: &Path) -> Result<Self> {
        let (config, first_position) = read_file(&directory.join("config.json"), parse_config)?;
        let weights = read_file(&directory.join("model.safetensors"), |bytes| {
            parse_weights(bytes, &config, first_position)
        })?;
        Ok(Self {
            config: config.encoder,
            weights,
        })
    }
}

fn read_file<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Reading<T>) -> Result<T> {
    let bytes = std::fs::read(path).map_err(|error| error.to_string());
    bytes
        .and_then(|bytes| parse(&bytes))
        .map_err(|problem| Error::Weights(format!("{}: {problem}", path.display())))
}

#[derive(Deserialize)]
struct Family {
    model_type: Option<String>,
}

#[derive(Deserialize)]
struct HubConfig {
    num_hidden_layers: usize,
    hidden_size: usize,
    num_attention_heads: usize,
    intermediate_size: usize,
    vocab_size: usize,
    max_position_embeddings: usize,
    layer_norm_eps: Option<f32>,
    pad_token_id: Option<u32>,
    hidden_act: Option<String>,
    position_embedding_type: Option<String>,
}

/// Also returns the row of the position table that a sentence starts at.
fn parse_config(bytes: &[u8]) -> Reading<(NetworkConfig, usize)> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let family: Family = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
    let is_roberta = match family.model_type.as_deref() {
        None | Some("bert") => false,
        Some("roberta" | "xlm-roberta") => true,
        Some(other) => {
            return Err(format!(
                "the model type is {other:?}; use a BERT or RoBERTa encoder"
            ));
        }
    };
    let hub: HubConfig = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
    for (key, value, supported) in [
        ("hidden_act", &hub.hidden_act, "gelu"),
        (
            "position_embedding_type",
            &hub.position_embedding_type,
            "absolute",
        ),
    ] {
        if let Some(value) = value.as_deref().filter(|&value| value != supported) {
            return Err(format!(
                "{key} is {value:?}; use an encoder with {supported:?}"
            ));
        }
    }
    let first_position = if is_roberta {
        hub.pad_token_id.unwrap_or(1) as usize + 1
    } else {
        0
    };
    let encoder = EncoderConfig {
        layers: hub.num_hidden_layers,
        hidden: hub.hidden_size,
        heads: hub.num_attention_heads,
        intermediate: hub.intermediate_size,
        vocabulary: hub.vocab_size,
        positions: hub.max_position_embeddings.saturating_sub(first_position),
        norm_epsilon: hub.layer_norm_eps.unwrap_or(1e-12),
    };
    let config = NetworkConfig {
        encoder,
        towers: Vec::new(),
    };
    check_config(&config).map_err(|error| error.to_string())?;
    Ok((config, first_position))
}

fn parse_weights(bytes: &[u8], config: &NetworkConfig, first_position: usize) -> Reading<Weights> {
    let file = SafeTensors::deserialize(bytes)
        .map_err(|error| format!("not a whole safetensors file ({error}); download it again"))?;
    let hidden = config.encoder.hidden;
    let mut weights = Weights::new();
    for (name, shape) in config.shapes() {
        let values = if name == "embeddings.positions" {
            let table = read_tensor(
                &file,
                "embeddings.position_embeddings.weight",
                Some(first_position + shape[0]),
                &[hidden],
            )?;
            let types = read_tensor(
                &file,
                "embeddings.token_type_embeddings.weight",
                None,
                &[hidden],
            )?;
            let positions = table[first_position * hidden..].iter();
            positions
                .zip(types[..hidden].iter().cycle())
                .map(|(position, kind)| position + kind)
                .collect()
        } else {
            let sources = hub_names(&name);
            let rows = shape[0] / sources.len();
            let parts = sources
                .iter()
                .map(|source| read_tensor(&file, source, Some(rows), &shape[1..]));
            parts.collect::<Reading<Vec<_>>>()?.concat()
        };
        weights.insert(name, Tensor { shape, values });
    }
    Ok(weights)
}

/// The checkpoint's tensors that make up one of ours.
fn hub_names(name: &str) -> Vec<String> {
    match name.split('.').collect::<Vec<_>>()[..] {
        ["layers", layer, part, kind] => {
            let parts: &[&str] = match part {
                "qkv" => &[
                    "attention.self.query",
                    "attention.self.key",
                    "attention.self.value",
                ],
                "attention_output" => &["attention.output.dense"],
                "attention_norm" => &["attention.output.LayerNorm"],
                "expand" => &["intermediate.dense"],
                "contract" => &["output.dense"],
                _ => &["output.LayerNorm"],
            };
            parts
                .iter()
                .map(|part| format!("encoder.layer.{layer}.{part}.{kind}"))
                .collect()
        }
        ["embeddings", "norm", kind] => vec![format!("embeddings.LayerNorm.{kind}")],
        _ => vec!["embeddings.word_embeddings.weight".to_owned()],
    }
}

/// Reads a tensor with `rows` rows, or with at least one.
fn read_tensor(
    file: &SafeTensors,
    name: &str,
    rows: Option<usize>,
    row_shape: &[usize],
) -> Reading<Vec<f32>> {
    let old_name = name
        .replace("LayerNorm.weight", "LayerNorm.gamma")
        .replace("LayerNorm.bias", "LayerNorm.beta");
    let tensor = ["", "bert.", "roberta."]
        .iter()
        .flat_map(|prefix| [format!("{prefix}{name}"), format!("{prefix}{old_name}")])
        .find_map(|name| file.tensor(&name).ok())
        .ok_or_else(|| format!("the tensor {name} is missing"))?;
    let found = tensor.shape();
    let rows = rows.unwrap_or(found.first().map_or(1, |&rows| rows.max(1)));
    let shape = [&[rows], row_shape].concat();
    if found != shape {
        return Err(format!(
            "the tensor {name} has the shape {found:?}, but config.json implies {shape:?}"
        ));
    }
    let halves = tensor.data().as_chunks().0.iter();
    let values: Vec<f32> = match tensor.dtype() {
        Dtype::F32 => tensor
            .data()
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| f32::from_le_bytes(bytes))
            .collect(),
        Dtype::F16 => halves
            .map(|&bytes| half::f16::from_le_bytes(bytes).to_f32())
            .collect(),
        Dtype::BF16 => halves
            .map(|&bytes| half::bf16::from_le_bytes(bytes).to_f32())
            .collect(),
        other => {
            return Err(format!(
                "the tensor {name} holds {other:?}; use an f32, f16 or bf16 checkpoint"
            ));
        }
    };
    if !values.iter().all(|value| value.is_finite()) {
        return Err(format!(
            "the tensor {name} holds a value that is not finite; download the file again"
        ));
    }
    Ok(values)
}
