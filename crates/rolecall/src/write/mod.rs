//! The output formats. Each record is written by itself, so threads can render records in any
//! order, and a resumed run can append to what is there.

pub(crate) mod allennlp;
pub(crate) mod html;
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
    /// With two more columns, for descriptions.
    DescribedCsv,
    AllenNlp,
    Html,
    Pretty {
        colour: bool,
    },
    Corpus(Format),
}

impl OutputFormat {
    /// The format that a name such as `roles.csv.gz` stands for.
    pub fn from_file_name(path: &Path) -> Option<Self> {
        match crate::file::extension(path).as_str() {
            "jsonl" | "ndjson" | "json" => Some(Self::Jsonl),
            "csv" => Some(Self::Csv),
            "html" | "htm" => Some(Self::Html),
            _ => Format::from_file_name(path).map(Self::Corpus),
        }
    }

    /// The format to use when records have descriptions, if `described`.
    pub fn described(self, described: bool) -> Self {
        match self {
            Self::Csv if described => Self::DescribedCsv,
            other => other,
        }
    }

    /// What comes before the first record.
    pub fn header(self) -> String {
        match self {
            Self::Csv => rows::COLUMNS.join(",") + "\n",
            Self::DescribedCsv => {
                let more = rows::DESCRIPTION_COLUMNS.join(",");
                format!("{},{more}\n", rows::COLUMNS.join(","))
            }
            Self::Html => html::header(),
            _ => String::new(),
        }
    }

    /// What comes after the last record.
    pub fn footer(self) -> String {
        match self {
            Self::Html => html::FOOTER.into(),
            _ => String::new(),
        }
    }

    /// Appends a record. If the format cannot hold it, fails and appends nothing, or just an
    /// error line where lines stand for records.
    pub fn write(self, record: &Record, output: &mut Vec<u8>) -> io::Result<()> {
        let before = output.len();
        let result = match self {
            Self::Jsonl => serde_json::to_writer(&mut *output, record)
                .map(|()| output.push(b'\n'))
                .map_err(Into::into),
            Self::Csv => rows::write_csv(record, false, output),
            Self::DescribedCsv => rows::write_csv(record, true, output),
            Self::AllenNlp => return allennlp::write(record, output),
            Self::Html => io::Write::write_all(output, html::html_record(record, true).as_bytes()),
            Self::Pretty { colour } => pretty::write(record, colour, output),
            Self::Corpus(Format::Conllu) => write_conllu(record, output),
            Self::Corpus(Format::Ptb) => {
                Format::Ptb
                    .write(output, &to_corpus(record))
                    .map_err(|error| {
                        io::Error::new(
                            error.kind(),
                            format!("{error}; `label --engine constituent` parses text"),
                        )
                    })
            }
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
