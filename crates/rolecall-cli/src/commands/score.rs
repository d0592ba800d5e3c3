//! `rolecall score`: compares predictions with the gold.

use std::path::PathBuf;

use rolecall_corpus::{Sentence, conll2005, score};

use crate::corpus_files::SourceArgs;
use crate::error::{Error, Result};
use crate::formats::warn_of_name;
use crate::outputs::{check_outputs, save};
use crate::progress::note;
use crate::report::{Prediction, ReportArgs, misaligned};

#[derive(clap::Args)]
pub struct Args {
    /// The right answers: a file in any corpus format, or a CoNLL-2005 or CoNLL-2012 folder
    gold: PathBuf,
    /// The same sentences as labelled by a model; further ones are tested against the first
    #[arg(required = true)]
    predicted: Vec<PathBuf>,
    /// Behave and print exactly as CoNLL-2005's srl-eval.pl
    #[arg(long, conflicts_with_all = ["json", "report", "heads"])]
    official: bool,
    #[command(flatten)]
    scoring: ReportArgs,
    #[command(flatten)]
    source: SourceArgs,
    /// Where to write the scores [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    if args.official && args.predicted.len() > 1 {
        return Err(Error::Usage("--official takes one predicted file".into()));
    }
    let inputs = args
        .predicted
        .iter()
        .chain([&args.gold])
        .chain(&args.scoring.heads);
    check_outputs(inputs, args.output.iter().chain(&args.scoring.report))?;
    warn_of_name(
        args.output.as_deref(),
        if args.scoring.json { "json" } else { "text" },
    );
    let mut gold = args.source.read(&args.gold)?.sentences;
    if gold.is_empty() {
        return Err(Error::Failed(format!(
            "{}: there are no sentences",
            args.gold.display()
        )));
    }
    let mut predictions = args
        .predicted
        .iter()
        .map(|path| args.source.read(path))
        .collect::<Result<Vec<_>>>()?;
    agree_on_spelling(&mut gold, &mut predictions);
    let scores = if args.official {
        let Prediction {
            name, sentences, ..
        } = &predictions[0];
        let report = score::official(&gold, sentences).map_err(misaligned(&args.gold, name))?;
        report.warnings.iter().for_each(note);
        report.to_string()
    } else {
        args.scoring.evaluate(&args.gold, &gold, &predictions)?
    };
    save(args.output.as_deref(), scores.as_bytes())
}

/// CoNLL-2005's `A0` is left alone, unless another of the files says `ARG0`.
fn agree_on_spelling(gold: &mut [Sentence], predictions: &mut [Prediction]) {
    let predicted = predictions
        .iter_mut()
        .flat_map(|prediction| &mut prediction.sentences);
    let sentences: Vec<&mut Sentence> = predicted.chain(gold).collect();
    let mut spans = sentences
        .iter()
        .flat_map(|sentence| &sentence.frames)
        .flat_map(|frame| &frame.spans);
    if spans.any(|span| span.role.starts_with("ARG")) {
        sentences.into_iter().for_each(conll2005::lengthen_roles);
    }
}
