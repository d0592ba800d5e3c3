//! Whole corpora, for the commands that do not stream.

use std::path::Path;

use rolecall::internal::{self, ReadOptions};
use rolecall_corpus::score::Prediction;

use crate::error::Result;
use crate::formats::FromFormat;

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
