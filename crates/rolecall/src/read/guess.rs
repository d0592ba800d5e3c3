//! Picks an input's format from its name and its start.

use std::path::Path;

use rolecall_corpus::Format;

use super::table::header::has_any;
use super::{InputFormat, ReadOptions};

pub(super) const DELIMITERS: [char; 4] = ['|', ';', ',', '\t'];

/// Parquet or xlsx. A zip archive is a workbook if its name says so, or an entry is in `xl/`.
pub(super) fn binary_format(path: &Path, head: &[u8]) -> Option<InputFormat> {
    let is_workbook = || {
        matches!(crate::file::extension(path).as_str(), "xlsx" | "xlsm")
            || head.windows(7).any(|name| name == b"xl/work")
    };
    match head {
        [b'P', b'A', b'R', b'1', ..0x20, ..] => Some(InputFormat::Parquet),
        [b'P', b'K', 3, 4, ..] if is_workbook() => Some(InputFormat::Xlsx),
        _ => None,
    }
}

pub(super) fn format(path: &Path, head: &str, options: &ReadOptions) -> InputFormat {
    let about_columns =
        options.keys.text.is_some() || options.delimiter.is_some() || options.no_header;
    match crate::file::extension(path).as_str() {
        "jsonl" | "ndjson" | "json" => InputFormat::Jsonl,
        "cupt" | "conllup" => InputFormat::Corpus(Format::Conllu),
        _ if is_json(head) => InputFormat::Jsonl,
        "csv" | "tsv" | "tab" => InputFormat::Csv,
        _ => match Format::guess(path, head) {
            Some(format) => InputFormat::Corpus(format),
            None if about_columns || has_header(head, options) => InputFormat::Csv,
            None => InputFormat::Text,
        },
    }
}

/// Whether the text opens as an object with a key does, or an array of objects or strings.
pub(super) fn is_json(head: &str) -> bool {
    let head = head.trim_start();
    let in_array = head.strip_prefix('[').map(str::trim_start);
    let value = in_array.unwrap_or(head);
    let after_string = |text: &str, marks: &[char]| {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        strings.next().is_some_and(|string| string.is_ok())
            && text[strings.byte_offset()..]
                .trim_start()
                .starts_with(marks)
    };
    match value.strip_prefix('{').map(str::trim_start) {
        Some(inside) => {
            inside.is_empty() || inside.starts_with('}') || after_string(inside, &[':'])
        }
        None => in_array.is_some() && (value.trim_end() == "]" || after_string(value, &[',', ']'])),
    }
}

/// Whether the first line names a text column among others. Prose has spaces after its commas.
fn has_header(head: &str, options: &ReadOptions) -> bool {
    let line = head.trim_start().lines().next().unwrap_or_default();
    DELIMITERS.iter().any(|&delimiter| {
        let names: Vec<String> = line
            .split(delimiter)
            .map(|name| name.trim_matches('"').into())
            .collect();
        names.len() > 1
            && !names.iter().any(|name| name.starts_with(' '))
            && has_any(&names, &options.text_names())
    })
}

/// Whether nearly every line that another follows ends as a sentence does.
pub(super) fn is_sentence_per_line(head: &str) -> bool {
    let lines: Vec<&str> = head.lines().map(str::trim).collect();
    let inner = lines
        .windows(2)
        .filter(|pair| !pair[0].is_empty() && !pair[1].is_empty());
    let ends = |pair: &&[&str]| {
        pair[0]
            .trim_end_matches(['"', '”', ')', ' '])
            .ends_with(['.', '!', '?'])
    };
    let (finished, all) = (inner.clone().filter(ends).count(), inner.count());
    all > 0 && finished * 5 >= all * 3
}
