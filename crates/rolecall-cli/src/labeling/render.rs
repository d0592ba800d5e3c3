//! Turns records into bytes, as far as possible on the threads that labelled them.

use std::fmt::Debug;
use std::io::{self, Write};

use rolecall::Record;
use rolecall::internal::{Survey, Table, TableFormat};

use super::output::Output;
use super::status::Holds;
use crate::error::Result;

/// A record that takes more is not held in memory, but written as it is made.
const MAX_BUFFERED_BYTES: usize = 1 << 20;

/// What a command writes. Its `Debug` text must show all that decides the bytes, for `--resume`.
pub trait Renderer: Debug + Send + Sync + 'static {
    /// It may be called twice for a record, and must stop at the first write that fails.
    fn write(&self, record: &Record, output: &mut dyn Write) -> io::Result<()>;

    fn table(&self) -> Option<&Table> {
        None
    }

    fn header(&self) -> String {
        self.table().map(Table::header).unwrap_or_default()
    }

    fn footer(&self) -> String {
        String::new()
    }

    fn has_trees(&self) -> bool {
        false
    }

    fn holds(&self) -> Holds {
        Holds::Errors
    }
}

/// What the main thread needs to know of one record.
#[derive(Default)]
pub struct Entry {
    bytes: Vec<u8>,
    /// In place of the bytes, if they are too many.
    record: Option<Box<Record>>,
    pub words: usize,
    /// Complete messages, with the record's place.
    pub warnings: Vec<String>,
    pub error: Option<String>,
}

pub struct Rendering<R> {
    pub renderer: R,
    /// Names the input for records that do not carry their own source.
    pub file: String,
    pub partial_survey: Option<Survey>,
}

impl<R: Renderer> Rendering<R> {
    pub fn render(&self, records: Vec<Record>) -> Vec<Entry> {
        let entry = |record: Record| {
            let mut entry = Entry::of(&record, &self.file);
            entry.warnings.extend(self.misfit(&record));
            let mut buffer = Bounded::default();
            let written = self.renderer.write(&record, &mut buffer);
            if buffer.overflowed {
                entry.record = Some(record.into());
            } else {
                entry.bytes = buffer.bytes;
                self.note_refusal(&mut entry, &record, written);
            }
            entry
        };
        records.into_iter().map(entry).collect()
    }

    pub fn deliver(&self, entry: &mut Entry, output: &mut Output) -> Result<()> {
        match entry.record.take() {
            None => output.append(|sink| sink.write_all(&entry.bytes)).map(drop),
            Some(record) => {
                let written = output.append(|sink| self.renderer.write(&record, sink))?;
                self.note_refusal(entry, &record, written);
                Ok(())
            }
        }
    }

    fn note_refusal(&self, entry: &mut Entry, record: &Record, written: io::Result<()>) {
        if let (None, Err(cause)) = (&entry.error, written) {
            entry.error = Some(located(record, &self.file, &cause));
        }
    }

    fn misfit(&self, record: &Record) -> Option<String> {
        let typed = self.renderer.table()?.format == TableFormat::Parquet;
        let survey = self.partial_survey.as_ref()?;
        let key = survey.misfit(record.id_json(), record.meta_json(), typed)?;
        let cause = format!(
            "{key:?} does not fit the columns of the first records, and is left out; \
             read from a file rather than a pipe, or write jsonl"
        );
        Some(located(record, &self.file, &cause))
    }
}

#[derive(Default)]
struct Bounded {
    bytes: Vec<u8>,
    overflowed: bool,
}

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.overflowed |= self.bytes.len() + bytes.len() > MAX_BUFFERED_BYTES;
        if self.overflowed {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Entry {
    pub fn of(record: &Record, file: &str) -> Self {
        match record.document() {
            Ok(document) => Self {
                words: document
                    .sentences()
                    .iter()
                    .map(|sentence| sentence.tokens().len())
                    .sum(),
                warnings: document
                    .warnings()
                    .iter()
                    .map(|warning| located(record, file, warning))
                    .collect(),
                ..Self::default()
            },
            Err(problem) => Self {
                error: Some(located(record, file, problem)),
                ..Self::default()
            },
        }
    }
}

fn located(record: &Record, file: &str, cause: &impl ToString) -> String {
    let (source, line) = record.place();
    let (file, cause) = (source.unwrap_or(file), cause.to_string());
    match line {
        0 if cause.starts_with(file) => cause,
        0 => format!("{file}: {cause}"),
        _ => format!("{file}, line {line}: {cause}"),
    }
}
