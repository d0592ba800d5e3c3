//! CoNLL-2005 as it is distributed: `words/NAME.words.gz`, `props/NAME.props.gz` and so on, each
//! with some columns of the same rows.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::formats::table::{Block, Blocks, Table};
use crate::lines::{Encoding, open_as};
use crate::{Error, Sentence, conll2005};

/// Layers with tags and parse bits, the gold ones first.
const SYNTAX: [&str; 5] = ["synt.wsj", "synt", "synt.cha", "synt.col2", "synt.col"];

/// The words that belong to a file `props/NAME.props`.
pub(super) fn words_of(props: &Path) -> Option<PathBuf> {
    sibling(props, "words")
}

fn name_of(props: &Path) -> Option<&str> {
    props
        .file_name()?
        .to_str()?
        .trim_end_matches(".gz")
        .strip_suffix(".props")
}

fn sibling(props: &Path, layer: &str) -> Option<PathBuf> {
    let (name, folder) = (name_of(props)?, props.parent()?);
    let folders = [
        folder.parent().map(|set| set.join(layer)),
        Some(folder.to_owned()),
    ];
    let names =
        |folder: PathBuf| ["", ".gz"].map(|gzip| folder.join(format!("{name}.{layer}{gzip}")));
    folders
        .into_iter()
        .flatten()
        .flat_map(names)
        .find(|path| path.is_file())
}

fn read_layer(path: &Path, encoding: Option<&'static Encoding>) -> Result<Vec<Block>, Error> {
    let blocks: Result<_, _> = Blocks::new(open_as(path, encoding)?, |_| false).collect();
    blocks.map_err(|error| error.in_file(path))
}

/// Pastes the layers side by side, and reads the result.
pub(super) fn read(
    words: &Path,
    props: &Path,
    encoding: Option<&'static Encoding>,
) -> Result<Vec<Sentence>, Error> {
    let syntax = SYNTAX.iter().find_map(|layer| sibling(props, layer));
    let layers = [syntax, sibling(props, "senses"), Some(props.to_owned())];
    let mut pasted = read_layer(words, encoding)?;
    for path in layers.iter().flatten() {
        paste(&mut pasted, &read_layer(path, encoding)?, words)
            .map_err(|error| error.in_file(path))?;
    }
    let parse = |(number, block)| {
        let document = name_of(props).unwrap_or_default().into();
        let sentence = conll2005::parse(block).map_err(|error| error.in_file(props))?;
        Ok(Sentence {
            document,
            number,
            ..sentence
        })
    };
    pasted.iter().enumerate().map(parse).collect()
}

fn paste(pasted: &mut [Block], layer: &[Block], words: &Path) -> Result<(), Error> {
    let differ = |line, what: &str, here: usize, there: usize| {
        let words = words.display();
        Err(Error::malformed(
            line,
            format!("{here} {what} here, but {there} in {words}"),
        ))
    };
    for (block, addition) in pasted.iter_mut().zip(layer) {
        if block.rows.len() != addition.rows.len() {
            return differ(
                addition.line(),
                "rows in the sentence",
                addition.rows.len(),
                block.rows.len(),
            );
        }
        Table::split(addition, &[])?;
        for (row, addition) in block.rows.iter_mut().zip(&addition.rows) {
            row.text = format!("{} {}", row.text, addition.text);
            row.number = addition.number;
        }
    }
    if layer.len() != pasted.len() {
        return differ(0, "sentences", layer.len(), pasted.len());
    }
    Ok(())
}

/// Cuts the rows that [`conll2005::write`] gives into layers.
pub(super) fn write(sentences: &[Sentence], name: &str) -> io::Result<BTreeMap<PathBuf, Vec<u8>>> {
    let layers = [
        ("words", 0, 1),
        ("synt", 1, 2),
        ("senses", 4, 1),
        ("props", 5, usize::MAX),
    ];
    let mut files =
        layers.map(|(layer, ..)| (format!("{layer}/{name}.{layer}").into(), Vec::new()));
    for sentence in sentences {
        let mut rows = Vec::new();
        conll2005::write(
            &mut rows,
            &Sentence {
                partial: false,
                ..sentence.clone()
            },
        )?;
        for row in String::from_utf8_lossy(&rows).lines() {
            for ((_, first, width), (_, file)) in layers.iter().zip(&mut files) {
                let cells: Vec<&str> = row.split(' ').skip(*first).take(*width).collect();
                writeln!(file, "{}", cells.join(" "))?;
            }
        }
    }
    Ok(files.into())
}
