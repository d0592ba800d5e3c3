//! Phrases that stand for an argument at the front of a clause: wh-phrases and antecedents.

use rolecall_corpus::tree::NodeId;

use super::rule::{Rule, Rules};
use super::subject::{is_finite, overt_subject};
use crate::constituent::syntax::Syntax;

/// The phrase that fills a slot, and the rules that lead to it.
#[derive(Clone, Copy, Debug)]
pub(in crate::constituent) struct Filler {
    pub node: NodeId,
    /// A relative pronoun: an extra argument for the same slot.
    pub pronoun: Option<NodeId>,
    pub rules: Rules,
}

impl Filler {
    pub fn new(node: NodeId, rules: Rules) -> Self {
        Self {
            node,
            pronoun: None,
            rules,
        }
    }

    pub fn after(self, rules: Rules) -> Self {
        Self {
            rules: self.rules.union(rules),
            ..self
        }
    }

    pub fn includes(&self, node: NodeId) -> bool {
        self.node == node || self.pronoun == Some(node)
    }
}

/// The noun phrase that a clause or a reduced relative modifies.
pub(super) fn antecedent(syntax: &Syntax, modifier: NodeId) -> Option<NodeId> {
    let conjoined = |&(node, parent): &(NodeId, NodeId)| {
        syntax.category(parent) == syntax.category(node) || syntax.category(parent) == "RRC"
    };
    let (top, parent) = syntax.climb(modifier).find(|step| !conjoined(step))?;
    let is_nominal = matches!(syntax.category(parent), "NP" | "NML" | "NX" | "WHNP");
    syntax
        .find(syntax.sisters_before(top), &["NP", "NML", "WHNP"])
        .filter(|_| is_nominal)
}

/// What an SBAR or SBARQ has taken out of the clause in it.
pub(super) fn fronted(syntax: &Syntax, clause: NodeId) -> Option<Filler> {
    let children = syntax.children(clause);
    let wh = syntax.find(children, &["WHNP", "WHPP", "WHADJP", "WHADVP"]);
    let relative = Rules::default().with(Rule::RelativeClause);
    match (antecedent(syntax, clause), wh) {
        // In "the man whose dog barked" the argument is "whose dog".
        (Some(_), Some(wh)) if syntax.category(wh) == "WHNP" && syntax.children(wh).len() > 1 => {
            Some(Filler::new(wh, relative))
        }
        (Some(node), Some(_)) => Some(Filler {
            node,
            pronoun: wh,
            rules: relative,
        }),
        (Some(node), None) => {
            let pronoun = syntax.find(children, &["IN", "DT", "WDT"]);
            let is_relative =
                pronoun.is_none_or(|word| matches!(syntax.head_word(word), "that" | "for"));
            let pronoun = pronoun.filter(|&word| syntax.head_word(word) == "that");
            (is_relative && !syntax.is_coordination(clause)).then_some(Filler {
                node,
                pronoun,
                rules: relative,
            })
        }
        (None, Some(wh)) => {
            let is_clausal_relative =
                syntax.category(clause) == "SBAR" && syntax.head_word(wh) == "which";
            Some(Filler::new(
                wh,
                if is_clausal_relative {
                    relative
                } else {
                    Rules::default().with(Rule::WhQuestion)
                },
            ))
        }
        (None, None) => None,
    }
}

/// The nearest fronted phrase that is not the subject of a clause on the way. Nothing is taken out
/// of a noun phrase.
pub(super) fn find_gap(syntax: &Syntax, verb: NodeId) -> Option<Filler> {
    let mut subject_is_missing = false;
    for (node, parent) in syntax.climb(verb) {
        match syntax.category(parent) {
            "S" | "SQ" if syntax.category(node) != "S" || !syntax.is_coordination(parent) => {
                subject_is_missing |=
                    is_finite(syntax, parent) && overt_subject(syntax, node).is_none();
            }
            "SBAR" | "SBARQ" => match fronted(syntax, parent) {
                Some(filler) => return (!subject_is_missing).then_some(filler),
                None if syntax.category(syntax.head_leaf(parent)) == "IN"
                    && syntax.head_word(parent) != "that" =>
                {
                    return None;
                }
                None => {}
            },
            "NP" | "NML" | "NX" | "PRN" => return None,
            _ => {}
        }
    }
    None
}
