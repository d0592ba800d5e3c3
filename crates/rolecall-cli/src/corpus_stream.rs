//! Corpora of any size in and out, a chunk of sentences at a time.

use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use rolecall::internal::{Draft, for_each_sentence};
use rolecall_corpus::{Format, Sentence};

use crate::error::{Error, Result};
use crate::formats::warn_of_name;
use crate::outputs::{is_gzip, save};

const CHUNK_SENTENCES: usize = 2048;

pub fn in_chunks(
    corpora: &[PathBuf],
    mut visit: impl FnMut(Vec<Sentence>) -> Result<()>,
) -> Result<()> {
    let mut chunk = Vec::new();
    for path in corpora {
        for_each_sentence(path, |sentence| {
            chunk.push(sentence);
            if chunk.len() == CHUNK_SENTENCES {
                let visited = visit(std::mem::take(&mut chunk));
                visited.map_err(|error| rolecall::Error::Runtime(error.to_string()))?;
            }
            Ok(())
        })?;
    }
    visit(chunk)
}

/// The format that the name stands for, or else `conll`.
fn corpus_format(path: Option<&Path>) -> Format {
    path.and_then(Format::from_file_name).unwrap_or_else(|| {
        warn_of_name(path, "conll");
        Format::Conll
    })
}

pub fn save_sentences(path: Option<&Path>, sentences: &[Sentence]) -> Result<()> {
    let mut bytes = Vec::new();
    (corpus_format(path).write(&mut bytes, sentences)).map_err(Error::failed)?;
    save(path, &bytes)
}

/// It appears whole or not at all.
pub struct CorpusFile {
    path: PathBuf,
    format: Format,
    draft: Draft,
}

impl CorpusFile {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            format: corpus_format(Some(path)),
            draft: Draft::create(path)?,
        })
    }

    pub fn append(&mut self, sentences: &[Sentence]) -> Result<()> {
        let mut bytes = Vec::new();
        let mut write = || {
            self.format.write(&mut bytes, sentences)?;
            if !is_gzip(&self.path) {
                return self.draft.write_all(&bytes);
            }
            // A gzip file may have many members.
            let mut member = GzEncoder::new(&mut self.draft, Compression::default());
            member.write_all(&bytes)?;
            member.try_finish()
        };
        write().map_err(Error::io(&self.path))
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.draft.finish()?)
    }
}
