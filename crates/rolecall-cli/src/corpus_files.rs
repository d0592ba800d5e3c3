//! Whole corpora in and out, for the commands that do not stream.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use rolecall::internal::{self, ReadOptions};
use rolecall_corpus::score::Prediction;
use rolecall_corpus::{Format, Sentence};

use crate::error::{Error, Result};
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

/// Saves sentences in the format that the name stands for, or else as `conll`.
pub fn save_sentences(path: Option<&Path>, sentences: &[Sentence]) -> Result<()> {
    let format = path
        .and_then(Format::from_file_name)
        .unwrap_or(Format::Conll);
    let mut bytes = Vec::new();
    format.write(&mut bytes, sentences).map_err(Error::failed)?;
    save(path, &bytes)
}

/// Writes to standard output, or to a file that appears whole or not at all, gzipped if so named.
pub fn save(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    match path.filter(|path| path.as_os_str() != "-") {
        Some(path) => replace(path, bytes).map_err(Error::io(path)),
        None => {
            let mut stdout = io::stdout().lock();
            stdout
                .write_all(bytes)
                .and_then(|()| stdout.flush())
                .map_err(Error::stdout)
        }
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link is written through, and a device or pipe in place.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if target.exists() && !target.is_file() {
        return fs::write(target, bytes);
    }
    let folder = target.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if path.extension().is_some_and(|extension| extension == "gz") {
        let mut encoder = GzEncoder::new(file.as_file_mut(), Compression::default());
        encoder.write_all(bytes)?;
        encoder.finish()?;
    } else {
        file.as_file_mut().write_all(bytes)?;
    }
    file.persist(target)?;
    Ok(())
}

/// Refuses outputs that would overwrite an input or each other.
pub fn check_outputs<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let inputs: Vec<&PathBuf> = inputs.into_iter().collect();
    let mut written = HashSet::new();
    for output in outputs.into_iter().filter(|path| path.as_os_str() != "-") {
        // Only what is on disk is compared, since opening a pipe would wait for its other end.
        let is_stored = |path: &Path| path.is_file() || path.is_dir();
        let is_output = |input: &&PathBuf| {
            is_stored(input)
                && is_stored(output)
                && same_file::is_same_file(input, output).unwrap_or(false)
        };
        let place = output
            .canonicalize()
            .or_else(|_| std::path::absolute(output));
        if inputs.iter().any(is_output) || !written.insert(place.map_err(Error::io(output))?) {
            let output = output.display();
            return Err(Error::Usage(format!(
                "{output} is also an input or another output of this command; choose a new name"
            )));
        }
    }
    Ok(())
}
