//! The command line of a run: its files, how they are read, and where the result goes.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use rolecall::internal::{JsonKeys, ReadOptions};

use super::args::{ModelArgs, OptionArgs};
use super::journal::Existing;
use crate::formats::{self, FromFormat};
use crate::outputs::is_standard;

#[derive(clap::Args)]
pub struct RunArgs {
    /// Files or folders, gzipped or not [default: standard input]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub options: OptionArgs,
    #[command(flatten)]
    pub model: ModelArgs,
}

impl RunArgs {
    /// Whether records carry the name of their file.
    pub fn names_files(&self) -> bool {
        self.files.len() > 1 || self.files.iter().any(|path| path.is_dir())
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// Label this text instead of files
    #[arg(long, conflicts_with = "files", allow_hyphen_values = true)]
    pub text: Option<String>,
    /// The input's format [default: guessed from its name and content]
    #[arg(long, value_name = "FORMAT")]
    from: Option<FromFormat>,
    /// The JSON key or the column that holds the text [default: text]
    #[arg(long, value_name = "NAME")]
    field: Option<String>,
    /// The JSON key or the column that holds the id [default: id]
    #[arg(long, value_name = "NAME")]
    id_field: Option<String>,
    /// A table's delimiter, one character or `tab` [default: guessed from its header]
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<char>,
    /// A table has no header, so its columns are called 1, 2 and so on
    #[arg(long)]
    no_header: bool,
    /// Quotes in a CSV or TSV file are plain text, so each line is a row
    #[arg(long)]
    no_quotes: bool,
    /// A workbook's sheet, by name or by number from 1 [default: the first with a text column]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The input's encoding [default: UTF-8, UTF-16 or Windows-1252, whichever it is]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Write to this file, gzipped if its name ends in .gz [default: standard output]
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    path: Option<PathBuf>,
    /// Continue the run that left the output unfinished
    #[arg(long, conflicts_with = "overwrite")]
    pub resume: bool,
    /// Replace the output even if it is unfinished
    #[arg(long)]
    overwrite: bool,
    /// Show only errors on standard error
    #[arg(short, long)]
    pub quiet: bool,
}

fn delimiter(text: &str) -> std::result::Result<char, &'static str> {
    match text {
        "tab" | "\\t" => Ok('\t'),
        _ => text
            .parse()
            .ok()
            .filter(|c| !"\"\n\r".contains(*c))
            .ok_or("expected one character, or `tab`"),
    }
}

impl InputArgs {
    pub fn read_options(&self) -> ReadOptions {
        ReadOptions {
            format: self.from.map(Into::into),
            encoding: self.encoding.clone(),
            keys: JsonKeys {
                text: self.field.clone(),
                id: self.id_field.clone(),
            },
            delimiter: self.delimiter,
            no_header: self.no_header,
            no_quotes: self.no_quotes,
            sheet: self.sheet.clone(),
            ..ReadOptions::default()
        }
    }
}

impl OutputArgs {
    pub fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| !is_standard(path))
    }

    pub fn is_terminal(&self) -> bool {
        self.file().is_none() && io::stdout().is_terminal()
    }

    pub fn colour(&self) -> bool {
        self.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
    }

    /// The format that `--to` or the file's name says; else `pretty` on a terminal, and `jsonl`
    /// elsewhere. `T` has both. Warns if the name says another.
    pub fn format<T: ValueEnum>(&self, to: Option<T>) -> T {
        let usual = if self.is_terminal() {
            "pretty"
        } else {
            "jsonl"
        };
        let format = to.or_else(|| formats::by_name(self.file()?));
        let format = format.unwrap_or_else(|| T::from_str(usual, false).expect("it has both"));
        if !self.quiet {
            formats::warn_of_name(self.file(), &formats::name_of(&format));
        }
        format
    }

    pub fn existing(&self) -> Existing {
        match (self.resume, self.overwrite) {
            (true, _) => Existing::Resume,
            (_, true) => Existing::Overwrite,
            _ => Existing::ReplaceIfFinished,
        }
    }
}
