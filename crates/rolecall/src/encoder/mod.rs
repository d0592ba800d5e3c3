//! Words to states, for both engines.

pub(crate) mod file;
mod frozen;
mod network;
pub(crate) mod spares;
pub(crate) mod subwords;

pub(crate) use frozen::FrozenEncoder;
pub(crate) use network::{Encoder, kernel_name};
