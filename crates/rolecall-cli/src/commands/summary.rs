//! `rolecall summary`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use rolecall::Status;
use rolecall::internal::{Counter, ReadOptions, SummaryFormat, SummaryOptions};

use crate::error::{Error, Result};
use crate::formats::{by_name, name_of, warn_of_json_lines, warn_of_name};
use crate::outputs::{check_outputs, is_standard, save};
use crate::progress::note;

#[derive(clap::Args)]
pub struct Args {
    /// Tables that `rolecall statements` wrote, in any format [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write to this file; FILE.html is a report [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The output's format [default: by the name given to -o, pretty on a terminal, else jsonl]
    #[arg(long, value_name = "FORMAT")]
    to: Option<To>,
    /// Compare the groups in this column, or the years of its dates
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    /// Keep the statements that have this key as their agent, patient or recipient
    #[arg(long, value_name = "KEY")]
    about: Option<String>,
    /// Keep only those that are asserted, reported, conditional, intended, question or command
    #[arg(long, value_name = "STATUS,…", value_delimiter = ',')]
    status: Vec<Status>,
    /// Leave out statements below this confidence, from 0 to 1
    #[arg(long, value_name = "P", default_value_t = SummaryOptions::default().min_confidence)]
    min_confidence: f64,
    /// The length of a report's lists
    #[arg(long, value_name = "N", default_value_t = SummaryOptions::default().top)]
    top: usize,
    /// The input's encoding, if it is guessed wrongly
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Show only errors on standard error
    #[arg(short, long)]
    quiet: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum To {
    /// A report for a terminal
    Pretty,
    /// A report in one file, for a browser or a printer
    Html,
    /// Edges from agent to patient, with their counts
    Csv,
    Tsv,
    #[value(alias = "json")]
    Jsonl,
    /// The same as a graph, for networkx or Gephi
    Graphml,
}

impl From<To> for SummaryFormat {
    fn from(to: To) -> Self {
        match to {
            To::Pretty => Self::Pretty,
            To::Html => Self::Html,
            To::Csv => Self::Csv,
            To::Tsv => Self::Tsv,
            To::Jsonl => Self::Jsonl,
            To::Graphml => Self::Graphml,
        }
    }
}

pub fn run(mut args: Args) -> Result<()> {
    if args.files.is_empty() {
        if io::stdin().is_terminal() {
            return Err(Error::Usage(
                "name a table of statements, or pipe one in".into(),
            ));
        }
        args.files.push("-".into());
    }
    let output = args.output.as_deref().filter(|path| !is_standard(path));
    let usual = if output.is_none() && io::stdout().is_terminal() {
        To::Pretty
    } else {
        To::Jsonl
    };
    let to = args.to.or_else(|| by_name(output?)).unwrap_or(usual);
    check_outputs(&args.files, output)?;
    let mut counter = Counter::new(SummaryOptions {
        by: args.by,
        about: args.about,
        status: args.status,
        min_confidence: args.min_confidence,
        top: args.top,
    })?;
    let read_options = ReadOptions {
        encoding: args.encoding,
        ..ReadOptions::default()
    };
    for path in &args.files {
        counter.read(path, &read_options)?;
    }
    let summary = counter.finish();
    save(output, summary.render(to.into()).as_bytes())?;
    if !args.quiet {
        warn_of_name(output, &name_of(&to));
        warn_of_json_lines(output);
        // That report starts with these words.
        if to != To::Pretty || output.is_some() {
            note(summary.scope());
        }
    }
    Ok(())
}
