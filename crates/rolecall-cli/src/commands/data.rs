//! `rolecall data`: builds training corpora from public sources.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rolecall::internal::read_corpus;
use rolecall::internal::training::complete_frames;
use rolecall_corpus::frames::Inventory;
use rolecall_corpus::{Sentence, ewt};

use crate::corpus_files::SourceArgs;
use crate::corpus_stream::save_sentences;
use crate::error::{Error, Result};
use crate::outputs::check_outputs;
use crate::progress::{download, note};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    source: Source,
}

#[derive(clap::Subcommand)]
enum Source {
    /// Build train.conll, dev.conll and test.conll of the English Web Treebank
    Ewt(Ewt),
    /// Convert the examples in PropBank's frame files to partly labelled sentences
    Frames(Frames),
    /// Set some documents of a corpus aside
    Split(Split),
    /// Let a teacher model label the predicates that partly labelled sentences leave unmarked
    Complete(Complete),
    /// Keep the sentences whose labels a model disputes, to train it on them more often
    Disputed(super::disputed::Args),
}

#[derive(clap::Args)]
struct Ewt {
    /// A checkout of github.com/propbank/propbank-release
    #[arg(long, value_name = "DIR")]
    propbank: PathBuf,
    /// A checkout of github.com/UniversalDependencies/UD_English-EWT
    #[arg(long, value_name = "DIR")]
    ud: PathBuf,
    /// The folder for the three files
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

#[derive(clap::Args)]
struct Frames {
    /// A checkout of github.com/propbank/propbank-frames
    #[arg(value_name = "DIR")]
    frames: PathBuf,
    /// Drop examples that equal or nearly equal a sentence of these; name every dev and test file
    #[arg(long, value_name = "FILE", num_args = 1..)]
    exclude: Vec<PathBuf>,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
struct Split {
    #[arg(value_name = "FILE")]
    corpus: PathBuf,
    #[command(flatten)]
    source: SourceArgs,
    /// The documents to set aside, as the first column names them
    #[arg(long, value_name = "NAME", num_args = 1.., required = true)]
    documents: Vec<String>,
    /// Where to write those documents [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Where to write the others
    #[arg(long, value_name = "FILE")]
    rest: Option<PathBuf>,
    /// Mark every sentence as partly labelled: its unmarked words may be predicates
    #[arg(long)]
    partial: bool,
}

#[derive(clap::Args)]
struct Complete {
    #[arg(value_name = "FILE")]
    corpus: PathBuf,
    /// The teacher
    #[arg(long, value_name = "NAME|PATH")]
    model: String,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    match args.source {
        Source::Ewt(args) => build_ewt(args),
        Source::Frames(args) => convert_frames(args),
        Source::Split(args) => split(args),
        Source::Complete(args) => complete(args),
        Source::Disputed(args) => super::disputed::run(args),
    }
}

fn size(sentences: &[Sentence]) -> String {
    let predicates: usize = sentences.iter().map(|sentence| sentence.frames.len()).sum();
    format!("{} sentences, {predicates} predicates", sentences.len())
}

fn build_ewt(args: Ewt) -> Result<()> {
    let paths = ewt::SPLITS.map(|name| args.output.join(format!("{name}.conll")));
    check_outputs(
        [args.propbank.join("data"), args.ud.join("not-to-release")],
        &paths,
    )?;
    for (name, path) in ewt::SPLITS.into_iter().zip(paths) {
        let split = ewt::build(&args.propbank, &args.ud, name).map_err(Error::failed)?;
        save_sentences(Some(&path), &split.sentences)?;
        note(format_args!(
            "{}: {}; left out {} where the sources disagree and {} without roles",
            path.display(),
            size(&split.sentences),
            split.disagreeing,
            split.without_skeleton,
        ));
    }
    Ok(())
}

fn convert_frames(args: Frames) -> Result<()> {
    check_outputs(args.exclude.iter().chain([&args.frames]), &args.output)?;
    let mut excluded = Vec::new();
    for path in &args.exclude {
        excluded.extend(read_corpus(path)?);
    }
    let (inventory, warnings) = Inventory::read_dir(&args.frames).map_err(Error::failed)?;
    for warning in warnings {
        note(format_args!("warning: skipped {warning}"));
    }
    if args.exclude.is_empty() {
        note(
            "warning: some examples are sentences of dev and test sets; name those with --exclude",
        );
    }
    let conversion = inventory.convert_examples(&excluded);
    save_sentences(args.output.as_deref(), &conversion.sentences)?;
    note(format_args!("kept {}", size(&conversion.sentences)));
    for (reason, count) in conversion.dropped {
        note(format_args!("dropped {count:4}: {reason}"));
    }
    Ok(())
}

fn split(args: Split) -> Result<()> {
    check_outputs([&args.corpus], args.output.iter().chain(&args.rest))?;
    let mut sentences = args.source.read(&args.corpus)?.sentences;
    let present: BTreeSet<&str> = sentences
        .iter()
        .map(|sentence| sentence.document.as_str())
        .collect();
    if let Some(name) = args
        .documents
        .iter()
        .find(|name| !present.contains(name.as_str()))
    {
        let some: Vec<&str> = present.iter().copied().take(20).collect();
        let (corpus, count) = (args.corpus.display(), present.len());
        let message = format!("{corpus} has no document {name:?}; its {count} include {some:?}");
        return Err(Error::Failed(message));
    }
    for sentence in &mut sentences {
        sentence.partial |= args.partial;
    }
    let is_named = |sentence: &Sentence| args.documents.contains(&sentence.document);
    let (held, rest): (Vec<_>, Vec<_>) = sentences.into_iter().partition(is_named);
    save_sentences(args.output.as_deref(), &held)?;
    if let Some(path) = &args.rest {
        save_sentences(Some(path), &rest)?;
    }
    note(format_args!(
        "set aside {}; the rest has {}",
        size(&held),
        size(&rest)
    ));
    Ok(())
}

fn complete(args: Complete) -> Result<()> {
    check_outputs([&args.corpus, &PathBuf::from(&args.model)], &args.output)?;
    let mut sentences = read_corpus(&args.corpus)?;
    let added = complete_frames(&mut sentences, &args.model, &download())?;
    save_sentences(args.output.as_deref(), &sentences)?;
    note(format_args!(
        "{}, of which {added} are model-labelled",
        size(&sentences)
    ));
    Ok(())
}
