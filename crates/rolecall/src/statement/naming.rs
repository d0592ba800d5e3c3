//! What the user knows of participants: the speaker, coreference clusters and aliases.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::StatementOptions;
use super::key::Core;
use super::words::Words;
use crate::Document;

/// The input's key for coreference clusters.
pub(crate) const CLUSTERS: &str = "clusters";

/// A start and an end in the document, in code points.
type Mention = (usize, usize);

pub(super) struct Naming<'a> {
    speaker: Option<String>,
    /// For each pronoun in a cluster, by its start, the key of the cluster's first other mention.
    referents: FxHashMap<usize, String>,
    aliases: &'a BTreeMap<String, String>,
}

impl<'a> Naming<'a> {
    pub fn new(document: &Document, meta: Option<&str>, options: &'a StatementOptions) -> Self {
        let meta = meta.filter(|meta| options.speaker_field.is_some() || meta.contains(CLUSTERS));
        let meta: Option<Map<String, Value>> =
            meta.and_then(|meta| serde_json::from_str(meta).ok());
        let field = |name: &str| {
            let meta = meta.as_ref()?;
            let in_any_case = || meta.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
            meta.get(name).or_else(|| Some(in_any_case()?.1))
        };
        let clusters = field(CLUSTERS).and_then(clusters).unwrap_or_default();
        Self {
            speaker: options
                .speaker_field
                .as_deref()
                .and_then(field)
                .and_then(speaker),
            referents: referents(document, &clusters),
            aliases: &options.aliases,
        }
    }

    pub fn key(&self, words: &Words, core: &Core) -> String {
        let known = core.pronoun(words).and_then(|pronoun| {
            let start = words.sentence.tokens()[core.words.start].chars().start;
            let speaker = self.speaker.as_ref().filter(|_| pronoun == "i");
            speaker.or_else(|| self.referents.get(&start))
        });
        let key = known.cloned().unwrap_or_else(|| core.key(words));
        self.aliases.get(&key).cloned().unwrap_or(key)
    }
}

/// A key as a person may type it, in the spelling of keys.
pub(crate) fn as_key(text: &str) -> String {
    let words = text.split_whitespace().map(crate::text::normalize_word);
    Vec::from_iter(words).join(" ").to_lowercase()
}

fn speaker(value: &Value) -> Option<String> {
    match value {
        Value::String(name) => Some(as_key(name)).filter(|key| !key.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// A table's cell holds the lists as text, where Python writes pairs in round brackets.
fn clusters(value: &Value) -> Option<Vec<Vec<Mention>>> {
    match value {
        Value::String(text) => serde_json::from_str(&text.replace('(', "[").replace(')', "]")).ok(),
        lists => serde::Deserialize::deserialize(lists).ok(),
    }
}

fn referents(document: &Document, clusters: &[Vec<Mention>]) -> FxHashMap<usize, String> {
    let sentences = document.sentences();
    let mut seen: FxHashMap<usize, Words> = FxHashMap::default();
    let mut key_unless_pronoun = |&(start, end): &Mention| {
        let index = sentences.partition_point(|sentence| sentence.chars().end <= start);
        let sentence = sentences.get(index)?;
        let words = seen.entry(index).or_insert_with(|| Words::new(sentence));
        let tokens = sentence.tokens();
        let first = tokens.partition_point(|token| token.chars().end <= start);
        let phrase = first..tokens.partition_point(|token| token.chars().start < end);
        let core = Core::find(words, &phrase, first)?;
        core.pronoun(words).is_none().then(|| core.key(words))
    };
    let mut referents = FxHashMap::default();
    for cluster in clusters {
        let mut mentions = cluster.clone();
        mentions.sort_unstable();
        if let Some(key) = mentions.iter().find_map(&mut key_unless_pronoun) {
            referents.extend(mentions.iter().map(|&(start, _)| (start, key.clone())));
        }
    }
    referents
}
