//! The parts of a labelling `run`.
//!
//! One thread reads `inputs`, the labeler's threads label and `render` them, and the main thread
//! takes them from the `pipeline` in order, writes the `output` and keeps its `journal`.

pub mod args;
pub mod files;
mod inputs;
pub mod journal;
mod opener;
mod output;
mod pipeline;
pub mod render;
pub mod run;
pub mod run_args;
mod sink;
pub mod status;
mod workers;
