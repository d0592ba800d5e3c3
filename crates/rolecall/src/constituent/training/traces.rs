//! How often the normaliser, which sees no traces, agrees with a treebank's.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use rolecall_corpus::score::Accuracy;
use rolecall_corpus::tree::{EMPTY_TAG, NodeId, Reader, Tree};

use super::corpus::{Corpus, Parsed};
use super::fit::{core_nodes, gold_nodes};
use crate::constituent::normalize::{Clause, Configuration, Site};
use crate::constituent::syntax::{MAX_CLIMB, Syntax};
use crate::{Error, Result};

const IN_PLACE: &str = "in place, no trace";

/// A phrase that the traces put in one of a verb's slots.
struct Key {
    phrase: NodeId,
    is_subject: bool,
    /// The kind of trace in the slot.
    kind: &'static str,
}

struct Traced<'a>(&'a Tree);

impl Traced<'_> {
    /// The empty element that is all of a node.
    fn trace(&self, node: NodeId) -> Option<&str> {
        let leaf = &self.0[self.0.leaves()[self.0[node].start]];
        leaf.word
            .as_deref()
            .filter(|_| leaf.label == EMPTY_TAG && self.0[node].end == self.0[node].start + 1)
    }

    fn indexed(&self, trace: &str) -> Option<NodeId> {
        let (_, index) = trace.rsplit_once('-')?;
        self.0.nodes().iter().position(|node| {
            !node.label.contains('=') && node.function_tags().any(|tag| tag == index)
        })
    }

    /// The noun phrase that a relative clause or a reduced one modifies.
    fn modified(&self, modifier: NodeId) -> Option<NodeId> {
        let parent = &self.0[self.0[modifier].parent?];
        parent
            .children
            .first()
            .copied()
            .filter(|&head| parent.category() == "NP" && head != modifier)
    }

    /// Follows a chain of traces to the words at its end.
    fn resolve(&self, mut node: NodeId) -> Option<NodeId> {
        for _ in 0..MAX_CLIMB {
            let parent = self.0[node].parent?;
            if self.0[node].category().starts_with("WH")
                && let Some(head) = self.modified(parent)
            {
                return Some(head);
            }
            node = match self.trace(node) {
                Some("*") => self.modified(parent)?,
                Some(trace) => self.indexed(trace)?,
                None => return Some(node),
            };
        }
        None
    }

    fn key(&self, slot: NodeId, is_subject: bool) -> Option<Key> {
        let expletive = self.0[slot]
            .children
            .iter()
            .find_map(|&child| self.trace(child).filter(|trace| trace.starts_with("*EXP*")));
        if let Some(trace) = expletive {
            return Some(Key {
                phrase: self.indexed(trace)?,
                is_subject,
                kind: "`*EXP*`: extraposition",
            });
        }
        let kind = match (
            self.trace(slot)
                .map(|trace| trace.split('-').next().unwrap_or_default()),
            is_subject,
        ) {
            (None, _) => IN_PLACE,
            (Some("*"), false) => "`*` as object: passive",
            (Some("*"), true) => "`*` as subject: raising",
            (Some("*PRO*"), _) => "`*PRO*`: control",
            (Some("*T*"), false) => "`*T*` as complement: relatives, questions, topics",
            (Some("*T*"), true) => "`*T*` as subject: relatives, questions",
            (Some("*RNR*" | "*ICH*"), _) => "`*RNR*`, `*ICH*`: shared or displaced",
            _ => return None,
        };
        Some(Key {
            phrase: self.resolve(slot)?,
            is_subject,
            kind,
        })
    }

    /// The verb's slots in base order.
    fn keys(&self, verb: NodeId) -> Vec<Key> {
        let tree = self.0;
        let has_tag = |node: NodeId, wanted| tree[node].function_tags().any(|tag| tag == wanted);
        let (mut complements, mut agent) = (Vec::new(), None);
        for &slot in tree[verb]
            .parent
            .iter()
            .flat_map(|&phrase| &tree[phrase].children)
            .filter(|&&slot| slot > verb && !has_tag(slot, "SBJ"))
        {
            let object = tree[slot]
                .children
                .last()
                .copied()
                .filter(|_| tree[slot].category() == "PP");
            match object {
                Some(object) if has_tag(object, "LGS") || has_tag(slot, "LGS") => {
                    agent = Some(Key {
                        phrase: slot,
                        is_subject: true,
                        kind: "`-LGS`: agent of a passive",
                    });
                }
                Some(object) if self.trace(object).is_some() => {
                    complements.extend(self.key(object, false))
                }
                _ => complements.extend(self.key(slot, false)),
            }
        }
        let clause = tree
            .ancestors(verb)
            .find(|&node| tree[node].category() != "VP");
        let slot = clause.and_then(|clause| {
            tree[clause]
                .children
                .iter()
                .copied()
                .find(|&child| has_tag(child, "SBJ"))
        });
        let subject = slot.and_then(|slot| self.key(slot, true));
        // An extraposed subject is no complement, while the subject of a passive is one.
        complements.retain(|key: &Key| {
            key.kind != IN_PLACE
                || subject
                    .as_ref()
                    .is_none_or(|subject| subject.phrase != key.phrase)
        });
        let subject =
            subject.filter(|subject| complements.iter().all(|key| key.phrase != subject.phrase));
        agent.or(subject).into_iter().chain(complements).collect()
    }
}

#[derive(Default)]
struct Agreement {
    unaided: Accuracy,
    ordered: Accuracy,
}

fn compare(traced: &Tree, parsed: &Parsed, totals: &mut BTreeMap<&str, Agreement>) {
    let syntax = Syntax::new(&parsed.tree);
    let spoken = Vec::from_iter(
        traced
            .leaves()
            .iter()
            .copied()
            .filter(|&leaf| traced[leaf].label != EMPTY_TAG),
    );
    let words_before =
        |position: usize| spoken.partition_point(|&leaf| traced[leaf].start < position);
    for frame in parsed.frames(false) {
        let (clause, core) = (
            Clause::new(&syntax, frame.predicate),
            core_nodes(&gold_nodes(&syntax, frame)),
        );
        let configuration = Configuration::new(&syntax, &clause, &core);
        let argument = |key: Key| {
            let node = syntax.node_over(
                words_before(traced[key.phrase].start),
                words_before(traced[key.phrase].end),
            )?;
            core.contains(&node).then_some((node, key))
        };
        let keys = Vec::from_iter(
            Traced(traced)
                .keys(spoken[frame.predicate])
                .into_iter()
                .filter_map(argument),
        );
        let order = Vec::from_iter(
            configuration
                .order()
                .filter(|node| keys.iter().any(|(keyed, _)| keyed == node)),
        );
        for (rank, (node, key)) in keys.iter().enumerate() {
            let agrees = |site| {
                !matches!(site, Site::Unknown | Site::Extra)
                    && (site == Site::Subject) == key.is_subject
            };
            let placed = configuration
                .placement(*node)
                .is_some_and(|placement| agrees(placement.site));
            for kind in [key.kind, "all that are not in place"]
                .into_iter()
                .take(if key.kind == IN_PLACE { 1 } else { 2 })
            {
                let total = totals.entry(kind).or_default();
                total.unaided.add(agrees(clause.place(&syntax, *node).site));
                total.ordered.add(placed && order.get(rank) == Some(node));
            }
        }
    }
}

/// A Markdown table over the gold core arguments in `corpus` that the trees in `treebank`, one for
/// each of its sentences, put in a slot of their verb.
pub fn trace_agreement(corpus: &Path, treebank: &Path) -> Result<String> {
    let input = |error: rolecall_corpus::Error| Error::Input(error.in_file(treebank).to_string());
    let mut traced = BTreeMap::new();
    for tree in Reader::new(rolecall_corpus::open(treebank).map_err(input)?) {
        let (_, tree) = tree.map_err(input)?;
        let spoken = tree
            .words()
            .zip(tree.tags())
            .filter(|&(_, tag)| tag != EMPTY_TAG);
        traced.insert(
            Vec::from_iter(spoken.map(|(word, _)| crate::text::normalize_word(word).into_owned())),
            tree,
        );
    }
    let mut totals = BTreeMap::new();
    for parsed in &Corpus::read(&[corpus.to_owned()])?.parsed {
        let words = Vec::from_iter(
            parsed
                .tree
                .words()
                .map(|word| crate::text::normalize_word(word).into_owned()),
        );
        if let Some(tree) = traced.get(&words) {
            compare(tree, parsed, &mut totals);
        }
    }
    if totals.is_empty() {
        return Err(Error::Input(format!(
            "{}: no tree has the words of a sentence in {}",
            treebank.display(),
            corpus.display()
        )));
    }
    let mut table = "| the treebank has | arguments | from the tree alone, % | with the arguments known, % |\n|---|---|---|---|\n".to_owned();
    for (kind, Agreement { unaided, ordered }) in totals {
        let _ = writeln!(
            table,
            "| {kind} | {} | {:.1} | {:.1} |",
            unaided.total,
            unaided.percent(),
            ordered.percent()
        );
    }
    Ok(table)
}
