//! What may change from one call to the next.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};

use crate::{Abbreviations, Decode, Error, PredicateKind, Result};

/// How to label. Start from the default and set fields:
///
/// ```
/// let mut options = rolecall::Options::default();
/// options.predicates = rolecall::Predicates::Content;
/// options.min_confidence = 0.8;
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    #[serde(skip)]
    pub(crate) stop: Stop,
    /// Which of the predicates that the model finds get a frame. Given ones always do.
    pub predicates: Predicates,
    /// How arguments are picked.
    pub decode: Decode,
    /// Arguments below this confidence are dropped; frames never are. The default is 0.
    pub min_confidence: f64,
    /// Whether to split a text into sentences, as by default, or take it as one.
    pub split: bool,
    /// Further words whose period does not end a sentence. The default is none.
    #[serde(skip_serializing_if = "Abbreviations::is_empty")]
    pub abbreviations: Abbreviations,
    /// Whether a serialised sentence lists its tokens, as by default.
    pub tokens: bool,
    /// A longer sentence is labelled in pieces, with a warning. The default is 256.
    pub max_words: usize,
    /// Whether each frame has an [`Explanation`](crate::Explanation). Only the constituent engine can.
    pub explain: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            stop: Stop::default(),
            predicates: Predicates::default(),
            decode: Decode::default(),
            min_confidence: 0.0,
            split: true,
            abbreviations: Abbreviations::default(),
            tokens: true,
            max_words: 256,
            explain: false,
        }
    }
}

impl Options {
    /// Checks that each value is in range. Every call that labels does so too.
    pub fn validate(&self) -> Result<()> {
        let fault = if !(0.0..=1.0).contains(&self.min_confidence) {
            format!(
                "the minimum confidence must be from 0 to 1, not {}",
                self.min_confidence
            )
        } else if self.max_words == 0 {
            "the maximum number of words must be at least 1".into()
        } else {
            return Ok(());
        };
        Err(Error::Options(fault))
    }
}

/// Ends the calls that share some options, after the batches that are under way.
#[derive(Clone, Debug, Default)]
pub struct Stop(Option<Arc<AtomicBool>>);

impl Stop {
    /// The handle that stops the calls made with `options` from now on.
    pub fn attach(options: &mut Options) -> Self {
        options.stop = Self(Some(Arc::default()));
        options.stop.clone()
    }

    /// May be called from any thread.
    pub fn request(&self) {
        if let Some(requested) = &self.0 {
            requested.store(true, Ordering::Relaxed);
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        match &self.0 {
            Some(requested) if requested.load(Ordering::Relaxed) => {
                Err(Error::Options("the call was stopped".into()))
            }
            _ => Ok(()),
        }
    }
}

/// It has no bearing on results, so it takes no part in comparing options.
impl PartialEq for Stop {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A choice among the kinds of predicates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Predicates {
    /// Verbs, auxiliaries, nouns and adjectives.
    #[default]
    All,
    /// Verbs and auxiliaries.
    Verbs,
    /// All but auxiliaries.
    Content,
}

impl Predicates {
    /// Whether predicates of this kind are among the chosen.
    pub fn include(self, kind: PredicateKind) -> bool {
        match self {
            Self::All => true,
            Self::Verbs => matches!(kind, PredicateKind::Verb | PredicateKind::Auxiliary),
            Self::Content => kind != PredicateKind::Auxiliary,
        }
    }
}
