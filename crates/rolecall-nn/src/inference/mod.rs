//! The int8 forward pass.
//!
//! Weights have a scale for each output, and activations a scale and a zero point for each
//! subword. No step mixes the rows of two sentences, so a sentence's result is the same, bit for
//! bit, in any batch.

mod conditioning;
mod embeddings;
mod forward;
mod frozen;
mod instructions;
mod kernels;
mod linear;
mod loading;
mod matrix;
mod network;
mod products_alone;
mod stored;
#[cfg(test)]
mod tests;

pub use forward::{BEST_BATCH_SUBWORDS, Scratch};
pub(crate) use frozen::FrozenMaps;
pub use instructions::{Instructions, f32_forced, kernel_name};
pub use kernels::{Arithmetic, spin};
pub use network::Int8Network;
pub use stored::Stored;
