//! Argument classification (Figure 3).

use rolecall_corpus::tree::NodeId;

use super::classifier::Classifier;
use super::constraints::{Choice, Contender, best_assignment};
use super::features::{Attribute, Predicate, describe_slot};
use super::identify::Identified;
use super::normalize::{Configuration, Rules};
use super::roles::{Class, PARTICLE};
use crate::engine::{Explanation, Reason};
use rolecall_corpus::plain_role;

/// Under joint decoding, a role stays open down to this share of the best one's probability.
const PLAUSIBLE: f32 = 0.01;

pub(super) struct RoleClassifiers {
    /// For core arguments: the first that knows any of an argument's features decides.
    pub core: Vec<Classifier>,
    /// For non-core arguments, and for all where `core` is empty.
    pub general: Classifier,
    /// Whether a verb's arguments are chosen together, under constraints.
    pub joint: bool,
}

pub(super) struct Labelled<'a> {
    pub candidate: Identified,
    pub role: &'a str,
    pub confidence: f32,
    decided_by: &'a Classifier,
    label: usize,
}

fn configuration_of<'a>(
    predicate: &Predicate<'a>,
    nodes: impl Iterator<Item = NodeId>,
) -> Configuration<'a> {
    Configuration::new(predicate.syntax, predicate.clause, &Vec::from_iter(nodes))
}

impl RoleClassifiers {
    /// Gives roles to the candidates that it keeps. One of whose features none is known is dropped.
    pub fn classify(&self, predicate: &Predicate, mut found: Vec<Identified>) -> Vec<Labelled<'_>> {
        let likely = Vec::from_iter(
            found
                .iter()
                .filter(|candidate| candidate.is_likely_core())
                .map(|candidate| candidate.node),
        );
        let configuration = configuration_of(predicate, likely.iter().copied());
        for Identified {
            node,
            values,
            classes,
            ..
        } in &mut found
        {
            if likely.contains(node) {
                describe_slot(predicate, &configuration, *node, values);
            } else if classes.iter().any(|&(class, _)| class == Some(Class::Core)) {
                let (before, after) = likely.split_at(likely.partition_point(|other| other < node));
                let widened = configuration_of(
                    predicate,
                    before.iter().chain([&*node]).chain(after).copied(),
                );
                describe_slot(predicate, &widened, *node, values);
            }
        }
        let tree = predicate.syntax.tree;
        let contenders = Vec::from_iter(found.iter().map(|candidate| Contender {
            words: tree[candidate.node].start..tree[candidate.node].end,
            none: candidate.none,
            choices: self.choices(candidate),
        }));
        let picks = best_assignment(&contenders, self.joint);

        let mut labelled: Vec<Labelled> = Vec::new();
        for ((candidate, contender), pick) in found.into_iter().zip(&contenders).zip(picks) {
            let Some(pick) = pick else { continue };
            let Choice {
                role,
                probability,
                source: (decided_by, label),
            } = contender.choices[pick];
            let is_orphan = role.starts_with("C-")
                && role != PARTICLE
                && labelled
                    .iter()
                    .all(|earlier| earlier.role != plain_role(role));
            let role = if is_orphan { plain_role(role) } else { role };
            labelled.push(Labelled {
                candidate,
                role,
                confidence: probability,
                decided_by,
                label,
            });
        }
        labelled
    }

    /// The plausible roles of one candidate, best first.
    fn choices(&self, candidate: &Identified) -> Vec<Choice<'_, (&Classifier, usize)>> {
        let mut choices = Vec::new();
        for &(class, class_probability) in &candidate.classes {
            let chain = if class == Some(Class::Core) && !self.core.is_empty() {
                &self.core[..]
            } else {
                std::slice::from_ref(&self.general)
            };
            let answer = chain.iter().find_map(|classifier| {
                Some((classifier, classifier.probabilities(&candidate.values)?))
            });
            let Some((classifier, probabilities)) = answer else {
                continue;
            };
            for (label, (role, probability)) in
                classifier.labels.iter().zip(probabilities).enumerate()
            {
                if probability > 0.0 && class.is_none_or(|class| class == Class::of(role)) {
                    choices.push(Choice {
                        role,
                        probability: class_probability * probability,
                        source: (classifier, label),
                    });
                }
            }
        }
        let floor = PLAUSIBLE
            * choices
                .iter()
                .map(|choice| choice.probability)
                .fold(0.0, f32::max);
        choices.retain(|choice| choice.probability >= floor);
        choices.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        choices
    }
}

/// The predicate's values must have kept their texts.
pub(super) fn explain(predicate: &Predicate, arguments: &[Labelled]) -> Explanation {
    let is_core = |argument: &&Labelled| Class::of(argument.role) == Class::Core;
    let configuration = configuration_of(
        predicate,
        arguments
            .iter()
            .filter(is_core)
            .map(|argument| argument.candidate.node),
    );
    let rules_of = |argument: &Labelled| {
        configuration
            .placement(argument.candidate.node)
            .map(|placement| placement.rules)
            .unwrap_or_default()
    };
    let names = |rules: Rules| rules.names().map(String::from).collect();
    let reason = |argument: &Labelled| {
        let (values, classifier) = (&argument.candidate.values, argument.decided_by);
        let (features, neighbours) = classifier.evidence(values, argument.label);
        let levels = [(Attribute::Bac, "bac"), (Attribute::LevelOne, "level-1")];
        let level = levels
            .into_iter()
            .find(|&(attribute, _)| classifier.knows(values, attribute));
        let seen = values.text(Attribute::Bac);
        Reason {
            role: argument.role.to_owned(),
            phrase: predicate
                .syntax
                .category(argument.candidate.node)
                .to_owned(),
            rules: names(rules_of(argument)),
            configuration: (is_core(&argument) && !seen.is_empty()).then(|| seen.to_owned()),
            level: level.map_or("level-2", |(_, name)| name).to_owned(),
            features,
            neighbours,
        }
    };
    Explanation {
        voice: predicate.values.text(Attribute::Voice).to_owned(),
        rules: names(
            arguments
                .iter()
                .map(rules_of)
                .fold(Rules::default(), Rules::union),
        ),
        configuration: format!("{}:{}", predicate.lemma, configuration.base(None)),
        arguments: arguments.iter().map(reason).collect(),
    }
}
