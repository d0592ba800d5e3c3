//! The network at labelling time: int8 by default, or f32 as a reference.

use std::path::Path;
use std::sync::OnceLock;

use rolecall_nn::inference::{BEST_BATCH_SUBWORDS, Int8Network, Scratch, Stored, f32_forced};
use rolecall_nn::{
    Batch, Network, NetworkConfig, PretrainedReader, Tensor, TowerConfig, Weights, add_adapter,
    merge_adapters,
};

use super::file::{EncoderSettings, NETWORK};
use super::spares::Spares;
use crate::store::container::Container;
use crate::store::hub::DownloadProgress;
use crate::{Error, Result};

pub(crate) fn kernel_name() -> &'static str {
    if f32_forced() {
        "f32"
    } else {
        rolecall_nn::inference::kernel_name()
    }
}

pub(crate) enum Encoder {
    Int8(Box<Int8Network>),
    /// An f32 network holds its own buffers, so each thread has a copy.
    Float {
        config: NetworkConfig,
        weights: Weights,
        copies: Spares<Network>,
    },
}

impl Encoder {
    pub fn load(
        container: &Container,
        settings: &EncoderSettings,
        towers: Vec<TowerConfig>,
        progress: DownloadProgress,
    ) -> Result<Self> {
        let config = NetworkConfig {
            encoder: settings.encoder.clone(),
            towers,
        };
        let explain = |error| blame(container, error);
        if f32_forced() {
            let mut weights = settings.read_weights(container, progress)?;
            merge_adapters(&mut weights).map_err(explain)?;
            return Ok(Self::Float {
                config,
                weights,
                copies: Spares::default(),
            });
        }
        let network = match &settings.base {
            Some(base) => adapted_network(&config, container, &base.fetch(progress)?)?,
            None => Int8Network::new(&config, &|name| {
                container.stored(&format!("{NETWORK}{name}"))
            })
            .map_err(explain)?,
        };
        Ok(Self::Int8(Box::new(network)))
    }

    pub fn forward(
        &self,
        batch: &Batch,
        scratch: &mut Scratch,
        output: &mut Vec<f32>,
    ) -> Result<()> {
        match self {
            Self::Int8(network) => network.forward(batch, scratch, output)?,
            Self::Float {
                config,
                weights,
                copies,
            } => on_one_thread(|| {
                let mut network = match copies.take() {
                    Some(network) => network,
                    None => Network::new(config, weights, None)?,
                };
                network
                    .forward(batch, None, output)
                    .map(|()| copies.put(network))
            })??,
        }
        Ok(())
    }

    pub fn batch_words(&self) -> usize {
        // English has about four words to five subwords.
        BEST_BATCH_SUBWORDS * 4 / 5
    }
}

/// Weights that do not fit the network are the fault of the model's file.
fn blame(container: &Container, error: rolecall_nn::Error) -> Error {
    match error {
        rolecall_nn::Error::Weights(cause) => container.damaged(cause),
        other => other.into(),
    }
}

/// Reads, adapts and packs the base one tensor at a time, so that it is never whole in f32.
fn adapted_network(
    config: &NetworkConfig,
    container: &Container,
    base: &Path,
) -> Result<Int8Network> {
    let (base, own) = (PretrainedReader::open(base)?, container.weights(NETWORK)?);
    let adapted = |name: &str| -> Result<Option<Tensor>> {
        let tensor = match own.get(name) {
            Some(tensor) => Some(tensor.clone()),
            None => base.tensor(name)?,
        };
        let Some(mut tensor) = tensor else {
            return Ok(None);
        };
        add_adapter(&own, name, &mut tensor).map_err(|error| blame(container, error))?;
        Ok(Some(tensor))
    };
    let failure = OnceLock::new();
    let network = Int8Network::new(config, &|name| {
        let Tensor { shape, values } = adapted(name).map_err(|it| failure.set(it)).ok()??;
        let values = values.into();
        Some(Stored::Float { shape, values })
    });
    match failure.into_inner() {
        Some(error) => Err(error),
        None => network.map_err(|error| blame(container, error)),
    }
}

/// Runs code that would spread over the current rayon pool on one thread instead. The caller
/// waits in a plain join, since a waiting rayon worker would start further batches meanwhile.
fn on_one_thread<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    let pool = pool.map_err(|error| Error::Runtime(format!("cannot start a thread: {error}")))?;
    let joined = std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
    Ok(joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const BASE: &str = "tests/fixtures/encoder";

    fn adapter_model() -> (Container, EncoderSettings, NetworkConfig) {
        let path = Path::new("tests/fixtures/format-3/adapter.rolecall");
        let container = Container::open(path).unwrap();
        let settings = EncoderSettings::read(&container).unwrap();
        let config = NetworkConfig {
            encoder: settings.encoder.clone(),
            towers: Vec::new(),
        };
        (container, settings, config)
    }

    #[test]
    fn a_base_read_by_tensors_gives_the_states_of_one_read_whole() {
        let (container, settings, config) = adapter_model();
        let mut weights = settings.read_weights(&container, &|_, _| ()).unwrap();
        merge_adapters(&mut weights).unwrap();
        let whole = Int8Network::new(&config, &|name| {
            let Tensor { shape, values } = weights.get(name)?.clone();
            let values = values.into();
            Some(Stored::Float { shape, values })
        });
        let states = |network: Int8Network| {
            let (mut batch, mut states) = (Batch::default(), Vec::new());
            batch.push(&[2, 9, 7, 3], &[1, 2]);
            (network.forward(&batch, &mut Scratch::default(), &mut states)).unwrap();
            states
        };
        let expected = states(whole.unwrap());
        assert_eq!(expected.len(), 2 * config.encoder.hidden);
        let by_tensors = adapted_network(&config, &container, Path::new(BASE));
        assert_eq!(states(by_tensors.unwrap()), expected);
    }

    #[test]
    fn a_fault_of_the_base_names_the_base() {
        let (container, _, config) = adapter_model();
        let folder = tempfile::tempdir().unwrap();
        let copy = |name| folder.path().join(name);
        std::fs::copy(Path::new(BASE).join("config.json"), copy("config.json")).unwrap();
        let mut bytes = std::fs::read(Path::new(BASE).join("model.safetensors")).unwrap();
        let half = bytes.len() / 2;
        bytes[half..].fill(0xff);
        std::fs::write(copy("model.safetensors"), bytes).unwrap();
        let error = adapted_network(&config, &container, folder.path()).err();
        let message = error.unwrap().to_string();
        assert!(
            message.contains("model.safetensors: the tensor"),
            "{message}"
        );
        assert!(message.contains("not finite"), "{message}");
    }
}
