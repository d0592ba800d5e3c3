//! Whole corpora in and out, for the commands that do not stream.

use std::path::Path;

use rolecall::internal::{self, ReadOptions};
use rolecall_corpus::score::Prediction;
use rolecall_corpus::{Format, Sentence};

use crate::error::{Error, Result};
use crate::formats::{FromFormat, warn_of_name};
use crate::outputs::save;

#[derive(clap::Args)]
pub struct SourceArgs {
    /// The input's format [default: guessed from its name and content]
    #[arg(long, value_name = "FORMAT")]
    from: Option<FromFormat>,
    /// The input's encoding [default: UTF-8, UTF-16 or Windows-1252, whichever it is]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

impl SourceArgs {
    /// Reads a corpus file or folder, or JSON records.
    pub fn read(&self, path: &Path) -> Result<Prediction> {
        let options = ReadOptions {
            format: self.from.map(Into::into),
            encoding: self.encoding.clone(),
            ..ReadOptions::default()
        };
        Ok(internal::read_prediction(path, &options)?)
    }
}

/// Saves sentences in the format that the name stands for, or else as `conll`.
pub fn save_sentences(path: Option<&Path>, sentences: &[Sentence]) -> Result<()> {
    let format = path
        .and_then(Format::from_file_name)
        .unwrap_or(Format::Conll);
    if path.and_then(Format::from_file_name).is_none() {
        warn_of_name(path, "conll");
    }
    let mut bytes = Vec::new();
    format.write(&mut bytes, sentences).map_err(Error::failed)?;
    save(path, &bytes)
}
