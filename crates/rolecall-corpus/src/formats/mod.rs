//! The corpus formats, each with a reader that goes on after a bad sentence, and a writer.
//!
//! A sentence that a format cannot hold makes its writer fail with [`io::ErrorKind::InvalidInput`]
//! before any of that sentence is written.

pub(crate) mod brackets;
pub mod conll;
pub mod conll2005;
pub mod conll2012;
pub mod conllu;
mod guess;
pub mod props;
pub mod ptb;
pub(crate) mod table;

use std::io::{self, BufRead, Write};

use crate::{Error, Sentence};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Conll,
    Conll2012,
    Conll2005,
    Props,
    Conllu,
    Ptb,
}

/// Each sentence of a stream, or what is wrong with it.
pub type Sentences<'a> = Box<dyn Iterator<Item = Result<Sentence, Error>> + Send + 'a>;

impl Format {
    pub const ALL: [Self; 6] = [
        Self::Conll,
        Self::Conll2012,
        Self::Conll2005,
        Self::Props,
        Self::Conllu,
        Self::Ptb,
    ];

    pub fn read<'a>(self, input: impl BufRead + Send + 'a) -> Sentences<'a> {
        match self {
            Self::Conll => Box::new(conll::Reader::new(input)),
            Self::Conll2012 => Box::new(conll2012::read(input)),
            Self::Conll2005 => Box::new(conll2005::read(input)),
            Self::Props => Box::new(props::read(input)),
            Self::Conllu => Box::new(conllu::read(input)),
            Self::Ptb => Box::new(ptb::read(input)),
        }
    }

    /// The output of several calls may be joined into one file.
    pub fn write(self, output: &mut impl Write, sentences: &[Sentence]) -> io::Result<()> {
        let write = match self {
            Self::Conll2012 => return conll2012::write(output, sentences),
            Self::Conll => conll::write,
            Self::Conll2005 => conll2005::write,
            Self::Props => props::write,
            Self::Conllu => conllu::write,
            Self::Ptb => ptb::write,
        };
        sentences
            .iter()
            .try_for_each(|sentence| write(output, sentence))
    }
}

/// Numbers sentences within their document, for formats that do not.
fn numbered(
    sentences: impl Iterator<Item = Result<Sentence, Error>>,
) -> impl Iterator<Item = Result<Sentence, Error>> {
    let mut document = String::new();
    let mut count = 0;
    sentences.map(move |mut result| {
        if let Ok(sentence) = &mut result {
            if sentence.document != document {
                document.clone_from(&sentence.document);
                count = 0;
            }
            sentence.number = count;
        }
        count += 1;
        result
    })
}
