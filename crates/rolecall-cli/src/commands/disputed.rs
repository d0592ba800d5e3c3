//! `rolecall data disputed`: where a student and its teacher disagree, the student has most to learn.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rolecall::internal::to_corpus;
use rolecall::{Input, Labeler, Options};
use rolecall_corpus::{Sentence, Span};

use super::train::MachineArgs;
use crate::corpus_stream::{CorpusFile, in_chunks};
use crate::error::Result;
use crate::outputs::check_outputs;
use crate::progress::note;

/// About a third of the sentences of mixed text have this many, between `embedded-2` and `accurate`.
const WORDS_PER_DIFFERENCE: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// Corpora that a teacher labelled
    #[arg(value_name = "FILE", required = true)]
    corpora: Vec<PathBuf>,
    /// The student
    #[arg(long, value_name = "NAME|PATH", default_value = "embedded")]
    model: String,
    /// Where to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    machine: MachineArgs,
}

/// Every predicate and argument, with its predicate's place.
fn parts(sentence: &Sentence) -> HashSet<(usize, Option<&Span>)> {
    let frames = sentence.frames.iter();
    let parts = frames.flat_map(|frame| {
        let arguments = frame.spans.iter().filter(|span| !span.is_predicate());
        (arguments.map(Some).chain([None])).map(|part| (frame.predicate, part))
    });
    parts.collect()
}

fn is_disputed(teacher: &Sentence, student: &Sentence) -> bool {
    let differences = parts(teacher).symmetric_difference(&parts(student)).count();
    differences * WORDS_PER_DIFFERENCE >= teacher.words.len()
}

/// Writes those of a teacher's sentences on which `student` differs much.
pub fn write_disputed(student: &Labeler, corpora: &[PathBuf], output: &Path) -> Result<()> {
    let (mut file, mut seen, mut kept) = (CorpusFile::create(output)?, 0, 0);
    in_chunks(corpora, |sentences| {
        let inputs = sentences.iter().map(|it| Input::tokens(&it.words));
        let records = student.label_batch(inputs, &Options::default())?;
        seen += sentences.len();
        let mut found = Vec::new();
        for (taught, record) in sentences.into_iter().zip(records) {
            if to_corpus(&record)
                .iter()
                .any(|own| is_disputed(&taught, own))
            {
                found.push(taught);
            }
        }
        kept += found.len();
        file.append(&found)
    })?;
    note(format_args!("{kept} of {seen} sentences are disputed"));
    file.finish()
}

pub fn run(args: Args) -> Result<()> {
    let inputs = args
        .corpora
        .iter()
        .cloned()
        .chain([args.model.clone().into()]);
    check_outputs(inputs, [&args.output])?;
    write_disputed(
        &args.machine.labeler(&args.model)?,
        &args.corpora,
        &args.output,
    )
}
