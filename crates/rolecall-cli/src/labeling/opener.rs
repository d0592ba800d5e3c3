//! Opens one source, and counts how much of it has been read.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rolecall::Input;
use rolecall::internal::{self, InputFormat, Opened, ReadOptions};

use super::files::Source;
use crate::error::{Error, Result};

pub struct Opener {
    pub options: ReadOptions,
    /// Whether records carry their file's name.
    pub named: bool,
}

impl Opener {
    pub fn open(&self, source: &Source, intake: &Arc<Intake>) -> Result<Opened> {
        let mut opened = match self.read(source, intake) {
            // One stray file in a folder must not end a long run.
            Err(Error::Failed(message)) if self.named => {
                let mut opened = only(Input::unreadable("unreadable_file", message));
                opened.carried = Some(Default::default());
                opened
            }
            other => other?,
        };
        if self.named {
            let name: Arc<str> = source.name().to_string_lossy().into();
            let named = move |input: Input| input.with_source(name.clone());
            opened.inputs = Box::new(opened.inputs.map(move |input| input.map(&named)));
        }
        if let (Some(count @ 1..), Some(size)) = (opened.count, source.size()) {
            let intake = intake.clone();
            opened.inputs = Box::new(
                opened
                    .inputs
                    .inspect(move |_| intake.count_bytes(size / count)),
            );
        }
        Ok(opened)
    }

    fn read(&self, source: &Source, intake: &Arc<Intake>) -> Result<Opened> {
        let (name, options) = (source.name(), &self.options);
        let reader: Box<dyn Read + Send> = match source {
            Source::Text(text) if matches!(options.format, None | Some(InputFormat::Text)) => {
                return self.checked(only(Input::text(text)), source);
            }
            Source::Layers(path) => {
                return Ok(Opened::of(internal::read_corpus_folder(path, options)?));
            }
            Source::Text(text) => Box::new(Cursor::new(text.clone())),
            Source::Stdin => Box::new(io::stdin()),
            Source::File(..) | Source::Stream(_) => {
                Box::new(File::open(name).map_err(Error::io(name))?)
            }
        };
        let intake = intake.clone();
        let (reader, live) = (Counted { reader, intake }, source.size().is_none());
        self.checked(internal::read_inputs(reader, name, live, options)?, source)
    }

    /// Refuses options that a lone file cannot obey.
    fn checked(&self, opened: Opened, source: &Source) -> Result<Opened> {
        let (format, name) = (opened.format, source.name().display());
        let has_predicates = matches!(format, InputFormat::Corpus(_) | InputFormat::Jsonl);
        Err(Error::Usage(match self.named {
            false if self.options.gold_predicates && !has_predicates => {
                format!("--gold-predicates needs a corpus file, but {name} marks no predicates")
            }
            false if self.options.sheet.is_some() && format != InputFormat::Xlsx => {
                format!("--sheet needs an xlsx workbook, which {name} is not")
            }
            _ => return Ok(opened),
        }))
    }
}

fn only(input: Input) -> Opened {
    Opened::of(Box::new(std::iter::once(Ok(input))))
}

/// How much has been read, which runs ahead of how much has been labelled.
#[derive(Default)]
pub struct Intake {
    /// As they are in the files, before they are unzipped.
    bytes: AtomicU64,
    records: AtomicU64,
}

impl Intake {
    fn count_bytes(&self, bytes: u64) {
        self.bytes.fetch_add(bytes, Ordering::Relaxed);
    }

    pub fn count_record(&self) {
        self.records.fetch_add(1, Ordering::Relaxed);
    }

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
        self.intake.count_bytes(length as u64);
        Ok(length)
    }
}
