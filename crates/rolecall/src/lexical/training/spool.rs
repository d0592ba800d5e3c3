//! The training sentences on disk, where a step finds its own. Memory holds only their places.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use rolecall_corpus::Sentence;

use crate::{Error, Result};

pub(super) struct Entry {
    offset: u64,
    bytes: u32,
    /// Saturates far above what any encoder holds.
    words: u16,
    /// The teachers read it.
    pub taught: bool,
}

impl Entry {
    pub fn words(&self) -> usize {
        self.words.into()
    }
}

pub(super) struct Spool {
    /// It has no name, so it goes with the process, however that ends.
    file: File,
    /// What messages name.
    folder: PathBuf,
}

impl Spool {
    /// In the folder of `output`, since the system's temporary folder is often held in memory.
    pub fn beside(output: &Path) -> Result<Self> {
        let output = std::path::absolute(output).map_err(Error::io(output))?;
        let folder = output.ancestors().skip(1).find(|folder| folder.is_dir());
        let folder = folder.unwrap_or(&output).to_owned();
        let file = tempfile::tempfile_in(&folder).map_err(Error::io(&folder))?;
        Ok(Self { file, folder })
    }

    pub fn push(&mut self, sentence: &Sentence, taught: bool) -> Result<Entry> {
        let mut append = || -> io::Result<Entry> {
            let json = serde_json::to_vec(sentence)?;
            let offset = self.file.seek(SeekFrom::End(0))?;
            self.file.write_all(&json)?;
            Ok(Entry {
                offset,
                bytes: json.len().try_into().map_err(io::Error::other)?,
                words: sentence.words.len().try_into().unwrap_or(u16::MAX),
                taught,
            })
        };
        append().map_err(Error::io(&self.folder))
    }

    pub fn get(&mut self, entry: &Entry) -> Result<Sentence> {
        let mut read = || -> io::Result<Sentence> {
            let mut json = vec![0; entry.bytes as usize];
            self.file.seek(SeekFrom::Start(entry.offset))?;
            self.file.read_exact(&mut json)?;
            Ok(serde_json::from_slice(&json)?)
        };
        read().map_err(Error::io(&self.folder))
    }
}
