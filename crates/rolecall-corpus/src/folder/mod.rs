//! Corpora on disk: single files, and the folder trees of the two shared tasks.

mod layers;

use std::collections::BTreeMap;
use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use crate::lines::{Encoding, open_as, peek};
use crate::{Error, Format, Sentence, Sentences};

/// Deeper than any corpus is laid out, and an end to loops of links.
const MAX_FOLDER_DEPTH: usize = 16;

/// Reads a corpus file, gzipped or not, or all the corpus files under a folder in the order of
/// their names. Guesses the format unless it is given, and fails at the first bad sentence.
pub fn read_path(path: &Path, format: Option<Format>) -> Result<Vec<Sentence>, Error> {
    stream_path(path, format, None)?.collect()
}

/// Like [`read_path`], a sentence at a time, and in an encoding that may be known.
pub fn stream_path(
    path: &Path,
    format: Option<Format>,
    encoding: Option<&'static Encoding>,
) -> Result<Sentences<'static>, Error> {
    if !path.is_dir() {
        return read_file(path.into(), format, encoding).map_err(|error| error.in_file(path));
    }
    let files = corpus_files(path)?;
    if files.is_empty() {
        let message = "no corpus files in this folder; expected names that end in gold_conll, \
                       .conll, .conllu or .mrg, or CoNLL-2005's words and props folders";
        return Err(Error::malformed(0, message).in_file(path));
    }
    let read = move |file: PathBuf| match layers::words_of(&file) {
        Some(words) => {
            let sentences = layers::read(&words, &file, encoding)?;
            Ok(Box::new(sentences.into_iter().map(Ok)) as Sentences)
        }
        None => stream_path(&file, format, encoding),
    };
    let failed = |error| -> Sentences { Box::new(std::iter::once(Err(error))) };
    let sentences = files
        .into_iter()
        .flat_map(move |file| read(file).unwrap_or_else(failed));
    Ok(Box::new(sentences))
}

/// Whether [`read_path`] would find files in this folder.
pub fn is_corpus_folder(path: &Path) -> bool {
    corpus_files(path).is_ok_and(|files| !files.is_empty())
}

fn read_file(
    path: PathBuf,
    format: Option<Format>,
    encoding: Option<&'static Encoding>,
) -> Result<Sentences<'static>, Error> {
    let (head, input) = peek(Box::new(open_as(&path, encoding)?), false, |_| false)?;
    let Some(format) = format.or_else(|| Format::guess(&path, &String::from_utf8_lossy(&head)))
    else {
        let message = "this is not conll, conll2012, conll2005, props, conllu or ptb";
        return Err(Error::malformed(0, message));
    };
    let sentences = format.read(BufReader::new(input));
    Ok(Box::new(
        sentences.map(move |it| it.map_err(|error| error.in_file(&path))),
    ))
}

/// The files of the best kind that the tree has, so that no text is read twice: CoNLL-2012 keeps
/// automatic copies beside the gold files, and treebanks keep trees beside their columns.
fn corpus_files(root: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut by_rank: BTreeMap<u8, Vec<PathBuf>> = BTreeMap::new();
    let mut folders = vec![(root.to_owned(), 0)];
    while let Some((folder, depth)) = folders.pop() {
        for path in entries(&folder)? {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            // CoNLL-2012 has its three languages side by side.
            if name.starts_with('.') || matches!(&*name, "arabic" | "chinese") {
                continue;
            }
            let rank = match Format::from_file_name(&path) {
                _ if path.is_dir() => {
                    folders.extend((depth < MAX_FOLDER_DEPTH).then_some((path, depth + 1)));
                    continue;
                }
                None => continue,
                Some(_) if name.contains("gold_conll") || layers::words_of(&path).is_some() => 0,
                Some(Format::Conll | Format::Conll2012 | Format::Conll2005) => 1,
                Some(Format::Conllu) => 2,
                Some(Format::Props) => 3,
                Some(Format::Ptb) => 4,
            };
            by_rank.entry(rank).or_default().push(path);
        }
    }
    let mut files = by_rank.into_values().next().unwrap_or_default();
    files.sort();
    Ok(files)
}

/// What a folder holds, in the order of the names.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let list = || {
        fs::read_dir(folder)?
            .map(|entry| Ok(entry?.path()))
            .collect::<Result<Vec<_>, Error>>()
    };
    let mut paths = list().map_err(|error| error.in_file(folder))?;
    paths.sort();
    Ok(paths)
}

/// The files of a folder tree, by their relative paths: for `conll2005` one for each kind of
/// column, named after `name`, and for other formats one for each document.
pub fn folder_tree(
    sentences: &[Sentence],
    format: Format,
    name: &str,
) -> std::io::Result<BTreeMap<PathBuf, Vec<u8>>> {
    let extension = match format {
        Format::Conll2005 => return layers::write(sentences, name),
        Format::Conll2012 => "v4_gold_conll",
        Format::Conll => "gold_conll",
        Format::Props => "props",
        Format::Conllu => "conllu",
        Format::Ptb => "mrg",
    };
    let mut files = BTreeMap::new();
    for document in sentences.chunk_by(|a, b| a.document == b.document) {
        // A document's name comes from a file, and must not lead out of the tree.
        let parts = document[0]
            .document
            .split(['/', '\\', ':'])
            .map(|part| part.trim_start_matches('.'));
        let parts: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
        let stem = if parts.is_empty() {
            name.into()
        } else {
            parts.join("/")
        };
        format.write(
            files
                .entry(format!("{stem}.{extension}").into())
                .or_insert_with(Vec::new),
            document,
        )?;
    }
    Ok(files)
}
