//! `rolecall eval`: labels the words of a corpus, and scores the result against it.

use std::path::PathBuf;

use rolecall::internal;
use rolecall::{Input, PredicateKind, Predicates};
use rolecall_corpus::{Sentence, UNKNOWN, conll2005};

use crate::corpus_files::SourceArgs;
use crate::error::{Error, Result};
use crate::formats::warn_of_name;
use crate::labeling::args::{ModelArgs, OptionArgs};
use crate::labeling::render::Entry;
use crate::labeling::status::{Holds, Status, Tally};
use crate::outputs::{check_outputs, save};
use crate::progress;
use crate::report::{Prediction, ReportArgs};

#[derive(clap::Args)]
pub struct Args {
    /// The right answers: a corpus file or folder, or corrected JSON records
    gold: PathBuf,
    #[command(flatten)]
    source: SourceArgs,
    /// Where to write the scores [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show only errors on standard error
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    scoring: ReportArgs,
    #[command(flatten)]
    options: OptionArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> Result<()> {
    let (options, given) = (args.options.options()?, args.options.gold_predicates);
    let inputs = args
        .scoring
        .heads
        .iter()
        .chain([&args.gold])
        .chain(&args.options.abbreviations);
    let inputs = inputs.map(PathBuf::as_path).chain(args.model.files());
    check_outputs(inputs, args.output.iter().chain(&args.scoring.report))?;
    warn_of_name(
        args.output.as_deref(),
        if args.scoring.json { "json" } else { "text" },
    );
    let mut gold = read_gold(&args)?;
    if !given {
        gold.iter_mut()
            .for_each(|sentence| keep_predicates(sentence, options.predicates));
    }
    let labeler = args.model.load()?;

    let name = args
        .model
        .model
        .clone()
        .unwrap_or_else(|| "embedded".into());
    let mut prediction = Prediction {
        name,
        ..Prediction::default()
    };
    let bar = if args.quiet {
        indicatif::ProgressBar::hidden()
    } else {
        progress::bar(Some(gold.len() as u64))
    };
    let mut status = Status::new(Tally::default(), bar, Holds::NoProblems, args.quiet);
    let file = args.gold.display().to_string();
    let inputs = gold
        .iter()
        .map(|sentence| Input::from_corpus(sentence.clone(), given));
    for (record, sentence) in labeler.stream(inputs, &options).zip(&gold) {
        let record = record?;
        // A sentence that could not be labelled counts as having no frames.
        let unlabelled = || Sentence {
            frames: Vec::new(),
            ..sentence.clone()
        };
        prediction.sentences.push(
            internal::to_corpus(&record)
                .pop()
                .unwrap_or_else(unlabelled),
        );
        prediction
            .details
            .push(internal::span_details(&record).pop().unwrap_or_default());
        status.count(&Entry::of(&record, &file));
        status.advance_to(status.tally.records);
    }
    let closing = status.close();
    if !args.quiet {
        progress::note(closing);
    }
    let scores = args.scoring.evaluate(&args.gold, &gold, &[prediction])?;
    save(args.output.as_deref(), scores.as_bytes())?;
    status.tally.outcome()
}

fn read_gold(args: &Args) -> Result<Vec<Sentence>> {
    let all = args.source.read(&args.gold)?.sentences.into_iter().zip(1..);
    let in_shard = all.filter(|(_, position)| args.options.shard.holds(*position));
    let mut gold: Vec<Sentence> = in_shard.map(|(sentence, _)| sentence).collect();
    if gold
        .iter()
        .flat_map(|sentence| &sentence.words)
        .all(|word| word == UNKNOWN)
    {
        return Err(Error::Failed(format!(
            "{}: there are no words to label",
            args.gold.display()
        )));
    }
    gold.iter_mut().for_each(conll2005::lengthen_roles);
    Ok(gold)
}

/// The model is not asked for the other kinds, so it is not blamed for missing them.
fn keep_predicates(sentence: &mut Sentence, wanted: Predicates) {
    let mut frames = std::mem::take(&mut sentence.frames);
    let tag = |word| sentence.tag(word).unwrap_or_default();
    frames.retain(|frame| wanted.include(PredicateKind::of(&frame.roleset, tag(frame.predicate))));
    sentence.frames = frames;
}
