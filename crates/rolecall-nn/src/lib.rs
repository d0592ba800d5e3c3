//! Kernels, the encoder and the optimiser. Internal to rolecall: no stable interface.

mod batch;
mod config;
mod error;
pub mod inference;
mod tensor;

pub use batch::Batch;
pub use config::{EncoderConfig, NetworkConfig, TowerConfig};
pub use error::{Error, Result};
pub use tensor::{Tensor, Weights};
