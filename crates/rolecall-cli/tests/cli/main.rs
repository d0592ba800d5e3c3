mod cases;
mod corpora;
mod folder;
mod labeling;
mod outputs;
mod resume;
mod server;
mod statements;
mod tables;
mod text;
#[cfg(feature = "training")]
mod training;
