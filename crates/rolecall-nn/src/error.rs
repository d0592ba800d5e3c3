//! What can go wrong in loading or running a network.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The weights or the configuration are missing, damaged or do not fit each other.
    #[error("{0}")]
    Weights(String),
    /// The batch does not fit the network.
    #[error("{0}")]
    Batch(String),
    /// The device is absent or failed.
    #[error("{0}")]
    Device(String),
}
