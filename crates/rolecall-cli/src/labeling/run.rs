//! A whole run, for each command that labels files and writes something for each record.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indicatif::ProgressBar;
use rolecall::Options;
use rolecall::internal::{Carried, Survey, TableFormat, with_trees};

use super::files::{self, Source};
use super::inputs::Inputs;
use super::journal::Identity;
use super::output::Output;
use super::pipeline::Pipeline;
use super::render::{Renderer, Rendering};
use super::run_args::RunArgs;
use super::status::Status;
use super::workers::Workers;
use crate::error::{Error, Result};
use crate::formats::warn_of_json_lines;
use crate::outputs::check_outputs;
use crate::progress::{self, note};

/// What a command makes of the records that `label` wrote.
#[derive(Clone, Copy, PartialEq)]
pub enum Reads {
    /// It labels their texts again.
    Texts,
    /// It takes them as they are, and loads no model if there is nothing else.
    TextsOrRecords,
}

pub struct Run<'a> {
    args: &'a RunArgs,
    pub options: Options,
    sources: Vec<Source>,
    /// Files besides the inputs and the model whose contents decide the output.
    other_files: Vec<PathBuf>,
    inputs: Inputs,
    /// The columns, if some inputs could not be looked at before they were fixed.
    partial_survey: Option<Survey>,
}

impl<'a> Run<'a> {
    /// Checks the command line and opens the first input. It touches no output.
    pub fn open(
        args: &'a RunArgs,
        reads: Reads,
        other_files: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<Self> {
        let options = args.options.options()?;
        let mut read_options = args.input.read_options();
        read_options.gold_predicates = args.options.gold_predicates;
        read_options.stored_records = reads == Reads::TextsOrRecords;
        let sources = match &args.input.text {
            Some(text) => vec![Source::Text(text.clone())],
            None => files::list(&args.files, read_options.format, args.output.file())?,
        };
        let can_resume = args.output.file().is_some() && sources.iter().all(Source::is_stored);
        if args.output.resume && !can_resume {
            return Err(Error::Usage(
                "--resume needs files as input, and -o FILE".into(),
            ));
        }
        let other_files = other_files.into_iter().map(|path| path.as_ref().to_owned());
        let other_files = Vec::from_iter(other_files.chain(args.model.frames.clone()));
        let read = sources
            .iter()
            .filter_map(Source::path)
            .chain(args.model.files());
        let read = read.chain(args.options.abbreviations.as_deref());
        check_outputs(
            read.chain(other_files.iter().map(PathBuf::as_path)),
            args.output.file(),
        )?;
        let inputs = Inputs::open(
            &sources,
            args.names_files(),
            read_options,
            args.options.shard,
        )?;
        Ok(Self {
            args,
            options,
            sources,
            other_files,
            inputs,
            partial_survey: None,
        })
    }

    /// The inputs' own columns, for a table that has one header. JSON files are read through.
    pub fn carried(&mut self) -> Result<Carried> {
        let (survey, is_complete) = self.inputs.survey(&self.sources)?;
        let carried = survey.carried().clone();
        self.partial_survey = (!is_complete).then_some(survey);
        Ok(carried)
    }

    fn tell(&self, message: String) {
        if !self.args.output.quiet {
            note(message);
        }
    }

    fn open_output(&self, workers: &Workers, renderer: &impl Renderer) -> Result<Output> {
        let args = self.args;
        let packed = renderer
            .table()
            .filter(|table| table.format == TableFormat::Parquet);
        if let Some(table) = packed {
            // A build without Parquet must say so before the work, not after.
            table
                .pack(&[][..], std::io::sink())
                .map_err(Error::failed)?;
            if args.output.is_terminal() {
                return Err(Error::Usage(
                    "Parquet is not text; name a file with -o".into(),
                ));
            }
        }
        let Some(path) = args.output.file() else {
            return Output::stdout(packed);
        };
        let labelling = serde_json::to_string(&self.options).map_err(Error::failed)?;
        let others = files::digest_contents(&self.other_files)?;
        let settings = (
            labelling,
            renderer,
            self.inputs.options(),
            args.options.shard,
            others,
        );
        let identity = Identity {
            version: env!("CARGO_PKG_VERSION").into(),
            input: files::digest(&self.sources, args.names_files())?,
            model: workers.checksum().into(),
            options: format!("{settings:?}"),
        };
        Output::file(path, identity, args.output.existing(), packed)
    }

    /// Labels what is left to do, and writes it.
    pub fn write(mut self, renderer: impl Renderer) -> Result<()> {
        let (args, quiet) = (self.args, self.args.output.quiet);
        let workers = match self.inputs.need_labelling(&self.sources)? {
            true => Workers::Labelling(args.model.load()?),
            false => Workers::restoring(args.model.threads)?,
        };
        let mut output = self.open_output(&workers, &renderer)?;
        let start = output.checkpoint();
        if start.complete {
            self.tell(format!(
                "nothing to do, the output is complete: {}",
                start.tally
            ));
            return start.tally.outcome();
        } else if start.bytes == 0 {
            output.write_header(renderer.header().as_bytes())?;
        } else {
            self.tell(format!("resuming after {}", start.tally));
        }
        if let Some(hint) = &self.inputs.hint {
            self.tell(format!("hint: {hint}"));
        }

        let bar = if quiet || args.output.is_terminal() {
            ProgressBar::hidden()
        } else {
            progress::bar(self.sources.iter().map(Source::size).sum())
        };
        let mut status = Status::new(start.tally, bar, renderer.holds(), quiet);
        let file = self
            .sources
            .first()
            .map(|it| it.name().display().to_string());
        let rendering = Arc::new(Rendering {
            renderer,
            file: file.unwrap_or_default(),
            partial_survey: self.partial_survey,
        });
        let (intake, shared) = (self.inputs.intake(), rendering.clone());
        let is_new = move |(input, index): (Result<_>, u64)| {
            (index >= start.tally.records || input.is_err()).then_some(input)
        };
        let inputs: Box<dyn Iterator<Item = _> + Send> = match rendering.renderer.has_trees() {
            true => Box::new(with_trees(self.inputs)),
            false => Box::new(self.inputs),
        };
        let inputs = inputs.zip(0..).filter_map(is_new);
        let render = move |records| shared.render(records);
        for batch in Pipeline::start(workers, self.options, inputs, render)? {
            for mut entry in batch? {
                rendering.deliver(&mut entry, &mut output)?;
                status.count(&entry);
                output.end_record(status.tally)?;
            }
            output.flush()?;
            status.advance_to(intake.bytes_of(status.tally.records));
        }
        let renderer = &rendering.renderer;
        output.finish(renderer.footer().as_bytes(), status.tally)?;
        let closing = status.close();
        if !quiet {
            warn_of_json_lines(args.output.file());
        }
        if !quiet && args.input.text.is_none() {
            note(closing);
        }
        status.tally.outcome()
    }
}
