//! A trained constituent model, and its file.

use serde::{Deserialize, Serialize};

use super::classifier::Classifier;
use super::classify::{Labelled, RoleClassifiers, explain};
use super::identify::identify;
use super::parser::Parser;
use super::roles::PARTICLE;
use super::syntax::Syntax;
use super::verbs::{Sense, Verbs, is_verb_tag};
use crate::engine::{FoundArgument, FoundFrame};
use crate::senses::lemma;
use crate::store::container::{Container, ContainerWriter};
use crate::{PredicateKind, Result};

/// Everything that works on a tree.
pub(super) struct Model {
    pub verbs: Verbs,
    pub identifier: Classifier,
    pub roles: RoleClassifiers,
}

/// The file's `constituent` entry.
#[derive(Serialize, Deserialize)]
struct Contents {
    core_classifiers: usize,
    joint: bool,
    parser: bool,
}

const CONTENTS: &str = "constituent";

impl Model {
    /// A frame for each given predicate, or else for each verb that is one.
    pub fn label(
        &self,
        syntax: &Syntax,
        predicates: Option<&[usize]>,
        explained: bool,
    ) -> Vec<FoundFrame> {
        let sense = |word| self.verbs.sense(syntax, word, explained);
        if let Some(predicates) = predicates {
            return predicates
                .iter()
                .map(|&word| self.frame(syntax, &sense(word), 1.0, explained))
                .collect();
        }
        let verbs = (0..syntax.words.len())
            .filter(|&word| is_verb_tag(syntax.tag(word)))
            .map(sense);
        let weighed = verbs.map(|sense| (self.verbs.confidence(&sense.values), sense));
        weighed
            .filter(|(confidence, _)| *confidence > 0.5)
            .map(|(confidence, sense)| self.frame(syntax, &sense, confidence, explained))
            .collect()
    }

    fn frame(
        &self,
        syntax: &Syntax,
        sense: &Sense,
        confidence: f32,
        explained: bool,
    ) -> FoundFrame {
        let predicate = self.verbs.predicate(syntax, sense);
        let labelled = self.roles.classify(
            &predicate,
            identify(&self.identifier, &predicate, self.roles.joint),
        );
        let (particles, arguments): (Vec<_>, Vec<_>) = labelled
            .into_iter()
            .partition(|argument| argument.role == PARTICLE);
        let words = |argument: &Labelled| {
            syntax.tree[argument.candidate.node].start..syntax.tree[argument.candidate.node].end
        };
        let found = |argument: &Labelled| FoundArgument {
            role: argument.role.to_owned(),
            words: words(argument),
            head: syntax.content_head(argument.candidate.node),
            confidence: argument.confidence,
        };
        FoundFrame {
            predicate: sense.clause.predicate,
            particles: particles.iter().flat_map(words).collect(),
            lemma: lemma(&sense.roleset).to_owned(),
            roleset: sense.roleset.clone(),
            kind: PredicateKind::of(&sense.roleset, syntax.tag(sense.clause.predicate)),
            confidence,
            arguments: arguments.iter().map(found).collect(),
            explanation: explained.then(|| explain(&predicate, &arguments)),
        }
    }

    pub fn write(&self, parser: Option<&Parser>, file: &mut ContainerWriter) -> Result<()> {
        let RoleClassifiers {
            core,
            general,
            joint,
        } = &self.roles;
        file.json(
            CONTENTS,
            &Contents {
                core_classifiers: core.len(),
                joint: *joint,
                parser: parser.is_some(),
            },
        )?;
        file.json("lexicon", &self.verbs.lexicon)?;
        self.verbs.finder.write("finder", file)?;
        self.verbs.senses.write("senses", file)?;
        self.identifier.write("identifier", file)?;
        general.write("general", file)?;
        for (index, classifier) in core.iter().enumerate() {
            classifier.write(&format!("core.{index}"), file)?;
        }
        parser.map_or(Ok(()), |parser| parser.write(file))
    }

    pub fn read(file: &Container) -> Result<(Self, Option<Parser>)> {
        let contents: Contents = file.json(CONTENTS)?;
        let read = |name: &str| Classifier::read(name, file);
        let verbs = Verbs {
            lexicon: file.json("lexicon")?,
            finder: read("finder")?,
            senses: read("senses")?,
        };
        if !verbs.lexicon.senses.is_consistent() {
            return Err(file.damaged("its table of rolesets is inconsistent"));
        }
        let core = (0..contents.core_classifiers)
            .map(|index| read(&format!("core.{index}")))
            .collect::<Result<_>>()?;
        let roles = RoleClassifiers {
            core,
            general: read("general")?,
            joint: contents.joint,
        };
        let parser = contents.parser.then(|| Parser::read(file)).transpose()?;
        Ok((
            Self {
                verbs,
                identifier: read("identifier")?,
                roles,
            },
            parser,
        ))
    }
}
