//! The inputs of all sources, one after another, numbered over them all.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rolecall::Input;
use rolecall::internal::{self, InputFormat, ReadOptions};

use super::args::Shard;
use super::files::Source;
use crate::error::{Error, Result};

pub struct Inputs {
    sources: std::vec::IntoIter<Source>,
    current: internal::Inputs,
    options: ReadOptions,
    /// Whether records carry their file's name.
    named: bool,
    shard: Shard,
    position: u64,
    intake: Arc<Intake>,
    /// From the first file that was opened.
    pub hint: Option<String>,
}

impl Inputs {
    /// Opens the first source, so that a wrong file fails before any output is touched.
    pub fn open(
        sources: Vec<Source>,
        named: bool,
        options: ReadOptions,
        shard: Shard,
    ) -> Result<Self> {
        let (position, intake, hint) = Default::default();
        let (sources, current) = (sources.into_iter(), Box::new(std::iter::empty()));
        let mut inputs = Self {
            sources,
            current,
            options,
            named,
            shard,
            position,
            intake,
            hint,
        };
        inputs.open_next()?;
        Ok(inputs)
    }

    pub fn intake(&self) -> Arc<Intake> {
        self.intake.clone()
    }

    fn open_next(&mut self) -> Result<bool> {
        let Some(source) = self.sources.next() else {
            return Ok(false);
        };
        self.current = match self.read(&source) {
            Ok(inputs) => inputs,
            // One stray file in a folder must not end a long run.
            Err(Error::Failed(message)) if self.named => {
                Box::new([Ok(Input::unreadable("unreadable_file", message))].into_iter())
            }
            Err(error) => return Err(error),
        };
        if self.named {
            let name: Arc<str> = source.name().to_string_lossy().into();
            let inputs = std::mem::replace(&mut self.current, Box::new(std::iter::empty()));
            self.current = Box::new(inputs.map(move |input| Ok(input?.with_source(name.clone()))));
        }
        Ok(true)
    }

    fn read(&mut self, source: &Source) -> Result<internal::Inputs> {
        let (name, given) = (source.name(), self.options.gold_predicates);
        let reader: Box<dyn Read + Send> = match source {
            Source::Text(text) if matches!(self.options.format, None | Some(InputFormat::Text)) => {
                self.check_gold_predicates(InputFormat::Text, name)?;
                return Ok(Box::new([Ok(Input::text(text))].into_iter()));
            }
            Source::Layers(path) => {
                let sentences = internal::read_corpus_with(path, &self.options)?.into_iter();
                return Ok(Box::new(
                    sentences.map(move |sentence| Ok(Input::from_corpus(sentence, given))),
                ));
            }
            Source::Text(text) => Box::new(Cursor::new(text.clone())),
            Source::Stdin => Box::new(io::stdin()),
            Source::File(..) | Source::Stream(_) => {
                Box::new(File::open(name).map_err(Error::io(name))?)
            }
        };
        let reader = Counted {
            reader,
            intake: self.intake(),
        };
        let opened = internal::read_inputs(reader, name, source.size().is_none(), &self.options)?;
        self.check_gold_predicates(opened.format, name)?;
        self.hint = opened
            .hint
            .map(|hint| format!("{}: {hint}", name.display()));
        Ok(opened.inputs)
    }

    fn check_gold_predicates(&self, format: InputFormat, name: &Path) -> Result<()> {
        let has_predicates = matches!(format, InputFormat::Corpus(_) | InputFormat::Jsonl);
        if self.options.gold_predicates && !has_predicates && !self.named {
            let name = name.display();
            return Err(Error::Usage(format!(
                "--gold-predicates needs a corpus file, but {name} marks no predicates"
            )));
        }
        Ok(())
    }
}

impl Iterator for Inputs {
    type Item = Result<Input>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.current.next() {
                Some(Ok(input)) => {
                    self.position += 1;
                    if self.shard.holds(self.position) {
                        self.intake.records.fetch_add(1, Ordering::Relaxed);
                        return Some(Ok(input.or_position(self.position)));
                    }
                }
                Some(Err(error)) => return Some(Err(error.into())),
                None => match self.open_next() {
                    Ok(true) => {}
                    Ok(false) => return None,
                    Err(error) => return Some(Err(error)),
                },
            }
        }
    }
}

/// How much has been read, which runs ahead of how much has been labelled.
#[derive(Default)]
pub struct Intake {
    /// As they are in the files, before they are unzipped.
    bytes: AtomicU64,
    records: AtomicU64,
}

impl Intake {
    /// Roughly the bytes that the first `records` took.
    pub fn bytes_of(&self, records: u64) -> u64 {
        let [bytes, read] = [&self.bytes, &self.records].map(|count| count.load(Ordering::Relaxed));
        (u128::from(bytes) * u128::from(records) / u128::from(read.max(1))) as u64
    }
}

struct Counted {
    reader: Box<dyn Read + Send>,
    intake: Arc<Intake>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        self.intake
            .bytes
            .fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}
