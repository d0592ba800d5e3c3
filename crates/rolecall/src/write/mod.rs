//! The output formats. Each record is written by itself, so threads can render records in any
//! order, and a resumed run can append to what is there.

pub(crate) mod allennlp;
pub(crate) mod html;
mod light_verbs;
mod pretty;
pub(crate) mod rows;
pub(crate) mod statements;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use rolecall_corpus::{Format, conllu};

use crate::Record;
use crate::record::corpus::{corpus_sentence, sentence_details, to_corpus};
use crate::table::{Carried, TableFormat};
use rows::ArgumentTable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputFormat {
    Jsonl,
    Csv,
    Tsv,
    Parquet,
    AllenNlp,
    Html,
    Pretty { colour: bool },
    Corpus(Format),
}

impl OutputFormat {
    /// The format, if this is a table with a row for each argument.
    pub fn table(self) -> Option<TableFormat> {
        match self {
            Self::Csv => Some(TableFormat::Csv),
            Self::Tsv => Some(TableFormat::Tsv),
            Self::Parquet => Some(TableFormat::Parquet),
            _ => None,
        }
    }

    fn usual_table(self) -> Option<ArgumentTable> {
        ArgumentTable::new(self.table()?, false, &[], Carried::default()).ok()
    }

    /// What comes before the first record.
    pub fn header(self) -> String {
        match self {
            Self::Html => html::header(),
            _ => self
                .usual_table()
                .map(|it| it.table.header())
                .unwrap_or_default(),
        }
    }

    /// What comes after the last record.
    pub fn footer(self) -> String {
        match self {
            Self::Html => html::FOOTER.into(),
            _ => String::new(),
        }
    }

    /// Writes a record as it is made. Fails at a sentence that the format cannot hold, before any
    /// of that sentence is written; where lines stand for records, an error line is.
    pub fn write(self, record: &Record, output: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Jsonl => {
                serde_json::to_writer(&mut *output, record)?;
                output.write_all(b"\n")
            }
            Self::Csv | Self::Tsv | Self::Parquet => self
                .usual_table()
                .map_or(Ok(()), |table| table.write(record, output)),
            Self::AllenNlp => allennlp::write(record, output),
            Self::Html => html::write_html(record, true, output),
            Self::Pretty { colour } => pretty::write(record, colour, output),
            Self::Corpus(format) => write_corpus(format, record, output),
        }
    }
}

fn write_corpus(format: Format, record: &Record, mut output: &mut dyn Write) -> io::Result<()> {
    // Its markers go around the whole record.
    if format == Format::Conll2012 {
        return format.write(&mut output, &to_corpus(record));
    }
    let document = record.id_text();
    for (number, sentence) in record.sentences().iter().enumerate() {
        let converted = corpus_sentence(sentence, &document, number);
        match format {
            Format::Conllu => {
                // Each role goes on the head word that the model chose.
                let details = sentence_details(sentence);
                let head = |frame: usize, span: usize| details[frame][span].head;
                conllu::write_with_heads(&mut output, &converted, head)?
            }
            Format::Ptb => format
                .write(&mut output, &[converted])
                .map_err(suggest_parsing)?,
            _ => format.write(&mut output, &[converted])?,
        }
    }
    Ok(())
}

fn suggest_parsing(error: io::Error) -> io::Error {
    match error.kind() {
        kind @ io::ErrorKind::InvalidInput => io::Error::new(
            kind,
            format!("{error}; `label --engine constituent` parses text"),
        ),
        _ => error,
    }
}
