//! `rolecall label`

use std::io::{self, Write};
use std::path::Path;

use rolecall::Record;
use rolecall::internal::{ArgumentTable, Carried, OutputFormat, Table, TableFormat};

use crate::error::{Error, Result};
use crate::formats::ToFormat;
use crate::labeling::render::Renderer;
use crate::labeling::run::{Reads, Run};
use crate::labeling::run_args::RunArgs;
use crate::labeling::status::Holds;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub run: RunArgs,
    /// The output's format [default: by the name given to -o, pretty on a terminal, else jsonl]
    #[arg(long, value_name = "FORMAT", help_heading = "Output")]
    to: Option<ToFormat>,
    /// Further columns of a table: lemma, particles, head, function, text, the input's own, or all
    #[arg(
        long,
        value_name = "NAME,…",
        value_delimiter = ',',
        help_heading = "Output"
    )]
    keep: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let output = &args.run.output;
    let format = output.format(args.to).resolve(output.colour());
    // A JSON record has all that can be kept.
    if !args.keep.is_empty() && format.table().is_none() && format != OutputFormat::Jsonl {
        return Err(Error::Usage("--keep needs --to csv, tsv or parquet".into()));
    }
    let mut run = Run::open(&args.run, Reads::Texts, None::<&Path>)?;
    // That shape has only verbs in any case, and a light verb gets its roles from its noun.
    if format == OutputFormat::AllenNlp && run.options.predicates == rolecall::Predicates::Verbs {
        run.options.predicates = rolecall::Predicates::All;
    }
    let Some(table) = format.table() else {
        return run.write(format);
    };
    let needs_columns = table == TableFormat::Parquet || !args.keep.is_empty();
    let carried = if needs_columns {
        run.carried()?
    } else {
        Carried::default()
    };
    let described = args.run.model.frames.is_some();
    run.write(ArgumentTable::new(table, described, &args.keep, carried)?)
}

impl Renderer for ArgumentTable {
    fn write(&self, record: &Record, output: &mut dyn Write) -> io::Result<()> {
        self.write(record, output)
    }

    fn table(&self) -> Option<&Table> {
        Some(&self.table)
    }
}

impl Renderer for OutputFormat {
    fn write(&self, record: &Record, output: &mut dyn Write) -> io::Result<()> {
        (*self).write(record, output)
    }

    fn header(&self) -> String {
        (*self).header()
    }

    fn footer(&self) -> String {
        (*self).footer()
    }

    fn has_trees(&self) -> bool {
        *self == Self::Html
    }

    fn holds(&self) -> Holds {
        match self {
            Self::Jsonl | Self::Pretty { .. } | Self::Html => Holds::ErrorsAndWarnings,
            _ => Holds::NoProblems,
        }
    }
}
