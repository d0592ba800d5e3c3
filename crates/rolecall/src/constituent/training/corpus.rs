//! Sentences with their trees.

use std::path::{Path, PathBuf};

use rolecall_corpus::frames::Inventory;
use rolecall_corpus::tree::Tree;
use rolecall_corpus::{Frame, Sentence};

use super::Report;
use crate::constituent::lexicon::Lexicon;
use crate::constituent::syntax::tree_of;
use crate::{Error, PredicateKind, Result};

pub(in crate::constituent) struct Parsed {
    pub sentence: Sentence,
    pub tree: Tree,
}

impl Parsed {
    /// The frames of verbs and auxiliaries, and with `nominals` all.
    pub fn frames(&self, nominals: bool) -> impl Iterator<Item = &Frame> {
        self.sentence.frames.iter().filter(move |frame| {
            let kind = PredicateKind::of(
                &frame.roleset,
                self.sentence.tag(frame.predicate).unwrap_or_default(),
            );
            nominals || matches!(kind, PredicateKind::Verb | PredicateKind::Auxiliary)
        })
    }
}

#[derive(Default)]
pub(in crate::constituent) struct Corpus {
    pub parsed: Vec<Parsed>,
    unparsed: Vec<Sentence>,
}

impl Corpus {
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut corpus = Self::default();
        for path in paths {
            for sentence in crate::read::corpus::read_corpus(path)? {
                match tree_of(&sentence).and_then(std::result::Result::ok) {
                    Some(tree) => corpus.parsed.push(Parsed { sentence, tree }),
                    None => corpus.unparsed.push(sentence),
                }
            }
        }
        if corpus
            .parsed
            .iter()
            .all(|parsed| parsed.sentence.frames.is_empty())
        {
            let names =
                Vec::from_iter(paths.iter().map(|path| path.display().to_string())).join(", ");
            return Err(Error::Input(format!(
                "{names}: no sentence has both a frame and a tree; the constituent engine needs tags and parse bits, as in `conll`"
            )));
        }
        Ok(corpus)
    }

    pub fn lexicon(&self, frames: Option<&Path>, report: Report) -> Result<Lexicon> {
        let inventory = frames
            .map(Inventory::read_dir)
            .transpose()
            .map_err(|error| Error::Input(error.to_string()))?;
        for skipped in inventory.iter().flat_map(|(_, skipped)| skipped) {
            report(&format!("skipped {skipped}"));
        }
        report(&format!(
            "{} sentences with trees, and {} without that only add to the lexicon",
            self.parsed.len(),
            self.unparsed.len()
        ));
        let parsed = Vec::from_iter(self.parsed.iter().map(|parsed| &parsed.sentence));
        Ok(Lexicon::new(
            &parsed,
            &Vec::from_iter(&self.unparsed),
            inventory.as_ref().map(|(inventory, _)| inventory),
        ))
    }
}
