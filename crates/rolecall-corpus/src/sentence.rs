//! A sentence with its PropBank frames, as every corpus format holds it.

use serde::{Deserialize, Serialize};

/// Rolesets that PropBank gives to auxiliary verbs.
const AUXILIARY_ROLESETS: [&str; 5] = ["be.03", "have.01", "have.02", "do.01", "go.04"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sentence {
    pub document: String,
    /// Position in the document, from 0.
    pub number: usize,
    /// First line in the file that it was read from, from 1; 0 when there is no file.
    pub line: usize,
    pub words: Vec<String>,
    /// A Penn tag for each word, or empty when all are unknown; see [`Sentence::tag`].
    pub tags: Vec<String>,
    /// A parse bit such as `(NP*` for each word, or empty when unknown.
    pub parse_bits: Vec<String>,
    /// In the order of their predicates.
    pub frames: Vec<Frame>,
    /// Whether an unmarked word may still be a predicate.
    pub partial: bool,
    /// Its lines, if it was read from CoNLL-U.
    #[serde(skip)]
    pub original: crate::conllu::Original,
}

impl Sentence {
    /// The tag of a word, where it is known.
    pub fn tag(&self, word: usize) -> Option<&str> {
        let tag = self.tags.get(word)?;
        (tag != crate::UNKNOWN_TAG).then_some(tag)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The word that carries the roleset.
    pub predicate: usize,
    pub frame_file: String,
    pub roleset: String,
    /// Arguments and the `V` and `C-V` pieces, by their start.
    pub spans: Vec<Span>,
}

impl Frame {
    /// Puts the predicate's words and the arguments in order.
    pub fn new(
        predicate: usize,
        frame_file: &str,
        roleset: &str,
        particles: impl Iterator<Item = usize>,
        arguments: impl Iterator<Item = Span>,
    ) -> Self {
        let mut spans = predicate_spans(predicate, particles);
        spans.extend(arguments);
        spans.sort_by_key(|span| span.start);
        Self {
            predicate,
            frame_file: frame_file.to_owned(),
            roleset: roleset.to_owned(),
            spans,
        }
    }

    /// `give_up` and `07` for the roleset `give_up.07`.
    pub fn stem_and_sense(&self) -> (&str, &str) {
        self.roleset.rsplit_once('.').unwrap_or((&self.roleset, ""))
    }

    /// The roleset with this stem and sense, or none unless both are known.
    pub(crate) fn roleset_of(stem: &str, sense: &str) -> String {
        if stem.is_empty() || sense.is_empty() {
            String::new()
        } else {
            format!("{stem}.{sense}")
        }
    }
}

/// `V` for the run of words around the predicate, and `C-V` for each other run.
pub fn predicate_spans(predicate: usize, particles: impl Iterator<Item = usize>) -> Vec<Span> {
    let mut words: Vec<usize> = particles.chain([predicate]).collect();
    words.sort_unstable();
    words.dedup();
    let span = |run: &[usize]| {
        let role = if run.contains(&predicate) { "V" } else { "C-V" };
        Span::new(role, run[0], run[run.len() - 1] + 1)
    };
    words.chunk_by(|a, b| a + 1 == *b).map(span).collect()
}

/// Words `start..end` with their role.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub role: String,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(role: impl Into<String>, start: usize, end: usize) -> Self {
        let role = role.into();
        Self { role, start, end }
    }

    /// Whether this is a piece of the predicate rather than an argument.
    pub fn is_predicate(&self) -> bool {
        self.role == "V" || self.role == "C-V"
    }
}

/// `ARG0` for `R-ARG0` and `C-ARG0`, which mean what it does.
pub fn plain_role(role: &str) -> &str {
    role.trim_start_matches("R-").trim_start_matches("C-")
}

/// The word class of a predicate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PredicateKind {
    Verb,
    Auxiliary,
    Noun,
    Adjective,
}

impl PredicateKind {
    /// As the JSON record spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Verb => "verb",
            Self::Auxiliary => "auxiliary",
            Self::Noun => "noun",
            Self::Adjective => "adjective",
        }
    }

    /// The kind of a predicate with this roleset and Penn tag.
    pub fn of(roleset: &str, tag: &str) -> Self {
        if AUXILIARY_ROLESETS.contains(&roleset) {
            Self::Auxiliary
        } else if tag.starts_with("NN") {
            Self::Noun
        } else if tag.starts_with("JJ") {
            Self::Adjective
        } else {
            Self::Verb
        }
    }
}
