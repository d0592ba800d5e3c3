//! Argument identification (Figure 2): each candidate is core, non-core or no argument.

use rolecall_corpus::tree::NodeId;

use super::classifier::Classifier;
use super::features::{Predicate, Values, describe_candidate};
use super::roles::Class;

pub(super) const NONE: &str = "none";

/// Under joint decoding, a class stays open down to this probability.
const PLAUSIBLE: f32 = 0.05;

/// The identifier's label for an argument. The baseline's does not tell the classes apart.
pub(super) fn label_of(class: Option<Class>) -> &'static str {
    match class {
        Some(Class::Core) => "core",
        Some(Class::NonCore) => "non-core",
        None => "argument",
    }
}

/// A candidate that may be an argument.
pub(super) struct Identified {
    pub node: NodeId,
    pub values: Values,
    /// What it may be, with probabilities, best first. The class `None` stands for either.
    pub classes: Vec<(Option<Class>, f32)>,
    /// The probability that it is no argument; 0 once that is ruled out.
    pub none: f32,
}

impl Identified {
    pub fn is_likely_core(&self) -> bool {
        matches!(self.classes[..], [(Some(Class::Core), probability), ..] if probability > self.none)
    }
}

/// Weighs one node. `None` if it is no argument.
pub(super) fn judge(
    identifier: &Classifier,
    predicate: &Predicate,
    node: NodeId,
    floor: f32,
) -> Option<Identified> {
    let values = describe_candidate(predicate, node);
    let probabilities = identifier.probabilities(&values)?;
    let probability = |label| {
        identifier
            .labels
            .iter()
            .position(|known| known == label)
            .map(|index| probabilities[index])
    };
    let all = [Some(Class::Core), Some(Class::NonCore), None].into_iter();
    let mut classes =
        Vec::from_iter(all.filter_map(|class| {
            Some((class, probability(label_of(class)).filter(|&p| p >= floor)?))
        }));
    classes.sort_by(|a, b| b.1.total_cmp(&a.1));
    (!classes.is_empty()).then(|| Identified {
        node,
        values,
        classes,
        none: probability(NONE).unwrap_or(0.0),
    })
}

/// The possible arguments, in order. Unless `joint`, each is decided here, as in the paper.
pub(super) fn identify(
    identifier: &Classifier,
    predicate: &Predicate,
    joint: bool,
) -> Vec<Identified> {
    let candidates = predicate
        .syntax
        .candidates(predicate.clause.predicate)
        .into_iter();
    let mut found =
        Vec::from_iter(candidates.filter_map(|node| judge(identifier, predicate, node, PLAUSIBLE)));
    if !joint {
        found.retain(|candidate| candidate.classes[0].1 > candidate.none);
        // Only a PP and its children overlap, and the likelier stays.
        let tree = predicate.syntax.tree;
        let rivals = Vec::from_iter(
            found
                .iter()
                .map(|candidate| (candidate.node, candidate.classes[0].1)),
        );
        found.retain(|candidate| {
            let (node, probability) = (candidate.node, candidate.classes[0].1);
            let beats = |&(rival, odds): &(NodeId, f32)| {
                tree[node].parent == Some(rival) && odds >= probability
                    || tree[rival].parent == Some(node) && odds > probability
            };
            !rivals.iter().any(beats)
        });
        for candidate in &mut found {
            candidate.classes.truncate(1);
            candidate.none = 0.0;
        }
    }
    found
}
