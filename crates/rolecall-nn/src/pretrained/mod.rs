//! Reads BERT and RoBERTa checkpoints in the Hugging Face layout.

mod config;
mod tensor_file;

use std::path::{Path, PathBuf};

use crate::{EncoderConfig, Error, Result, Tensor, Weights};
use tensor_file::TensorFile;
pub use tensor_file::is_whole_safetensors;

/// An encoder, with its tensors under the names of [`crate::NetworkConfig::shapes`].
pub struct Pretrained {
    pub config: EncoderConfig,
    pub weights: Weights,
}

impl Pretrained {
    /// Reads `config.json` and `model.safetensors` (f32, f16 or bf16) from a folder.
    pub fn read(directory: &Path) -> Result<Self> {
        let reader = PretrainedReader::open(directory)?;
        let weights = (reader.shapes.iter())
            .map(|(name, shape)| Ok((name.clone(), reader.read(name, shape)?)))
            .collect::<Result<_>>()?;
        Ok(Self {
            config: reader.config,
            weights,
        })
    }
}

/// An encoder whose tensors stay on the disk until they are asked for.
pub struct PretrainedReader {
    config: EncoderConfig,
    shapes: Vec<(String, Vec<usize>)>,
    first_position: usize,
    path: PathBuf,
    file: TensorFile,
}

/// A problem with one file; the caller adds the path.
type Reading<T> = std::result::Result<T, String>;

fn in_file(path: &Path) -> impl FnOnce(String) -> Error {
    move |problem| Error::Weights(format!("{}: {problem}", path.display()))
}

impl PretrainedReader {
    pub fn open(directory: &Path) -> Result<Self> {
        let path = directory.join("config.json");
        let (config, first_position) = std::fs::read(&path)
            .map_err(|error| error.to_string())
            .and_then(|bytes| config::parse_config(&bytes))
            .map_err(in_file(&path))?;
        let path = directory.join("model.safetensors");
        Ok(Self {
            shapes: config.shapes(),
            config: config.encoder,
            first_position,
            file: TensorFile::open(&path).map_err(in_file(&path))?,
            path,
        })
    }

    /// `None` if the encoder has no tensor of that name.
    pub fn tensor(&self, name: &str) -> Result<Option<Tensor>> {
        let known = self.shapes.iter().find(|(it, _)| it == name);
        known.map(|(_, shape)| self.read(name, shape)).transpose()
    }

    fn read(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let values = match name {
            "embeddings.positions" => self.positions(),
            _ => self.stacked(&hub_names(name), shape),
        };
        Ok(Tensor {
            shape: shape.to_vec(),
            values: values.map_err(in_file(&self.path))?,
        })
    }

    fn stacked(&self, sources: &[String], shape: &[usize]) -> Reading<Vec<f32>> {
        let (rows, mut values) = (shape[0] / sources.len(), Vec::new());
        for source in sources {
            (self.file).append(source, Some(rows), &shape[1..], &mut values)?;
        }
        Ok(values)
    }

    /// Each position's vector, plus that of the first token type.
    fn positions(&self) -> Reading<Vec<f32>> {
        let hidden = self.config.hidden;
        let table = |name, rows| {
            let mut values = Vec::new();
            (self.file.append(name, rows, &[hidden], &mut values)).map(|()| values)
        };
        let rows = self.first_position + self.config.positions;
        let positions = table("embeddings.position_embeddings.weight", Some(rows))?;
        let types = table("embeddings.token_type_embeddings.weight", None)?;
        Ok(positions[self.first_position * hidden..]
            .iter()
            .zip(types[..hidden].iter().cycle())
            .map(|(position, kind)| position + kind)
            .collect())
    }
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
