//! The base argument configuration (section 5.1) and its Level-I form (section 5.2).

use std::borrow::Cow;

use rolecall_corpus::tree::NodeId;

use super::{Clause, Placement, Rule, Site};
use crate::constituent::syntax::Syntax;

/// A node's category as it counts in a configuration: `NP` for anything nominal, `PP-to` for a PP.
pub(in crate::constituent) fn phrase_type<'a>(syntax: &Syntax<'a>, node: NodeId) -> Cow<'a, str> {
    match syntax.category(node) {
        "PP" | "WHPP" => format!("PP-{}", syntax.head_word(node)).into(),
        "WHNP" | "NML" | "NX" | "NN" | "NNS" | "NNP" | "NNPS" | "PRP" | "PRP$" => "NP".into(),
        "WHADJP" => "ADJP".into(),
        "WHADVP" => "ADVP".into(),
        other => other.into(),
    }
}

struct Slot<'a> {
    /// Twice the position of the word before which it belongs, so that moved phrases fit between.
    order: usize,
    label: Cow<'a, str>,
    /// `None` for the verb and for an unrealised argument.
    node: Option<NodeId>,
}

/// One verb's core arguments in their base order.
pub(in crate::constituent) struct Configuration<'a> {
    slots: Vec<Slot<'a>>,
    placements: Vec<(NodeId, Placement)>,
}

const VERB: &str = "V";

impl<'a> Configuration<'a> {
    pub fn new(syntax: &Syntax<'a>, clause: &Clause, arguments: &[NodeId]) -> Self {
        let mut placements: Vec<_> = arguments
            .iter()
            .map(|&node| (node, clause.place(syntax, node)))
            .collect();
        let surface_subject = if clause.passive {
            Site::Object
        } else {
            Site::Subject
        };
        // What no rule reached: the nearest noun phrase before the verb fills an empty subject slot.
        for index in (0..placements.len()).rev() {
            let is_free = placements
                .iter()
                .all(|(_, placement)| placement.site != surface_subject);
            let (node, placement) = &mut placements[index];
            placement.antecedent = placement
                .antecedent
                .filter(|antecedent| arguments.contains(antecedent));
            if placement.site != Site::Unknown {
                continue;
            }
            if *node > clause.verb {
                placement.site = Site::InPlace;
            } else if is_free && phrase_type(syntax, *node) == "NP" {
                placement.site = surface_subject;
                placement.rules = placement
                    .rules
                    .with(Rule::Control)
                    .with_if(clause.passive, Rule::Passive);
            } else {
                placement.site = Site::Gap;
                placement.rules = placement.rules.with(Rule::Topicalization);
            }
        }

        let after_verb = 2 * clause.predicate + 1;
        let objects = syntax
            .sisters_after(clause.verb)
            .iter()
            .filter(|&&node| syntax.category(node) == "NP" && arguments.contains(&node));
        let before_gap = clause.stranded(syntax).or(objects.copied().next());
        let mut slots = vec![Slot {
            order: 1,
            label: VERB.into(),
            node: None,
        }];
        for &(
            node,
            Placement {
                site,
                rules,
                antecedent,
            },
        ) in &placements
        {
            let mut label = phrase_type(syntax, node);
            let order = match site {
                _ if antecedent.is_some() => continue,
                Site::Extra | Site::Unknown => continue,
                Site::Subject => 0,
                Site::Object => after_verb,
                Site::Gap if label.starts_with("PP") => usize::MAX,
                Site::Gap => before_gap.map_or(after_verb, |node| 2 * syntax.tree[node].end - 1),
                Site::InPlace => 2 * syntax.tree[node].start,
                Site::Last => usize::MAX,
            };
            if site == Site::Subject && rules.has(Rule::Passive) {
                label = "NP".into();
            }
            slots.push(Slot {
                order,
                label,
                node: Some(node),
            });
        }
        let required = [
            (Site::Subject, 0, true),
            (Site::Object, after_verb, clause.passive),
        ];
        for (site, order, is_required) in required {
            if is_required
                && placements
                    .iter()
                    .all(|(_, placement)| placement.site != site)
            {
                slots.push(Slot {
                    order,
                    label: "NP".into(),
                    node: None,
                });
            }
        }
        slots.sort_by_key(|slot| slot.order);
        Self { slots, placements }
    }

    pub fn placement(&self, node: NodeId) -> Option<Placement> {
        self.placements
            .iter()
            .find(|(placed, _)| *placed == node)
            .map(|&(_, placement)| placement)
    }

    pub fn has_unrealized(&self) -> bool {
        self.slots
            .iter()
            .any(|slot| slot.node.is_none() && slot.label != VERB)
    }

    /// The arguments that hold a slot, in base order.
    pub fn order(&self) -> impl Iterator<Item = NodeId> {
        self.slots.iter().filter_map(|slot| slot.node)
    }

    /// `NP_V_[NP]_PP-to`, with the slot of `current` in brackets.
    pub fn base(&self, current: Option<NodeId>) -> String {
        self.spell(current, true)
    }

    /// The same without unrealised slots.
    pub fn level_one(&self, current: NodeId) -> String {
        self.spell(Some(current), false)
    }

    /// A relative pronoun marks its antecedent's slot as `[R-NP]`; an expletive comes first.
    fn spell(&self, current: Option<NodeId>, unrealized: bool) -> String {
        let placement = current.and_then(|node| self.placement(node));
        let antecedent = placement.and_then(|placement| placement.antecedent);
        let mut text = String::with_capacity(32);
        if placement.is_some_and(|placement| placement.site == Site::Extra) {
            text.push_str("[EX]_");
        }
        for slot in self
            .slots
            .iter()
            .filter(|slot| unrealized || slot.node.is_some() || slot.label == VERB)
        {
            let (open, close) = match slot.node {
                Some(_) if slot.node == current => ("[", "]_"),
                Some(_) if slot.node == antecedent => ("[R-", "]_"),
                _ => ("", "_"),
            };
            text.extend([open, &slot.label, close]);
        }
        text.pop();
        text
    }
}
