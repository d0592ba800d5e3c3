//! Returns moved, displaced, shared and extra arguments to their base positions (section 6.2),
//! from a tree without traces or function tags.

mod configuration;
mod filler;
mod rule;
mod subject;
#[cfg(test)]
mod tests;
mod voice;
mod words;

pub(super) use configuration::{Configuration, phrase_type};
use filler::{Filler, find_gap};
use rolecall_corpus::tree::NodeId;
pub(super) use rule::{Rule, Rules};
use subject::{find_subject, stranded};
pub(super) use voice::auxiliary;
pub(super) use words::is_temporal;

use super::syntax::Syntax;

/// Where an argument belongs in the active declarative clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Site {
    Subject,
    /// Right after the verb: the subject of a passive.
    Object,
    /// After the objects that stayed in place, or after a stranded preposition.
    Gap,
    /// After the verb, where it stands.
    InPlace,
    /// After everything else.
    Last,
    /// An expletive, which holds no slot.
    Extra,
    /// No rule reaches it.
    Unknown,
}

impl Site {
    pub fn name(self) -> &'static str {
        [
            "subject", "object", "gap", "in-place", "last", "extra", "unknown",
        ][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    pub site: Site,
    pub rules: Rules,
    /// For a relative pronoun, the phrase whose slot it shares.
    pub antecedent: Option<NodeId>,
}

/// What the tree alone says about one verb's arguments.
pub(super) struct Clause {
    pub predicate: usize,
    pub verb: NodeId,
    pub passive: bool,
    /// The surface subject.
    pub subject: Option<Filler>,
    /// A fronted phrase that is not the subject.
    pub gap: Option<Filler>,
    /// *There* or *it* in the place of a subject that comes later.
    expletive: Option<Filler>,
}

impl Clause {
    pub fn new(syntax: &Syntax, predicate: usize) -> Self {
        let verb = syntax.leaf(predicate);
        let passive = voice::is_passive(syntax, verb);
        let (mut subject, mut gap) = (find_subject(syntax, verb), find_gap(syntax, verb));
        if let Some(object) = subject.take_if(|subject| subject.rules.has(Rule::ToughMovement)) {
            gap = Some(object);
        }
        let gap = gap.filter(|gap| subject.is_none_or(|subject| subject.node != gap.node));
        let postponed =
            subject.and_then(|subject| postponed_subject(syntax, verb, subject, passive));
        let expletive = postponed.and_then(|postponed| {
            subject
                .replace(postponed)
                .map(|word| word.after(postponed.rules))
        });
        Self {
            predicate,
            verb,
            passive,
            subject,
            gap,
            expletive,
        }
    }

    /// Where a node would belong, were it a core argument.
    pub fn place(&self, syntax: &Syntax, node: NodeId) -> Placement {
        let of = |filler: Filler, site, rules: Rules| Placement {
            site,
            rules: filler.rules.union(rules),
            antecedent: (filler.node != node).then_some(filler.node),
        };
        let none = Rules::default();
        let is_node = |filler: &Filler| filler.includes(node);
        if let Some(subject) = self.subject.filter(is_node) {
            let site = if self.passive {
                Site::Object
            } else {
                Site::Subject
            };
            return of(subject, site, none.with_if(self.passive, Rule::Passive));
        }
        if let Some(gap) = self.gap.filter(is_node) {
            return of(gap, Site::Gap, none);
        }
        if let Some(expletive) = self.expletive.filter(is_node) {
            return of(expletive, Site::Extra, none);
        }
        let (site, rules) = self.place_by_position(syntax, node);
        Placement {
            site,
            rules,
            antecedent: None,
        }
    }

    fn place_by_position(&self, syntax: &Syntax, node: NodeId) -> (Site, Rules) {
        let none = Rules::default();
        let (parent, phrase) = (syntax.parent(node), syntax.parent(self.verb));
        let follows = node > self.verb;
        if follows
            && self.passive
            && syntax.category(node) == "PP"
            && syntax.first_word(node) == "by"
        {
            return (Site::Subject, none.with(Rule::Passive));
        }
        if follows && (parent == phrase || syntax.parent(parent) == phrase) {
            return (
                Site::InPlace,
                none.with_if(syntax.is_coordination(phrase), Rule::Coordination),
            );
        }
        // The highest node that is still this verb's own clause.
        let in_clause =
            |&(node, _): &(NodeId, NodeId)| node == self.verb || syntax.category(node) == "VP";
        let top = syntax
            .climb(self.verb)
            .take_while(in_clause)
            .last()
            .map_or(phrase, |(_, parent)| parent);
        let is_inside = parent >= top && syntax.covers(parent, self.predicate);
        let interrupts = syntax.category(syntax.parent(top)) == "PRN";
        match (is_inside, follows) {
            (true, true) if syntax.category(parent) == "VP" => (
                Site::InPlace,
                none.with_if(syntax.is_coordination(parent), Rule::Coordination),
            ),
            (true, true) => (Site::InPlace, none),
            (true, false) => (Site::Last, none.with(Rule::Topicalization)),
            _ if interrupts => (Site::Last, none.with(Rule::Topicalization)),
            _ => (Site::Unknown, none),
        }
    }

    /// The preposition that a moved argument left behind.
    fn stranded(&self, syntax: &Syntax) -> Option<NodeId> {
        stranded(syntax, syntax.parent(self.verb))
    }
}

/// The real subject in "there is *a cat*" and in "it is odd *that he left*".
fn postponed_subject(
    syntax: &Syntax,
    verb: NodeId,
    subject: Filler,
    passive: bool,
) -> Option<Filler> {
    let after = syntax.sisters_after(verb);
    let word = syntax.head_word(subject.node);
    let (node, rule) = if syntax.tag(syntax.head(subject.node)) == "EX" {
        (
            syntax.find(after.iter().filter(|&&node| node != subject.node), &["NP"])?,
            Rule::Inversion,
        )
    } else if word == "it" {
        let predicative = syntax.find(
            after.iter().filter(|&&node| node != subject.node),
            &["ADJP", "NP"],
        );
        let is_content = |&&clause: &&NodeId| {
            let is_adverbial = syntax.category(clause) == "SBAR"
                && syntax.tag(syntax.tree[clause].start) == "IN"
                && !matches!(syntax.first_word(clause), "that" | "for" | "whether");
            let is_set_off = syntax
                .find(syntax.sisters_before(clause).last(), &[","])
                .is_some();
            let is_complement = predicative.is_none_or(|complement| complement > clause);
            !is_adverbial
                && !is_set_off
                && (!is_complement || passive && syntax.category(clause) == "SBAR")
        };
        (
            syntax.find(after.iter().filter(is_content), &["S", "SBAR"])?,
            Rule::Extraposition,
        )
    } else {
        return None;
    };
    Some(Filler::new(node, subject.rules.with(rule)))
}
