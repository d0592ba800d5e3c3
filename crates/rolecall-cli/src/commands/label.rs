//! `rolecall label`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rolecall::internal::{JsonKeys, OutputFormat, ReadOptions};

use crate::error::{Error, Result};
use crate::formats::{FromFormat, ToFormat};
use crate::labeling::args::{ModelArgs, OptionArgs};
use crate::labeling::files::{self, Source};
use crate::labeling::inputs::Inputs;
use crate::labeling::journal::Run;
use crate::labeling::output::{Existing, Output};
use crate::labeling::pipeline::Pipeline;
use crate::labeling::render::render;
use crate::labeling::status::Status;
use crate::progress::{self, note};

#[derive(clap::Args)]
pub struct Args {
    /// Files or folders, gzipped or not [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    options: OptionArgs,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
struct InputArgs {
    /// Label this text instead of files
    #[arg(long, conflicts_with = "files", allow_hyphen_values = true)]
    text: Option<String>,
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
    /// The input's encoding [default: UTF-8, UTF-16 or Windows-1252, whichever it is]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct OutputArgs {
    /// Write to this file, gzipped if its name ends in .gz [default: standard output]
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    path: Option<PathBuf>,
    /// The output's format [default: by the name given to -o, pretty on a terminal, else jsonl]
    #[arg(long, value_name = "FORMAT")]
    to: Option<ToFormat>,
    /// Continue the run that left the output unfinished
    #[arg(long, conflicts_with = "overwrite")]
    resume: bool,
    /// Replace the output even if it is unfinished
    #[arg(long)]
    overwrite: bool,
    /// Show only errors on standard error
    #[arg(short, long)]
    quiet: bool,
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
    fn read_options(&self, gold_predicates: bool) -> ReadOptions {
        ReadOptions {
            format: self.from.map(Into::into),
            encoding: self.encoding.clone(),
            keys: JsonKeys {
                text: self.field.clone(),
                id: self.id_field.clone(),
            },
            delimiter: self.delimiter,
            no_header: self.no_header,
            gold_predicates,
        }
    }
}

impl OutputArgs {
    fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| path.as_os_str() != "-")
    }

    fn is_terminal(&self) -> bool {
        self.file().is_none() && io::stdout().is_terminal()
    }

    fn format(&self) -> OutputFormat {
        let colour =
            self.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let usual = if self.is_terminal() {
            ToFormat::Pretty
        } else {
            ToFormat::Jsonl
        };
        let by_name = self.file().and_then(OutputFormat::from_file_name);
        self.to
            .map(|to| to.resolve(colour))
            .or(by_name)
            .unwrap_or(usual.resolve(colour))
    }

    fn existing(&self) -> Existing {
        match (self.resume, self.overwrite) {
            (true, _) => Existing::Resume,
            (_, true) => Existing::Overwrite,
            _ => Existing::ReplaceIfFinished,
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let (options, format) = (args.options.options()?, args.output.format());
    let format = format.described(args.model.frames.is_some());
    let options = rolecall::internal::with_trees(options, format == OutputFormat::Html);
    let read_options = args.input.read_options(args.options.gold_predicates);
    let sources = match &args.input.text {
        Some(text) => vec![Source::Text(text.clone())],
        None => files::list(&args.files, read_options.format, args.output.file())?,
    };
    let is_read_once = |source: &Source| !matches!(source, Source::File(..) | Source::Layers(_));
    if args.output.resume && (args.output.file().is_none() || sources.iter().any(is_read_once)) {
        return Err(Error::Usage(
            "--resume needs files as input, and -o FILE".into(),
        ));
    }
    let model_file = args
        .model
        .model
        .iter()
        .map(PathBuf::from)
        .collect::<Vec<_>>();
    crate::corpus_files::check_outputs(
        model_file.iter().filter(|path| path.is_file()),
        &args.output.path,
    )?;
    let named = args.files.len() > 1 || args.files.iter().any(|path| path.is_dir());
    let labeler = args.model.load()?;
    let settings = (
        &options,
        format,
        &read_options,
        args.options.shard,
        args.model.settings(),
    );
    let settings = format!("{settings:?}");
    let inputs = Inputs::open(sources.clone(), named, read_options, args.options.shard)?;

    let mut output = match args.output.file() {
        None => Output::stdout(),
        Some(path) => {
            let run = Run {
                version: env!("CARGO_PKG_VERSION").into(),
                input: files::digest(&sources, named)?,
                model: labeler.checksum().into(),
                options: settings,
            };
            Output::file(path, run, args.output.existing())?
        }
    };
    let (start, quiet) = (output.checkpoint(), args.output.quiet);
    let tell = |message: String| {
        if !quiet {
            note(message)
        }
    };
    if start.complete {
        tell(format!(
            "nothing to do, the output is complete: {}",
            start.tally
        ));
        return start.tally.outcome();
    } else if start.bytes == 0 {
        output.write(format.header().as_bytes(), start.tally)?;
    } else {
        tell(format!("resuming after {}", start.tally));
    }
    inputs
        .hint
        .iter()
        .for_each(|hint| tell(format!("hint: {hint}")));

    let bar = if quiet || args.output.is_terminal() {
        ProgressBar::hidden()
    } else {
        progress::bar(sources.iter().map(Source::size).sum())
    };
    let mut status = Status::new(start.tally, bar, format, quiet);
    let intake = inputs.intake();
    let file = sources
        .first()
        .map(|source| source.name().display().to_string())
        .unwrap_or_default();
    let is_new = move |(input, index): (Result<_>, u64)| {
        (index >= start.tally.records || input.is_err()).then_some(input)
    };
    let inputs = inputs.zip(0..).filter_map(is_new);
    for batch in Pipeline::start(labeler, options, inputs, move |records| {
        render(records, format, &file)
    })? {
        let batch = batch?;
        for entry in &batch.entries {
            status.count(entry);
            output.write(&batch.bytes[entry.bytes.clone()], status.tally)?;
        }
        output.flush()?;
        status.advance_to(intake.bytes_of(status.tally.records));
    }
    output.finish(format.footer().as_bytes(), status.tally)?;
    let closing = status.close();
    if args.input.text.is_none() {
        tell(closing);
    }
    status.tally.outcome()
}
