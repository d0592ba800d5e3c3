//! The constituent engine: roles from a Penn tree, by base-argument-configuration features.
//! Section, figure and table numbers are those of the paper that docs/constituent.md describes.
//!
//! A tree is given or parsed, [`verbs`] picks predicates and rolesets, [`identify`] finds arguments,
//! [`normalize`] returns the core ones to their base positions, and [`classify`] gives roles.

mod classifier;
mod classify;
mod constraints;
mod features;
mod identify;
mod lexicon;
mod model;
mod normalize;
mod parser;
mod roles;
mod syntax;
#[cfg(all(test, feature = "training"))]
mod tests;
#[cfg(feature = "training")]
pub mod training;
mod verbs;

use std::sync::OnceLock;

use model::Model;
use parser::Parser;
use rolecall_corpus::tree::Tree;
use syntax::Syntax;
pub(crate) use syntax::tree_of;

use crate::encoder::FrozenEncoder;
use crate::engine::{Analysis, Engine, Query};
use crate::store::container::Container;
use crate::{EngineKind, Error, Result};

const BATCH_WORDS: usize = 512;

pub(crate) struct ConstituentEngine {
    source: String,
    model: Model,
    parser: Option<Parser>,
    /// Opened by the first sentence that comes without a tree.
    encoder: OnceLock<std::result::Result<FrozenEncoder, String>>,
}

impl ConstituentEngine {
    pub fn load(file: &Container) -> Result<Self> {
        let (model, parser) = Model::read(file)?;
        Ok(Self {
            source: file.source().to_owned(),
            model,
            parser,
            encoder: OnceLock::new(),
        })
    }

    fn parser(&self) -> Result<(&Parser, &FrozenEncoder)> {
        let refuse = |cause: &str| Error::Model(format!("{}: {cause}", self.source));
        let parser = self.parser.as_ref().ok_or_else(|| {
            refuse("this model has no parser; give it trees, as `ptb` or `conll`")
        })?;
        let encoder = self
            .encoder
            .get_or_init(|| parser.open_encoder().map_err(|error| error.to_string()));
        Ok((parser, encoder.as_ref().map_err(|cause| refuse(cause))?))
    }

    fn parse(&self, sentences: &[&[&str]]) -> Result<Vec<Tree>> {
        if sentences.is_empty() {
            return Ok(Vec::new());
        }
        let (parser, encoder) = self.parser()?;
        parser.parse(encoder, sentences)
    }
}

impl Engine for ConstituentEngine {
    fn analyse(&self, queries: &[Query]) -> Result<Vec<Analysis>> {
        let unparsed = Vec::from_iter(
            queries
                .iter()
                .filter(|query| query.tree.is_none())
                .map(|query| query.words),
        );
        let mut parsed = self.parse(&unparsed)?.into_iter();
        let analyse = |query: &Query| {
            let own = query.tree.is_none().then(|| parsed.next()).flatten();
            let label = |tree| {
                self.model
                    .label(&Syntax::new(tree), query.predicates, query.explain)
            };
            Analysis {
                frames: query.tree.or(own.as_ref()).map(label).unwrap_or_default(),
                tree: own,
                arcs: Vec::new(),
            }
        };
        Ok(queries.iter().map(analyse).collect())
    }

    fn kind(&self) -> EngineKind {
        EngineKind::Constituent
    }

    fn words_that_fit(&self, words: &[&str]) -> usize {
        words.len()
    }

    fn batch_words(&self) -> usize {
        BATCH_WORDS
    }
}
