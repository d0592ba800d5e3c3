//! `rolecall statements`

use std::io::{self, Write};
use std::path::PathBuf;

use rolecall::internal::{Carried, StatementWriter, Table, TableFormat, read_aliases};
use rolecall::{Record, StatementOptions};

use crate::error::{Error, Result};
use crate::formats::ToTable;
use crate::labeling::render::Renderer;
use crate::labeling::run::{Reads, Run};
use crate::labeling::run_args::RunArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    statements: StatementArgs,
    #[command(flatten)]
    run: RunArgs,
    /// The output's format [default: by the name given to -o, pretty on a terminal, else jsonl]
    #[arg(long, value_name = "FORMAT", help_heading = "Output")]
    to: Option<ToTable>,
}

#[derive(clap::Args)]
struct StatementArgs {
    /// Add the events that nouns name: "the army's attack on the town"
    #[arg(long)]
    nouns: bool,
    /// The JSON key or the column whose value is the key of "I" and "me"
    #[arg(long, value_name = "NAME")]
    speaker_field: Option<String>,
    /// A table of two columns that maps keys to your own
    #[arg(long, value_name = "FILE")]
    aliases: Option<PathBuf>,
}

impl StatementArgs {
    fn options(&self) -> Result<StatementOptions> {
        let mut options = StatementOptions::default();
        options.nouns = self.nouns;
        options.speaker_field = self.speaker_field.clone();
        if let Some(path) = &self.aliases {
            options.aliases = read_aliases(path)?;
        }
        Ok(options)
    }
}

pub fn run(args: Args) -> Result<()> {
    let format = args.run.output.format(args.to).table();
    let options = args.statements.options()?;
    let mut run = Run::open(&args.run, Reads::TextsOrRecords, &args.statements.aliases)?;
    let has_header = format.is_some_and(|format| format != TableFormat::Jsonl);
    let carried = if has_header || options.speaker_field.is_some() {
        run.carried()?
    } else {
        Carried::default()
    };
    if let Some(name) = &options.speaker_field {
        check_speaker_field(name, &carried)?;
    }
    run.write(match format {
        None => StatementWriter::pretty(options, args.run.output.colour()),
        Some(TableFormat::Jsonl) => StatementWriter::jsonl(options),
        Some(format) => StatementWriter::table(options, format, carried),
    })
}

/// A misspelt name would otherwise leave every *I* as it is, without a word.
fn check_speaker_field(name: &str, carried: &Carried) -> Result<()> {
    let names = || carried.columns.iter().map(|column| &column.name);
    if names().any(|it| it.eq_ignore_ascii_case(name)) {
        return Ok(());
    }
    let found = Vec::from_iter(names().take(40));
    Err(Error::Usage(format!(
        "no column is called {name:?}, as --speaker-field says; \
         besides the text and the id, the input has {found:?}"
    )))
}

impl Renderer for StatementWriter {
    fn write(&self, record: &Record, output: &mut dyn Write) -> io::Result<()> {
        self.write(record, output)
    }

    fn table(&self) -> Option<&Table> {
        self.as_table()
    }
}
