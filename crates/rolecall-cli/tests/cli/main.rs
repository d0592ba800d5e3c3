mod cases;
mod corpora;
mod folder;
mod labeling;
mod resume;
mod server;
mod statements;
mod training;
