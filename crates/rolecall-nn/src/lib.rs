//! Kernels, the encoder and the optimiser. Internal to rolecall: no stable interface.
//!
//! [`Network`] trains and runs in floating point; [`inference`] runs the same
//! network in int8.

mod aligned;
mod backend;
mod batch;
mod config;
mod cpu;
mod dropout;
mod error;
pub mod inference;
mod kernels;
mod network;
mod optimizer;
mod parallel;
mod pretrained;
mod product;
mod tensor;
mod weights;

pub use batch::Batch;
pub use config::{EncoderConfig, NetworkConfig, TowerConfig};
pub use error::{Error, Result};
pub use network::{Network, Tuning};
pub use optimizer::{Update, adamw};
pub use pretrained::{Pretrained, PretrainedReader, is_whole_safetensors};
pub use product::{Matrix, multiply};
pub use tensor::{Tensor, Weights};
pub use weights::{add_adapter, initialize_missing, merge_adapters};
