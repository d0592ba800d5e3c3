//! The built-in models, in a crate of their own so that they are compiled in only once.

pub static EMBEDDED: &[u8] = include_bytes!("../embedded.rolecall");
pub static ACCURATE: &[u8] = include_bytes!("../accurate.rolecall");
pub static LARGE: &[u8] = include_bytes!("../large.rolecall");
pub static CONSTITUENT: &[u8] = include_bytes!("../constituent.rolecall");

// Without the entries that it shares with `EMBEDDED`.
pub static FAST: &[u8] = include_bytes!("../fast.part");

// Superseded weights, each as its difference from the next.
pub static EMBEDDED_1: &[u8] = include_bytes!("../embedded-1.difference");
pub static EMBEDDED_2: &[u8] = include_bytes!("../embedded-2.difference");
pub static EMBEDDED_3: &[u8] = include_bytes!("../embedded-3.difference");
