//! Active or passive.

use rolecall_corpus::tree::NodeId;

use super::words::{is_be, is_have};
use crate::constituent::syntax::Syntax;

/// The nearest verb or `to` that governs this one within its clause.
pub(in crate::constituent) fn auxiliary(syntax: &Syntax, verb: NodeId) -> Option<NodeId> {
    let in_clause = |&(node, parent): &(NodeId, NodeId)| {
        matches!(syntax.category(parent), "VP" | "UCP" | "SQ" | "SINV")
            && !matches!(syntax.category(node), "SQ" | "SINV")
    };
    let governs = |node: &&NodeId| syntax.is_verb(**node) || syntax.category(**node) == "TO";
    let mut phrases = syntax.climb(verb).take_while(in_clause).skip(1);
    phrases.find_map(|(node, _)| syntax.sisters_before(node).iter().rfind(governs).copied())
}

/// A past participle is passive unless *have* governs it.
pub(super) fn is_passive(syntax: &Syntax, verb: NodeId) -> bool {
    let governor = auxiliary(syntax, verb).map(|node| syntax.head_word(node));
    match syntax.category(verb) {
        // "He's gone" is active; with an object it is seldom anything else.
        "VBN" if governor == Some("'s") => {
            syntax
                .find(syntax.sisters_after(verb), &["NP", "VP"])
                .is_none()
                && !matches!(syntax.head_word(verb), "been" | "got" | "gone")
        }
        "VBN" => !governor.is_some_and(is_have) && syntax.head_word(verb) != "been",
        // Taggers take some participles for past tenses.
        "VBD" => governor.is_some_and(is_be),
        _ => false,
    }
}
