//! The network at labelling time: int8 by default, or f32 as a reference.

use rolecall_nn::inference::{BEST_BATCH_SUBWORDS, Int8Network, Scratch, Stored, f32_forced};
use rolecall_nn::{Batch, Network, NetworkConfig, TowerConfig, Weights, merge_adapters};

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
        let explain = |error| match error {
            rolecall_nn::Error::Weights(cause) => container.damaged(cause),
            other => other.into(),
        };
        let int8 = !f32_forced();
        if int8 && settings.base.is_none() {
            let network = Int8Network::new(&config, &|name| {
                container.stored(&format!("{NETWORK}{name}"))
            });
            return Ok(Self::Int8(Box::new(network.map_err(explain)?)));
        }
        let mut weights = settings.read_weights(container, progress)?;
        on_one_thread(|| merge_adapters(&mut weights))?.map_err(explain)?;
        if int8 {
            let network = Int8Network::new(&config, &|name| {
                let tensor = weights.get(name)?;
                Some(Stored::Float {
                    shape: tensor.shape.clone(),
                    values: tensor.values.clone().into(),
                })
            });
            Ok(Self::Int8(Box::new(network.map_err(explain)?)))
        } else {
            Ok(Self::Float {
                config,
                weights,
                copies: Spares::default(),
            })
        }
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

/// Runs code that would spread over the current rayon pool on one thread instead. The caller
/// waits in a plain join, since a waiting rayon worker would start further batches meanwhile.
fn on_one_thread<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    let pool = pool.map_err(|error| Error::Runtime(format!("cannot start a thread: {error}")))?;
    let joined = std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
    Ok(joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}
