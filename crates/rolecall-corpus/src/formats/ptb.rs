//! Penn bracketed trees as a corpus: words, tags and parse bits, but no frames.

use std::io::{self, BufRead, Write};

use super::numbered;
use super::table::unwritable;
use crate::tree::{Reader, Tree};
use crate::{Error, Sentence};

/// Drops traces and function tags, which parse bits do not have.
pub fn read(input: impl BufRead) -> impl Iterator<Item = Result<Sentence, Error>> {
    numbered(Reader::new(input).map(|result| {
        let (line, tree) = result?;
        let tree = tree
            .stripped()
            .map_err(|error| Error::malformed(line, error.to_string()))?;
        Ok(Sentence {
            line,
            ..tree.to_sentence()
        })
    }))
}

/// Writes the sentence's tree on one line.
pub fn write(output: &mut impl Write, sentence: &Sentence) -> io::Result<()> {
    if sentence.words.is_empty() {
        return Ok(());
    }
    let tree = Tree::from_sentence(sentence).map_err(|error| unwritable(error.to_string()))?;
    writeln!(output, "{tree}")
}
