//! From records to the bytes of an answer. Every format is written as it is made.

use std::io::{self, BufReader, Write};

use rolecall::internal::{
    ArgumentTable, Carried, OutputFormat, StatementWriter, TableFormat, allennlp, write_html,
};
use rolecall::{Predicates, Record};
use rolecall_corpus::Format;
use serde::Serialize;

use super::failure::Failure;
use super::outbox::{CHUNK_BYTES, Outbox};
use super::page;
use super::query::{Output, Query};
use crate::formats::ToTable;
use crate::labeling::render::Renderer;

const JSON: &str = "application/json";
const JSON_LINES: &str = "application/x-ndjson";
const HTML: &str = "text/html; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";

pub struct Answer {
    pub content_type: String,
    pub outbox: Outbox,
}

pub struct Results {
    pub records: Vec<Record>,
    pub is_array: bool,
    pub query: Query,
}

impl Results {
    pub fn render(mut self, mut outbox: Outbox) -> Result<Answer, Failure> {
        match self.write(self.query.output, &mut outbox) {
            Ok(content_type) => Ok(Answer {
                content_type,
                outbox,
            }),
            Err(failure) => Err(outbox.refusal().unwrap_or(failure)),
        }
    }

    /// Returns the content type.
    pub fn write(&mut self, output: Output, outbox: &mut Outbox) -> Result<String, Failure> {
        let content_type = match output {
            Output::Page => return page::write_files(self, outbox),
            Output::Records => self.write_json(self.records.iter(), outbox)?,
            Output::Predictions => self.write_predictions(outbox)?,
            Output::HtmlFragment => {
                for record in &self.records {
                    write_html(record, self.is_array, outbox)?;
                }
                HTML
            }
            Output::File(format) => self.write_label_file(format, outbox)?,
            Output::Statements => {
                let writer = StatementWriter::jsonl(self.query.statements.clone());
                outbox.write_all(b"[")?;
                self.write_each(&writer, &mut Commas(outbox, false))?;
                outbox.write_all(b"]\n")?;
                JSON
            }
            Output::StatementFile(to) => self.write_statement_file(to, outbox)?,
        };
        Ok(content_type.into())
    }

    fn write_json(
        &self,
        mut values: impl Iterator<Item: Serialize>,
        outbox: &mut Outbox,
    ) -> io::Result<&'static str> {
        let mut json = serde_json::Serializer::new(&mut *outbox);
        match self.is_array {
            true => serde::Serializer::collect_seq(&mut json, values)?,
            false => values.next().serialize(&mut json)?,
        }
        outbox.write_all(b"\n").map(|()| JSON)
    }

    fn write_predictions(&self, outbox: &mut Outbox) -> Result<&'static str, Failure> {
        let predictions = self
            .records
            .iter()
            .map(|it| allennlp(it, Predicates::Verbs));
        let mut predictions = predictions.peekable();
        match predictions.peek().and_then(|first| first.problem()) {
            Some(problem) if !self.is_array => Err(match problem.code() {
                "record_too_large" => Failure::too_large(problem.message()),
                "model_failed" => Failure::internal(problem),
                code => Failure::invalid(code, problem.message()),
            }),
            _ => Ok(self.write_json(predictions, outbox)?),
        }
    }

    fn write_label_file(
        &self,
        format: OutputFormat,
        outbox: &mut Outbox,
    ) -> Result<&'static str, Failure> {
        if let Some(table) = format.table() {
            let (query, carried) = (&self.query, Carried::of(&self.records));
            let table = ArgumentTable::new(table, query.described, &query.keep, carried)?;
            return self.write_file(&table, TEXT, outbox);
        }
        if let OutputFormat::Corpus(format) = format {
            (self.records.iter()).try_for_each(|record| check_corpus(record, format, outbox))?;
        }
        let content_type = match format {
            OutputFormat::Jsonl | OutputFormat::AllenNlp => JSON_LINES,
            OutputFormat::Html => HTML,
            _ => TEXT,
        };
        self.write_file(&format, content_type, outbox)
    }

    fn write_statement_file(
        &self,
        to: ToTable,
        outbox: &mut Outbox,
    ) -> Result<&'static str, Failure> {
        let options = self.query.statements.clone();
        let (writer, content_type) = match to.table() {
            None => (StatementWriter::pretty(options, false), TEXT),
            Some(TableFormat::Jsonl) => (StatementWriter::jsonl(options), JSON_LINES),
            Some(table) => {
                let carried = Carried::of(&self.records);
                (StatementWriter::table(options, table, carried), TEXT)
            }
        };
        self.write_file(&writer, content_type, outbox)
    }

    /// A table has a content type of its own, in place of `otherwise`.
    fn write_file(
        &self,
        renderer: &impl Renderer,
        otherwise: &'static str,
        outbox: &mut Outbox,
    ) -> Result<&'static str, Failure> {
        outbox.write_all(renderer.header().as_bytes())?;
        self.write_each(renderer, outbox)?;
        outbox.write_all(renderer.footer().as_bytes())?;
        Ok(match renderer.table().map(|table| (table, table.format)) {
            Some((table, TableFormat::Parquet)) => {
                let rows = BufReader::with_capacity(CHUNK_BYTES, outbox.take_written());
                table.pack(rows, outbox)?;
                "application/vnd.apache.parquet"
            }
            Some((_, TableFormat::Csv)) => "text/csv; charset=utf-8",
            Some((_, TableFormat::Tsv)) => "text/tab-separated-values; charset=utf-8",
            _ => otherwise,
        })
    }

    fn write_each(&self, renderer: &impl Renderer, output: &mut dyn Write) -> Result<(), Failure> {
        self.records.iter().try_for_each(|record| {
            let written = renderer.write(record, output);
            written.map_err(|error| refused(record, "unwritable", &error))
        })
    }
}

fn refused(record: &Record, code: &'static str, cause: &dyn std::fmt::Display) -> Failure {
    Failure::invalid(code, format!("record {}: {cause}", record.id_json()))
}

/// A corpus format has no place for an error, so there one fails the request. CoNLL-2012 holds a
/// copy of the id for each sentence before it writes any, so those are counted first.
fn check_corpus(record: &Record, format: Format, outbox: &Outbox) -> Result<(), Failure> {
    match record.document() {
        Err(problem) => Err(refused(record, problem.code(), problem)),
        Ok(document) if format == Format::Conll2012 => {
            outbox.expect(record.id_json().len() * document.sentences().len())
        }
        Ok(_) => Ok(()),
    }
}

/// Makes JSON lines the items of an array. It notes whether a line has ended.
struct Commas<'a>(&'a mut Outbox, bool);

impl Write for Commas<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if std::mem::replace(&mut self.1, line.ends_with(b"\n")) {
                self.0.write_all(b",")?;
            }
            self.0.write_all(line.strip_suffix(b"\n").unwrap_or(line))?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
