//! The int8 forward pass.
