//! `rolecall convert`: annotated sentences from one format to another.

use std::io;
use std::path::{Path, PathBuf};

use rolecall::internal::{self, ArgumentTable, Carried, OutputFormat, TableFormat};
use rolecall_corpus::score::Prediction;
use rolecall_corpus::{Format, Sentence, conllu};

use crate::corpus_files::SourceArgs;
use crate::error::{Error, Result};
use crate::formats::{self, ToFormat};
use crate::outputs::{check_outputs, save};
use crate::progress::note;

/// Beyond this many, sentences that were left out are only counted.
const REPORTED: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// A corpus file or folder, or JSON records; `-` is standard input
    file: PathBuf,
    #[command(flatten)]
    source: SourceArgs,
    /// The output's format [default: guessed from the name given to -o]
    #[arg(long, value_name = "FORMAT")]
    to: Option<ToFormat>,
    /// Where to write; a folder gets the corpus's own tree of files [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let output = args.output.as_deref();
    let to = args.to.or_else(|| formats::by_name(output?));
    let to = to.ok_or_else(|| Error::Usage("name the output's format with --to".into()))?;
    let format = to.resolve(false);
    let folder = output
        .filter(|path| path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator));
    if folder.is_some() && !matches!(format, OutputFormat::Corpus(_)) {
        return Err(Error::Usage(
            "only a corpus format can be written as a folder; give -o a file".into(),
        ));
    }
    // The files of a tree are known only later, so a stand-in shows whether it can be written.
    let probe = folder.map(|folder| folder.join(".rolecall-probe"));
    check_outputs([&args.file], probe.as_deref().or(output))?;
    formats::warn_of_name(output.filter(|_| folder.is_none()), &formats::name_of(&to));
    let corpus = args.source.read(&args.file)?;
    if corpus.sentences.is_empty() {
        note(format_args!("warning: {} has no sentences", corpus.name));
    }
    if corpus.empty_records > 0 {
        note(format_args!(
            "warning: records left out as errors or empty: {}",
            corpus.empty_records
        ));
    }

    let mut bytes = format.header().into_bytes();
    let mut kept = Vec::new();
    let mut refusals = Vec::new();
    for (index, sentence) in corpus.sentences.iter().enumerate() {
        match write_sentence(&mut bytes, format, &corpus, index) {
            Ok(()) => kept.push(index),
            Err(cause) => {
                refusals.push(format!("{}, line {}: {cause}", corpus.name, sentence.line))
            }
        }
    }
    bytes.extend(format.footer().bytes());
    if let (Some(first), []) = (refusals.first(), &kept[..]) {
        return Err(Error::Failed(format!(
            "{first}; no sentence can be written in this format"
        )));
    }
    let kept = || {
        kept.iter()
            .map(|&index| corpus.sentences[index].clone())
            .collect::<Vec<_>>()
    };
    match (format, folder) {
        (OutputFormat::Corpus(format), Some(folder)) => {
            save_tree(&args.file, folder, format, &kept())?
        }
        (OutputFormat::Corpus(format @ Format::Conll2012), None) => {
            // Its markers go around whole documents, not around each sentence.
            bytes.clear();
            format.write(&mut bytes, &kept()).map_err(Error::failed)?;
            save(output, &bytes)?;
        }
        (OutputFormat::Parquet, _) => save(output, &parquet(&bytes)?)?,
        _ => save(output, &bytes)?,
    }
    formats::warn_of_json_lines(output);
    if !corpus.details.is_empty() && !matches!(format, OutputFormat::Corpus(_)) {
        note(
            "warning: records are rebuilt from their tokens, without their ids, offsets and confidences",
        );
    }
    report(&refusals)
}

fn write_sentence(
    bytes: &mut Vec<u8>,
    format: OutputFormat,
    corpus: &Prediction,
    index: usize,
) -> io::Result<()> {
    let sentence = &corpus.sentences[index];
    match format {
        OutputFormat::Corpus(Format::Conllu) => {
            conllu::write_with_heads(bytes, sentence, |frame, span| {
                corpus.detail(index, frame, span).head
            })
        }
        OutputFormat::Corpus(format) => format.write(bytes, std::slice::from_ref(sentence)),
        _ => format.write(&internal::from_corpus(sentence, index as u64 + 1), bytes),
    }
}

fn parquet(rows: &[u8]) -> Result<Vec<u8>> {
    let columns = ArgumentTable::new(TableFormat::Parquet, false, &[], Carried::positions())?;
    let mut file = Vec::new();
    columns.table.pack(rows, &mut file).map_err(Error::failed)?;
    Ok(file)
}

fn save_tree(input: &PathBuf, folder: &Path, format: Format, sentences: &[Sentence]) -> Result<()> {
    let name = input
        .file_prefix()
        .unwrap_or("corpus".as_ref())
        .to_string_lossy();
    let files = rolecall_corpus::folder_tree(sentences, format, &name).map_err(Error::failed)?;
    let files = files
        .into_iter()
        .map(|(name, bytes)| (folder.join(name), bytes));
    let (paths, contents): (Vec<_>, Vec<_>) = files.unzip();
    check_outputs([input], &paths)?;
    paths
        .iter()
        .zip(contents)
        .try_for_each(|(path, bytes)| save(Some(path), &bytes))
}

fn report(refusals: &[String]) -> Result<()> {
    if refusals.is_empty() {
        return Ok(());
    }
    for refusal in refusals.iter().take(REPORTED) {
        note(format_args!("error: {refusal}"));
    }
    note(format_args!("sentences left out: {}", refusals.len()));
    Err(Error::RecordErrors)
}
