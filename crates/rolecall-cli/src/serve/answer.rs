//! From records to a response's body, within a limit on its size.

use std::io;

use rolecall::internal::{OutputFormat, allennlp, html_record};
use rolecall::{Predicates, Record, Sentence};
use serde::Serialize;

use super::failure::Failure;
use super::query::Output;

pub struct Answer {
    pub content_type: &'static str,
    pub bytes: Vec<u8>,
}

pub fn render(
    records: &[Record],
    is_array: bool,
    output: Output,
    limit: usize,
) -> Result<Answer, Failure> {
    let too_large = || {
        Failure::too_large(format!(
            "the answer would be over the limit of {limit} bytes; send less at a time"
        ))
    };
    let bytes = match output {
        Output::Records => json(records, is_array, limit).map_err(|_| too_large())?,
        Output::Predictions => {
            let predict = |record| allennlp(record, Predicates::Verbs);
            let predictions = Vec::from_iter(records.iter().map(predict));
            if !is_array && let Some(problem) = predictions[0].problem() {
                return Err(match problem.code() {
                    "record_too_large" => Failure::too_large(problem.message()),
                    "model_failed" => Failure::internal(problem),
                    code => Failure::invalid(code, problem.message()),
                });
            }
            json(&predictions, is_array, limit).map_err(|_| too_large())?
        }
        Output::HtmlFragment => {
            let markup = records.iter().map(|record| html_record(record, is_array));
            markup.collect::<String>().into_bytes()
        }
        Output::File(format) => {
            let mut bytes = format.header().into_bytes();
            for record in records {
                if bytes.len().saturating_add(repeated_bytes(record, format)) > limit {
                    return Err(too_large());
                }
                write(record, format, &mut bytes)?;
            }
            bytes.extend(format.footer().bytes());
            bytes
        }
    };
    if bytes.len() > limit {
        return Err(too_large());
    }
    Ok(Answer {
        content_type: content_type(output),
        bytes,
    })
}

fn content_type(output: Output) -> &'static str {
    use OutputFormat::{AllenNlp, Csv, DescribedCsv, Html, Jsonl};
    match output {
        Output::Records | Output::Predictions => "application/json",
        Output::File(Jsonl | AllenNlp) => "application/x-ndjson",
        Output::File(Csv | DescribedCsv) => "text/csv; charset=utf-8",
        Output::File(Html) | Output::HtmlFragment => "text/html; charset=utf-8",
        Output::File(_) => "text/plain; charset=utf-8",
    }
}

/// A corpus format has no place for an error, so there one fails the request.
fn write(record: &Record, format: OutputFormat, bytes: &mut Vec<u8>) -> Result<(), Failure> {
    let refused = |code, cause: &dyn std::fmt::Display| {
        Failure::invalid(code, format!("record {}: {cause}", record.id_json()))
    };
    if let (OutputFormat::Corpus(_), Err(problem)) = (format, record.document()) {
        return Err(refused(problem.code(), problem));
    }
    let written = format.write(record, bytes);
    written.map_err(|error| refused("unwritable", &error))
}

/// Roughly what a table spends on repeating the id in each row and on a column for each frame.
/// Both grow with the square of a record's size, so they are checked before it is written.
fn repeated_bytes(record: &Record, format: OutputFormat) -> usize {
    let id = record.id_json().len();
    let of_sentence = |sentence: &Sentence| match format {
        OutputFormat::Corpus(_) => sentence.tokens().len() * (id + 8 * sentence.frames().len()),
        OutputFormat::Csv | OutputFormat::DescribedCsv => {
            let rows = sentence.frames().iter().map(|f| f.arguments().len().max(1));
            id * rows.sum::<usize>()
        }
        _ => 0,
    };
    let sentences = record.document().map_or(&[][..], |d| d.sentences());
    sentences.iter().map(of_sentence).sum()
}

/// Fails only at the limit.
fn json(values: &[impl Serialize], is_array: bool, limit: usize) -> serde_json::Result<Vec<u8>> {
    let mut output = Limited(Vec::new(), limit);
    match values {
        [value] if !is_array => serde_json::to_writer(&mut output, value)?,
        _ => serde_json::to_writer(&mut output, values)?,
    }
    output.0.push(b'\n');
    Ok(output.0)
}

struct Limited(Vec<u8>, usize);

impl io::Write for Limited {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > self.1 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
