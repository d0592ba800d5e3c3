//! The search for a verb's surface subject, upwards from the verb.

use std::ops::ControlFlow::{self, Break, Continue};

use rolecall_corpus::tree::NodeId;

use super::filler::{Filler, antecedent, fronted};
use super::rule::{Rule, Rules};
use super::words::{is_auxiliary, is_be, is_object_control, is_raising, is_temporal, is_tough};
use crate::constituent::syntax::Syntax;

pub(super) fn is_finite(syntax: &Syntax, clause: NodeId) -> bool {
    matches!(
        syntax.tag(syntax.head(clause)),
        "VBD" | "VBZ" | "VBP" | "MD"
    )
}

/// The subject of the clause of which `node` is a child, if the clause has one.
pub(super) fn overt_subject(syntax: &Syntax, node: NodeId) -> Option<NodeId> {
    let clause = syntax.parent(node);
    let is_phrase = syntax.category(node) == "VP";
    let anchor = if is_phrase {
        node
    } else {
        syntax
            .find(syntax.children(clause), &["VP"])
            .unwrap_or(node)
    };
    let (before, after) = (syntax.sisters_before(anchor), syntax.sisters_after(anchor));
    let follows_auxiliary = before.iter().any(|&sister| syntax.is_verb(sister));
    if matches!(syntax.category(clause), "SQ" | "SINV")
        && !follows_auxiliary
        && let Some(subject) = syntax.find(after, &["NP"])
    {
        return Some(subject).filter(|&subject| subject != node);
    }
    let nominals = before
        .iter()
        .rev()
        .filter(|&&sister| syntax.category(sister) == "NP");
    let nominal = nominals
        .clone()
        .find(|&&sister| !is_temporal(syntax.head_word(sister)))
        .or(nominals.clone().next());
    // A clause is a subject only if no comma or conjunction parts it from the verb.
    let adjacent = before
        .iter()
        .rfind(|&&sister| syntax.category(sister) != "ADVP");
    let clausal = || {
        syntax
            .find(adjacent, &["S", "SBAR", "UCP"])
            .filter(|_| is_finite(syntax, clause))
    };
    nominal
        .copied()
        .or_else(clausal)
        .filter(|&subject| subject != node)
}

/// Follows a missing subject through the constructions that share or move one.
struct Search<'a> {
    syntax: &'a Syntax<'a>,
    rules: Rules,
    /// A finite clause lacked its subject, which only a fronted phrase can then be.
    extracted: bool,
}

type Step = ControlFlow<Option<Filler>>;

/// With [`Rule::ToughMovement`] among its rules, the result is the verb's object instead.
pub(super) fn find_subject(syntax: &Syntax, verb: NodeId) -> Option<Filler> {
    let mut search = Search {
        syntax,
        rules: Rules::default(),
        extracted: false,
    };
    let found = syntax
        .climb(verb)
        .try_for_each(|(node, parent)| match syntax.category(parent) {
            "VP" | "UCP" => search.verb_phrase(node, parent),
            "S" | "SQ" | "SINV" => search.clause(node, parent),
            "SBAR" | "SBARQ" => search.complementizer(parent),
            "NP" | "NML" | "NX" | "RRC" => search.noun_phrase(node, parent),
            "ADJP" => search.adjective_phrase(node, parent),
            "PP" | "ADVP" | "PRN" => Continue(()),
            _ => Break(None),
        });
    found
        .break_value()
        .flatten()
        .map(|filler| filler.after(search.rules))
}

impl Search<'_> {
    fn found(&self, node: Option<NodeId>, rule: Rule) -> Step {
        Break(node.map(|node| Filler::new(node, Rules::default().with(rule))))
    }

    /// Passes to the subject of a higher verb or adjective.
    fn share_with(&mut self, governor: &str) -> Step {
        self.rules = self.rules.with(if is_raising(governor) {
            Rule::Raising
        } else {
            Rule::Control
        });
        Continue(())
    }

    fn verb_phrase(&mut self, node: NodeId, parent: NodeId) -> Step {
        let syntax = self.syntax;
        let before = syntax.sisters_before(node);
        let governor = before
            .iter()
            .rfind(|&&sister| syntax.is_verb(sister))
            .filter(|_| !syntax.is_verb(node));
        let Some(&governor) = governor else {
            self.rules = self
                .rules
                .with_if(syntax.is_coordination(parent), Rule::Coordination);
            return Continue(());
        };
        let word = syntax.head_word(governor);
        let is_chain = matches!(syntax.category(node), "VP" | "UCP")
            && (is_auxiliary(word) || syntax.category(governor) == "MD");
        if is_chain || self.extracted {
            return Continue(());
        }
        let object = syntax.find(before, &["NP"]);
        if object.is_some() && is_object_control(word) {
            return self.found(object, Rule::Control);
        }
        // "It is easy to go" and "the plan is to go" say nothing of who goes.
        let is_set_off = syntax.find(before.last(), &[","]).is_some();
        if is_be(word) && matches!(syntax.category(node), "S" | "SBAR") && !is_set_off {
            return Break(None);
        }
        if is_be(word) {
            Continue(())
        } else {
            self.share_with(word)
        }
    }

    fn clause(&mut self, node: NodeId, clause: NodeId) -> Step {
        let syntax = self.syntax;
        let is_adjunct = syntax.category(node) != "VP"
            && !syntax.is_verb(node)
            && syntax.find(syntax.children(clause), &["VP"]).is_some();
        if self.extracted {
            return if is_adjunct {
                Break(None)
            } else {
                Continue(())
            };
        }
        self.rules = self.rules.with_if(is_adjunct, Rule::Control);
        if let Some(subject) = overt_subject(syntax, node) {
            let is_inverted = subject > node && !is_adjunct;
            return Break(Some(Filler::new(
                subject,
                Rules::default().with_if(is_inverted, Rule::Inversion),
            )));
        }
        self.extracted = is_finite(syntax, clause);
        Continue(())
    }

    fn complementizer(&mut self, clause: NodeId) -> Step {
        let syntax = self.syntax;
        let Some(filler) = fronted(syntax, clause) else {
            return Continue(());
        };
        if self.extracted {
            return Break(Some(filler));
        }
        // An infinitival relative: "the first to see it" has a subject, "a book to read" an object.
        if filler.rules.has(Rule::RelativeClause) {
            let is_subject = filler.pronoun.is_none() && !lacks_object(syntax, clause);
            return Break(is_subject.then_some(filler));
        }
        Continue(())
    }

    fn noun_phrase(&mut self, node: NodeId, parent: NodeId) -> Step {
        let syntax = self.syntax;
        if !syntax.is_verb(node) && !matches!(syntax.category(node), "VP" | "ADJP" | "UCP" | "RRC")
        {
            return Break(None);
        }
        let noun = || syntax.tree.head_child(parent).filter(|&head| head > node);
        self.found(
            antecedent(syntax, node).or_else(noun),
            Rule::ReducedRelative,
        )
    }

    fn adjective_phrase(&mut self, node: NodeId, parent: NodeId) -> Step {
        let syntax = self.syntax;
        if syntax.covers(node, syntax.head(parent))
            || !matches!(syntax.category(node), "S" | "SBAR" | "PP")
            || self.extracted
        {
            return Continue(());
        }
        let adjective = syntax.head_word(parent);
        if is_tough(adjective) && lacks_object(syntax, node) {
            self.rules = self.rules.with(Rule::ToughMovement);
            return Continue(());
        }
        self.share_with(adjective)
    }
}

/// Whether the last verb of a clause is active and has no object, or strands a preposition.
fn lacks_object(syntax: &Syntax, clause: NodeId) -> bool {
    let lower = |&node: &NodeId| {
        syntax.find(
            syntax.children(node),
            if node == clause {
                &["S", "VP"]
            } else {
                &["VP"]
            },
        )
    };
    let phrase = std::iter::successors(Some(clause), lower)
        .last()
        .unwrap_or(clause);
    let complete = syntax
        .find(syntax.children(phrase), &["NP", "S", "SBAR", "ADJP", "VBN"])
        .is_some();
    !complete || stranded(syntax, phrase).is_some()
}

/// A preposition without an object in a verb phrase.
pub(super) fn stranded(syntax: &Syntax, phrase: NodeId) -> Option<NodeId> {
    let is_bare = |node: NodeId| matches!(syntax.children(node), &[word] if matches!(syntax.category(word), "IN" | "TO"));
    syntax
        .children(phrase)
        .iter()
        .copied()
        .find(|&child| syntax.category(child) == "PP" && is_bare(child))
}
