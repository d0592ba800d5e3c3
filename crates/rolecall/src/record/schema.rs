//! The JSON record. It is written and read back through these types alone.
//!
//! A person who corrects a record may leave most keys out, so they are optional here even where
//! `label` always writes them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Explanation, PredicateKind};

/// Declares a struct whose absent fields are left out of its JSON, and the list of its keys.
macro_rules! object {
    ($(#[$doc:meta])* $name:ident<$($parameter:tt),*> { $($(#[$more:meta])* $key:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Serialize, Deserialize)]
        pub(super) struct $name<$($parameter),*> {$(
            $(#[$more])*
            #[serde(skip_serializing_if = "Option::is_none")]
            pub $key: Option<$type>,
        )*}

        impl<$($parameter),*> Default for $name<$($parameter),*> {
            fn default() -> Self {
                Self { $($key: None),* }
            }
        }

        impl<$($parameter),*> $name<$($parameter),*> {
            #[allow(dead_code)]
            pub const KEYS: &'static [&'static str] = &[$(stringify!($key)),*];
        }
    };
}

object! {
    /// `S` is the list of sentences, so that a long record is written a sentence at a time.
    Record<'a, S> {
        #[serde(borrow)]
        id: &'a RawValue,
        source: Cow<'a, str>,
        line: usize,
        text: Cow<'a, str>,
        sentences: S,
        complete: bool,
        warnings: Vec<Warning<'a>>,
        error: Cow<'a, str>,
        code: Cow<'a, str>,
        #[serde(borrow)]
        meta: &'a RawValue,
    }
}

/// A record as it is read.
pub(super) type Stored<'a> = Record<'a, Vec<Sentence<'a>>>;

object! {
    Warning<'a> {
        code: Cow<'a, str>,
        message: Cow<'a, str>,
    }
}

object! {
    Sentence<'a> {
        start: usize,
        end: usize,
        tokens: Vec<Word<'a>>,
        frames: Vec<Frame<'a>>,
        complete: bool,
    }
}

object! {
    /// A token or, with its index, a particle.
    Word<'a> {
        text: Cow<'a, str>,
        start: usize,
        end: usize,
        token: usize,
        tokens: [usize; 2],
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Frame<'a> {
    pub predicate: Phrase<'a>,
    #[serde(default)]
    pub arguments: Vec<Phrase<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Cow<'a, Explanation>>,
}

object! {
    /// A predicate or an argument.
    Phrase<'a> {
        role: Cow<'a, str>,
        function: Cow<'a, str>,
        text: Cow<'a, str>,
        token: usize,
        tokens: [usize; 2],
        start: usize,
        end: usize,
        head: usize,
        lemma: Cow<'a, str>,
        roleset: Cow<'a, str>,
        kind: PredicateKind,
        confidence: f64,
        description: Cow<'a, str>,
        particles: Vec<Word<'a>>,
    }
}

impl<'a> Stored<'a> {
    pub fn parse(json: &'a str) -> Result<Self, String> {
        let record: Self =
            serde_json::from_str(json).map_err(|error| format!("this is not a record: {error}"))?;
        if record.sentences.is_none() && record.error.is_none() {
            let expected = "expected what `rolecall label --to jsonl` writes";
            return Err(format!("the record has no \"sentences\"; {expected}"));
        }
        Ok(record)
    }
}
