//! The paper's measures, on the verbs of a corpus with predicates given.

use std::collections::HashSet;
use std::hash::Hash;

use rolecall_corpus::score::{Accuracy, Counts, arguments};
use rolecall_corpus::tree::Tree;
use rolecall_corpus::{Frame, Span};

use super::corpus::Parsed;
use super::fit::gold_nodes;
use crate::constituent::classify::Labelled;
use crate::constituent::features::{Predicate, describe_candidate};
use crate::constituent::identify::{Identified, identify, judge};
use crate::constituent::model::Model;
use crate::constituent::roles::Class;
use crate::constituent::syntax::Syntax;

#[derive(Default)]
pub(super) struct Measures {
    /// Spans alone.
    pub identification: Counts,
    /// Spans, each as core or non-core.
    pub three_way: Counts,
    /// Arguments with their roles, as `rolecall eval` counts them.
    pub labelled: Counts,
    pub rolesets: Accuracy,
}

/// Where the arguments to be classified come from.
#[derive(Clone, Copy)]
pub(super) enum Given<'a> {
    /// The gold spans, each known to be core or non-core (section 7.1).
    SpansAndClasses,
    Spans,
    /// The identifier, on the gold tree (section 7.2).
    GoldTrees,
    /// The identifier, on these trees (section 7.3).
    Trees(&'a [Tree]),
}

pub(super) fn compare<T: Eq + Hash>(
    gold: impl Iterator<Item = T>,
    predicted: impl Iterator<Item = T>,
) -> Counts {
    let (gold, predicted) = (
        HashSet::<T>::from_iter(gold),
        HashSet::<T>::from_iter(predicted),
    );
    let correct = gold.intersection(&predicted).count();
    Counts {
        correct,
        excess: predicted.len() - correct,
        missed: gold.len() - correct,
    }
}

pub(super) fn measure(model: &Model, sentences: &[Parsed], given: Given) -> Measures {
    let mut measures = Measures::default();
    for (index, parsed) in sentences.iter().enumerate() {
        let syntax = Syntax::new(if let Given::Trees(trees) = given {
            &trees[index]
        } else {
            &parsed.tree
        });
        for frame in parsed.frames(false) {
            let sense = model.verbs.sense(&syntax, frame.predicate, false);
            measures.rolesets.add(sense.roleset == frame.roleset);
            let predicate = model.verbs.predicate(&syntax, &sense);
            let labelled = model
                .roles
                .classify(&predicate, candidates(model, &predicate, frame, given));
            let span = |argument: &Labelled| {
                let node = &syntax.tree[argument.candidate.node];
                Span::new(argument.role, node.start, node.end)
            };
            let both = [frame.spans.clone(), labelled.iter().map(span).collect()];
            let [gold, predicted] = both
                .map(|spans| Vec::from_iter(spans.into_iter().filter(|span| !span.is_predicate())));
            let extent = |span: &Span| (span.start, span.end);
            let classed = |span: &Span| (extent(span), Class::of(&span.role));
            let whole = |spans| {
                arguments(spans)
                    .into_iter()
                    .map(|argument| (argument.role, argument.extents))
            };
            measures.identification +=
                compare(gold.iter().map(extent), predicted.iter().map(extent));
            measures.three_way += compare(gold.iter().map(classed), predicted.iter().map(classed));
            measures.labelled += compare(whole(&gold), whole(&predicted));
        }
    }
    measures
}

fn candidates(
    model: &Model,
    predicate: &Predicate,
    frame: &Frame,
    given: Given,
) -> Vec<Identified> {
    let gold = || gold_nodes(predicate.syntax, frame).into_iter();
    match given {
        Given::SpansAndClasses => {
            let known = |(node, role): (_, String)| Identified {
                node,
                values: describe_candidate(predicate, node),
                classes: vec![(Some(Class::of(&role)), 1.0)],
                none: 0.0,
            };
            gold().map(known).collect()
        }
        Given::Spans => {
            let judged =
                gold().filter_map(|(node, _)| judge(&model.identifier, predicate, node, 0.0));
            judged
                .map(|candidate| Identified {
                    none: 0.0,
                    ..candidate
                })
                .collect()
        }
        Given::GoldTrees | Given::Trees(_) => {
            identify(&model.identifier, predicate, model.roles.joint)
        }
    }
}

/// Labelled brackets as evalb counts them (without the root; punctuation is kept), and tags.
pub(super) fn measure_trees(gold: &[Parsed], predicted: &[Tree]) -> (Counts, Accuracy) {
    fn brackets(tree: &Tree) -> impl Iterator<Item = (&str, usize, usize, usize)> {
        let phrases = tree
            .nodes()
            .iter()
            .enumerate()
            .skip(1)
            .filter(|(_, node)| !node.is_leaf());
        phrases.map(|(id, node)| {
            let key = |id: usize| (tree[id].category(), tree[id].start, tree[id].end);
            let repeats = tree
                .ancestors(id)
                .filter(|&above| key(above) == key(id))
                .count();
            (node.category(), node.start, node.end, repeats)
        })
    }
    let (mut counts, mut tags) = (Counts::default(), Accuracy::default());
    for (gold, predicted) in gold.iter().zip(predicted) {
        counts += compare(brackets(&gold.tree), brackets(predicted));
        gold.tree
            .tags()
            .zip(predicted.tags())
            .for_each(|(gold, predicted)| tags.add(gold == predicted));
    }
    (counts, tags)
}
