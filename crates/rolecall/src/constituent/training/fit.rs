//! Collects each classifier's instances from gold trees, and fits it.

use rolecall_corpus::Frame;
use rolecall_corpus::tree::NodeId;

use super::corpus::Parsed;
use super::presets::{Features, Preset};
use super::recipe::{Learner, Recipe};
use crate::Result;
use crate::constituent::classifier::{Classifier, Examples};
use crate::constituent::classify::RoleClassifiers;
use crate::constituent::features::{Predicate, describe_candidate, describe_slot, describe_verb};
use crate::constituent::identify::{NONE, label_of};
use crate::constituent::lexicon::Lexicon;
use crate::constituent::normalize::{Clause, Configuration};
use crate::constituent::roles::{Class, gold_spans};
use crate::constituent::syntax::Syntax;
use crate::constituent::verbs::{NO, Verbs, YES, is_verb_tag, sense_options};

/// How much of an argument a neighbour's note quotes.
const QUOTED_CHARACTERS: usize = 60;

pub(super) struct Trainer<'a> {
    recipe: &'a Recipe,
    features: Features,
    sentences: &'a [Parsed],
}

/// The gold arguments and particles that are nodes, in order.
pub(super) fn gold_nodes(syntax: &Syntax, frame: &Frame) -> Vec<(NodeId, String)> {
    let spans = gold_spans(frame).into_iter();
    let mut nodes = Vec::from_iter(
        spans.filter_map(|span| Some((syntax.node_over(span.start, span.end)?, span.role))),
    );
    nodes.sort();
    nodes
}

pub(super) fn core_nodes(gold: &[(NodeId, String)]) -> Vec<NodeId> {
    gold.iter()
        .filter(|(_, role)| Class::of(role) == Class::Core)
        .map(|&(node, _)| node)
        .collect()
}

impl<'a> Trainer<'a> {
    pub fn new(recipe: &'a Recipe, sentences: &'a [Parsed]) -> Result<Self> {
        Ok(Self {
            recipe,
            features: Features::new(recipe.features, &recipe.templates)?,
            sentences,
        })
    }

    pub fn verbs(&self, lexicon: Lexicon) -> Result<Verbs> {
        let (mut finder, mut senses) = (
            Examples::new(self.features.finder.clone()),
            Examples::new(self.features.senses.clone()),
        );
        let answer = |is_right| if is_right { YES } else { NO };
        for Parsed { sentence, tree } in self.sentences {
            let syntax = Syntax::new(tree);
            for word in 0..syntax.words.len() {
                let frame = sentence.frames.iter().find(|frame| frame.predicate == word);
                let is_decided = is_verb_tag(syntax.tag(word)) && !sentence.partial;
                if frame.is_none() && !is_decided {
                    continue;
                }
                let verb = describe_verb(&syntax, &Clause::new(&syntax, word), false);
                if is_decided {
                    finder.push(&verb, answer(frame.is_some()))?;
                }
                let Some(frame) = frame.filter(|frame| !frame.roleset.is_empty()) else {
                    continue;
                };
                let options = sense_options(&lexicon, &syntax, word, &verb);
                for (roleset, values) in options.iter().filter(|_| options.len() > 1) {
                    senses.push(values, answer(*roleset == frame.roleset))?;
                }
            }
        }
        let fit = |examples| Classifier::logistic(examples, &self.recipe.senses, self.recipe.seed);
        Ok(Verbs {
            lexicon,
            finder: fit(&finder),
            senses: fit(&senses),
        })
    }

    /// Visits each predicate with its gold roleset and arguments.
    fn each_predicate(
        &self,
        verbs: &Verbs,
        mut visit: impl FnMut(&Predicate, &[(NodeId, String)]) -> Result<()>,
    ) -> Result<()> {
        for parsed in self.sentences {
            let syntax = Syntax::new(&parsed.tree);
            for frame in parsed.frames(self.recipe.nominals) {
                let mut sense = verbs.sense(&syntax, frame.predicate, false);
                if !frame.roleset.is_empty() {
                    sense.roleset.clone_from(&frame.roleset);
                }
                visit(
                    &verbs.predicate(&syntax, &sense),
                    &gold_nodes(&syntax, frame),
                )?;
            }
        }
        Ok(())
    }

    pub fn identifier(&self, verbs: &Verbs) -> Result<Classifier> {
        let mut examples = Examples::new(self.features.identifier.clone());
        let is_three_way = !self.features.core.is_empty();
        self.each_predicate(verbs, |predicate, gold| {
            for node in predicate.syntax.candidates(predicate.clause.predicate) {
                let argument = gold.iter().find(|(argument, _)| *argument == node);
                let label = argument.map_or(NONE, |(_, role)| {
                    label_of(is_three_way.then(|| Class::of(role)))
                });
                examples.push(&describe_candidate(predicate, node), label)?;
            }
            Ok(())
        })?;
        Ok(Classifier::logistic(
            &examples,
            &self.recipe.identifier,
            self.recipe.seed,
        ))
    }

    pub fn roles(&self, verbs: &Verbs) -> Result<RoleClassifiers> {
        let recipe = self.recipe;
        let mut core = Vec::from_iter(self.features.core.iter().cloned().map(Examples::new));
        let mut general = [Examples::new(self.features.non_core.clone())];
        self.each_predicate(verbs, |predicate, gold| {
            let syntax = predicate.syntax;
            let configuration = Configuration::new(syntax, predicate.clause, &core_nodes(gold));
            for (node, role) in gold {
                let mut values = describe_candidate(predicate, *node);
                let is_core = Class::of(role) == Class::Core && !core.is_empty();
                if is_core {
                    describe_slot(predicate, &configuration, *node, &mut values);
                }
                for examples in if is_core { &mut core[..] } else { &mut general } {
                    examples.push(&values, role)?;
                    if recipe.classifier == Learner::Knn {
                        examples.note(format!(
                            "{}: {:.QUOTED_CHARACTERS$}",
                            syntax.text(predicate.clause.verb),
                            syntax.text(*node)
                        ));
                    }
                }
            }
            Ok(())
        })?;
        let fit = |examples: &Examples| match recipe.classifier {
            Learner::Logistic => Classifier::logistic(examples, &recipe.roles, recipe.seed),
            Learner::Knn => Classifier::knn(examples, recipe.neighbours, recipe.weighting),
        };
        Ok(RoleClassifiers {
            core: core.iter().map(fit).collect(),
            general: fit(&general[0]),
            joint: recipe.features == Preset::Extended,
        })
    }
}
