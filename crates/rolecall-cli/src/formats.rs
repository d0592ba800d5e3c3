//! The values of `--from` and `--to`, and what an output's name says of its format.

use std::io::BufRead;
use std::path::Path;

use clap::ValueEnum;
use rolecall::internal::{InputFormat, OutputFormat, TableFormat, extension};
use rolecall_corpus::Format;

use crate::progress::note;

/// Extensions that stand for a format, though nothing is written in it.
#[rustfmt::skip]
const FOREIGN: [&str; 29] = [
    "xlsx", "xls", "xlsm", "ods", "docx", "doc", "pdf", "xml", "yaml", "feather", "arrow", "orc", "avro",
    "sqlite", "db", "pkl", "rds", "dta", "sav", "zip", "zst", "bz2", "xz", "png", "svg", "jpg", "gexf",
    "gml", "dot",
];

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum FromFormat {
    /// Prose; each paragraph is a record
    Text,
    /// Each line is a record
    Lines,
    /// Each line is one sentence, split on spaces
    Tokens,
    /// JSON Lines or a JSON array
    #[value(alias = "json")]
    Jsonl,
    /// CSV or TSV with a text column
    #[value(alias = "tsv")]
    Csv,
    Parquet,
    /// An Excel workbook
    Xlsx,
    Conll,
    Conll2012,
    Conll2005,
    Props,
    Conllu,
    Ptb,
}

impl From<FromFormat> for InputFormat {
    fn from(format: FromFormat) -> Self {
        match format {
            FromFormat::Text => Self::Text,
            FromFormat::Lines => Self::Lines,
            FromFormat::Tokens => Self::Tokens,
            FromFormat::Jsonl => Self::Jsonl,
            FromFormat::Csv => Self::Csv,
            FromFormat::Parquet => Self::Parquet,
            FromFormat::Xlsx => Self::Xlsx,
            FromFormat::Conll => Self::Corpus(Format::Conll),
            FromFormat::Conll2012 => Self::Corpus(Format::Conll2012),
            FromFormat::Conll2005 => Self::Corpus(Format::Conll2005),
            FromFormat::Props => Self::Corpus(Format::Props),
            FromFormat::Conllu => Self::Corpus(Format::Conllu),
            FromFormat::Ptb => Self::Corpus(Format::Ptb),
        }
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum ToFormat {
    /// For people
    Pretty,
    /// One JSON record a line
    #[value(alias = "json")]
    Jsonl,
    /// A row for each argument
    Csv,
    /// The same, with tabs
    Tsv,
    /// The same, with types
    Parquet,
    /// A page for a browser
    Html,
    /// One JSON object a line, as AllenNLP's predictor returned
    Allennlp,
    Conll,
    Conll2012,
    Conll2005,
    Props,
    Conllu,
    Ptb,
}

impl ToFormat {
    pub fn resolve(self, colour: bool) -> OutputFormat {
        match self {
            Self::Pretty => OutputFormat::Pretty { colour },
            Self::Jsonl => OutputFormat::Jsonl,
            Self::Csv => OutputFormat::Csv,
            Self::Tsv => OutputFormat::Tsv,
            Self::Parquet => OutputFormat::Parquet,
            Self::Html => OutputFormat::Html,
            Self::Allennlp => OutputFormat::AllenNlp,
            Self::Conll => OutputFormat::Corpus(Format::Conll),
            Self::Conll2012 => OutputFormat::Corpus(Format::Conll2012),
            Self::Conll2005 => OutputFormat::Corpus(Format::Conll2005),
            Self::Props => OutputFormat::Corpus(Format::Props),
            Self::Conllu => OutputFormat::Corpus(Format::Conllu),
            Self::Ptb => OutputFormat::Corpus(Format::Ptb),
        }
    }
}

/// The formats of a table, and `pretty`.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum ToTable {
    /// For people
    Pretty,
    Csv,
    Tsv,
    /// One JSON object a line
    #[value(alias = "json")]
    Jsonl,
    Parquet,
}

impl ToTable {
    pub fn table(self) -> Option<TableFormat> {
        match self {
            Self::Pretty => None,
            Self::Csv => Some(TableFormat::Csv),
            Self::Tsv => Some(TableFormat::Tsv),
            Self::Jsonl => Some(TableFormat::Jsonl),
            Self::Parquet => Some(TableFormat::Parquet),
        }
    }
}

/// As `--to` spells it.
pub fn name_of(format: &impl ValueEnum) -> String {
    format
        .to_possible_value()
        .map(|value| value.get_name().into())
        .unwrap_or_default()
}

/// The format that a name such as `roles.csv.gz` stands for.
fn named(path: &Path) -> Option<String> {
    let extension = extension(path);
    Some(match extension.as_str() {
        "jsonl" | "ndjson" | "json" => "jsonl".into(),
        "tsv" | "tab" => "tsv".into(),
        "parquet" | "pq" => "parquet".into(),
        "html" | "htm" => "html".into(),
        "csv" | "graphml" => extension,
        other if FOREIGN.contains(&other) => extension,
        _ => format!("{:?}", Format::from_file_name(path)?).to_lowercase(),
    })
}

/// The value of `--to` that a file's name stands for.
pub fn by_name<T: ValueEnum>(path: &Path) -> Option<T> {
    T::from_str(&named(path)?, false).ok()
}

/// Warns if a file's name says another format than the one that is `written`.
pub fn warn_of_name(path: Option<&Path>, written: &str) {
    let Some((path, named)) = path.and_then(|path| Some((path, named(path)?))) else {
        return;
    };
    let fits = match named.as_str() {
        "jsonl" => matches!(written, "jsonl" | "json" | "allennlp"),
        "conll" => written.starts_with("conll"),
        "xml" => written == "graphml",
        named => named == written,
    };
    if !fits {
        let (path, extension) = (path.display(), extension(path));
        note(format_args!(
            "warning: {path} is written as {written}, though its name ends in .{extension}; \
             see --help for the formats"
        ));
    }
}

/// Warns if a finished file that is named as one JSON value holds several.
pub fn warn_of_json_lines(path: Option<&Path>) {
    let path = path.filter(|path| extension(path) == "json" && path.is_file());
    let has_second = |path: &&Path| {
        rolecall_corpus::open(path).is_ok_and(|mut file| {
            file.skip_until(b'\n').is_ok() && file.fill_buf().is_ok_and(|it| it.starts_with(b"{"))
        })
    };
    if let Some(path) = path.filter(has_second) {
        note(format_args!(
            "warning: {} holds JSON Lines, an object on each line, and not one JSON value; \
             name it .jsonl, or read it in pandas with lines=True",
            path.display()
        ));
    }
}
