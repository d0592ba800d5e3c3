//! Turns a batch of records into bytes, on the thread that labelled them.

use std::ops::Range;

use rolecall::Record;
use rolecall::internal::OutputFormat;

pub struct Rendered {
    pub bytes: Vec<u8>,
    pub entries: Vec<Entry>,
}

/// What the main thread needs to know of one record.
#[derive(Default)]
pub struct Entry {
    pub bytes: Range<usize>,
    pub words: usize,
    /// Complete messages, with the record's place.
    pub warnings: Vec<String>,
    pub error: Option<String>,
}

/// `file` names the input for records that do not carry their own source.
pub fn render(records: Vec<Record>, format: OutputFormat, file: &str) -> Rendered {
    let mut bytes = Vec::new();
    let entry = |record: Record| {
        let start = bytes.len();
        let unwritten = format.write(&record, &mut bytes).err();
        let mut entry = Entry::of(&record, file);
        entry.bytes = start..bytes.len();
        entry.error = entry
            .error
            .or(unwritten.map(|cause| located(&record, file, &cause)));
        entry
    };
    let entries = records.into_iter().map(entry).collect();
    Rendered { bytes, entries }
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
