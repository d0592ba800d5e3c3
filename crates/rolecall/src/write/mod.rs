//! The output formats. Each record is written by itself, so threads can render records in any
//! order, and a resumed run can append to what is there.

mod pretty;
pub(crate) mod rows;

use std::io;
use std::path::Path;

use rolecall_corpus::{Format, conllu};

use crate::Record;
use crate::record::corpus::{span_details, to_corpus};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputFormat {
    Jsonl,
    Csv,
    Pretty { colour: bool },
    Corpus(Format),
}

impl OutputFormat {
    /// The format that a name such as `roles.csv.gz` stands for.
    pub fn from_file_name(path: &Path) -> Option<Self> {
        match crate::read::extension(path).as_str() {
            "jsonl" | "ndjson" | "json" => Some(Self::Jsonl),
            "csv" => Some(Self::Csv),
            _ => Format::from_file_name(path).map(Self::Corpus),
        }
    }

    /// What comes before the first record.
    pub fn header(self) -> String {
        match self {
            Self::Csv => rows::COLUMNS.join(",") + "\n",
            _ => String::new(),
        }
    }

    /// What comes after the last record.
    pub fn footer(self) -> String {
        String::new()
    }

    /// Appends a record. If the format cannot hold it, fails and appends nothing.
    pub fn write(self, record: &Record, output: &mut Vec<u8>) -> io::Result<()> {
        let before = output.len();
        let result = match self {
            Self::Jsonl => serde_json::to_writer(&mut *output, record)
                .map(|()| output.push(b'\n'))
                .map_err(Into::into),
            Self::Csv => rows::write_csv(record, output),
            Self::Pretty { colour } => pretty::write(record, colour, output),
            Self::Corpus(Format::Conllu) => write_conllu(record, output),
            Self::Corpus(format) => format.write(output, &to_corpus(record)),
        };
        result.inspect_err(|_| output.truncate(before))
    }
}

/// Puts each role on the head word that the model chose.
fn write_conllu(record: &Record, output: &mut Vec<u8>) -> io::Result<()> {
    for (sentence, details) in to_corpus(record).iter().zip(span_details(record)) {
        conllu::write_with_heads(output, sentence, |frame, span| details[frame][span].head)?;
    }
    Ok(())
}
