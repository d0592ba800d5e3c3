//! From text as people write it to sentences and words.

mod normalize;

pub use normalize::normalize_word;
