//! The parts of a labelling run.
//!
//! One thread reads `inputs`, the labeler's threads label and `render` them, and the main thread
//! takes them from the `pipeline` in order, writes the `output` and keeps its `journal`.

pub mod args;
pub mod files;
pub mod inputs;
pub mod journal;
pub mod output;
pub mod pipeline;
pub mod render;
pub mod status;
