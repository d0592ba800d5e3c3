//! From frames to statements: who did what to whom, in a form to count.
//!
//! Each frame is read as an `event`, whose `participants` are conjuncts with a `key` each. `nesting`
//! finds the frame that governs it, `effect` what that one does to it, and `stance` whether it is
//! affirmed in the end, and by whom. `assemble` makes the rows. They use only what a stored record
//! holds, which has no parts of speech: `class` stands in for those.

mod assemble;
mod class;
mod conjuncts;
mod effect;
mod event;
mod key;
mod lexicon;
mod names;
mod naming;
mod nesting;
mod participants;
pub(crate) mod rows;
mod sharing;
mod stance;
mod status;
#[cfg(test)]
mod tests;
mod verb_group;
mod verbs;
mod words;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Document, PredicateKind, Record};
use naming::Naming;
pub(crate) use naming::{CLUSTERS, as_key};
pub use status::Status;

/// One event with one agent and one patient: a row of the table of statements.
///
/// A *key* is a phrase in a form to count: in lower case, and either a whole name or the head noun
/// with the nouns compounded to it. A clause has none.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Statement {
    /// The index of its sentence in the document.
    pub sentence: usize,
    /// Its own index among the document's statements.
    pub statement: usize,
    /// Who acts, as written, less a leading preposition.
    pub agent: Option<String>,
    /// What is acted on or changes; the subject of a linking verb.
    pub patient: Option<String>,
    /// Who gets it.
    pub recipient: Option<String>,
    /// The agent's key: `americans` for *millions of Americans*.
    pub agent_key: Option<String>,
    /// The patient's key.
    pub patient_key: Option<String>,
    /// The recipient's key.
    pub recipient_key: Option<String>,
    /// The lemma, with its particle (`call off`) or a light verb's noun (`make decision`).
    pub verb: String,
    /// The PropBank sense; for a light verb, the noun's.
    pub roleset: String,
    /// A verb, or under [`StatementOptions::nouns`] a noun.
    pub kind: PredicateKind,
    /// What a linking verb says of its subject: *cold* in *the soup is cold*.
    pub attribute: Option<String>,
    /// When, as written. Here and in the next four, several phrases are joined by `; `.
    pub time: Option<String>,
    /// Where.
    pub place: Option<String>,
    /// How.
    pub manner: Option<String>,
    /// Why.
    pub cause: Option<String>,
    /// What for.
    pub purpose: Option<String>,
    /// Whether the event is said not to happen: *not*, *nobody*, *refused to*.
    pub negated: bool,
    /// `will`, `would`, `can`, `could`, `may`, `might`, `must`, `shall` or `should`.
    pub modality: Option<&'static str>,
    /// Whether the writer asserts the event.
    pub status: Status,
    /// The key of whoever says or believes it.
    pub reported_by: Option<String>,
    /// The index of the statement that has this one's clause as an argument.
    pub parent: Option<usize>,
    /// That of the least sure of its verb, agent and patient.
    pub confidence: f64,
    /// Where the verb starts in the document, in code points.
    pub start: usize,
    /// Where the verb ends.
    pub end: usize,
    /// The sentence.
    #[serde(serialize_with = "as_str")]
    pub text: Arc<str>,
}

fn as_str<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(text)
}

/// Which statements to make, and what to call their participants.
/// Start from `StatementOptions::default()` and set fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StatementOptions {
    /// Adds the events that nouns name, if they have an agent or a patient:
    /// *the army's attack on the town*.
    pub nouns: bool,
    /// The input's key or column whose value is the key of *I* and *me*, in
    /// [`Record::statements`].
    pub speaker_field: Option<String>,
    /// Replaces each of these keys, which are in lower case, by your own.
    #[serde(deserialize_with = "with_keys")]
    pub aliases: BTreeMap<String, String>,
}

fn with_keys<'de, D: Deserializer<'de>>(aliases: D) -> Result<BTreeMap<String, String>, D::Error> {
    let typed = BTreeMap::<String, String>::deserialize(aliases)?.into_iter();
    Ok(typed.map(|(key, alias)| (as_key(&key), alias)).collect())
}

impl Document {
    /// Who did what to whom: a statement for each event, and for each conjunct of its agent,
    /// patient and recipient, in the order of the verbs.
    pub fn statements(&self) -> Vec<Statement> {
        self.statements_with(&StatementOptions::default())
    }

    /// Like [`statements`](Self::statements), with nouns or aliases.
    pub fn statements_with(&self, options: &StatementOptions) -> Vec<Statement> {
        statements(self, None, options).collect()
    }
}

impl Record {
    /// The document's statements, or none if there is no document. The input's other keys may name
    /// the speaker, and hold coreference `clusters`: lists of `[start, end]` in code points.
    pub fn statements(&self, options: &StatementOptions) -> Vec<Statement> {
        each_statement(self, options).collect()
    }
}

/// Like [`Record::statements`], one at a time: a record may have a million.
pub fn each_statement<'a>(
    record: &'a Record,
    options: &'a StatementOptions,
) -> impl Iterator<Item = Statement> + 'a {
    let document = record.document().ok().into_iter();
    document.flat_map(|document| statements(document, record.meta_json(), options))
}

fn statements<'a>(
    document: &'a Document,
    meta: Option<&str>,
    options: &'a StatementOptions,
) -> impl Iterator<Item = Statement> + use<'a> {
    let naming = Naming::new(document, meta, options);
    let mut count = 0;
    let rows = move |(index, sentence)| {
        assemble::rows(sentence, index, &mut count, options.nouns, &naming)
    };
    let sentences = document.sentences().iter().enumerate();
    sentences
        .flat_map(rows)
        .flat_map(assemble::Rows::into_statements)
}
