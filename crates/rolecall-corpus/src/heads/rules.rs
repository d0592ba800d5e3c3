//! Which child of a phrase holds its content head.

use super::names;
use crate::penn::is_punctuation;
use crate::tree::{Node, NodeId, Tree};

const NOUNS: &str = "NN NNS NNP NNPS NML NX PRP ADD";
const VERBS: &str = "VB VBD VBG VBN VBP VBZ MD";
const CLAUSES: &str = "S SQ SINV SBAR SBARQ";
const COPULAS: &str = "be am is are was were been being 's 're 'm ’s ’re ’m s m r re ai";

pub(super) fn head_child(tree: &Tree, id: NodeId) -> Option<NodeId> {
    let node = &tree[id];
    let first = *node.children.first()?;
    let mut children = node.children.clone();
    // What follows a conjunction belongs to later conjuncts, unless the conjunction opens the phrase.
    let is_content = |&child: &NodeId| {
        !is_punctuation(&tree[child].label) && !is(&tree[child], "CC CONJP LST LS CODE -NONE-")
    };
    let opening = children.iter().position(is_content).unwrap_or(0);
    if is(node, "NP NML NX ADJP ADVP UCP WHNP") {
        let ends_conjunct = |position: &usize| {
            is(&tree[children[*position]], "CC CONJP , SYM")
                && (!is(node, "NP")
                    || is(
                        &tree[children[position - 1]],
                        "NP NN NNS NNP NNPS NML PRP CD",
                    ))
                && (is(node, "NP NML") || !is(&tree[children[*position]], ","))
        };
        let end = (opening + 1..children.len()).find(ends_conjunct);
        // In "oil and gas prices" the conjuncts only modify the last noun.
        let shares_noun = end.is_some_and(|end| {
            let later = children[end..].iter().rev().take(2);
            is(node, "NP") && later.filter(|&&child| is(&tree[child], "NN NNS")).count() == 2
        });
        children.truncate(end.filter(|_| !shares_noun).unwrap_or(children.len()));
    }
    children.retain(is_content);
    let phrase = Phrase { tree, id, children };
    let head = match node.category() {
        "NP" | "NML" | "NX" | "NAC" | "WHNP" => phrase.nominal(),
        "VP" | "SQ" | "SINV" => phrase.verbal(),
        "S" => phrase
            .first_of(&["VP", "S SQ SINV SBARQ", "ADJP UCP"])
            .or(phrase.last("NP PP")),
        "SBAR" => phrase.first_of(&["S SQ SINV FRAG", "SBAR SBARQ"]),
        "SBARQ" => phrase.first_of(&["SQ", CLAUSES]),
        "PP" | "WHPP" => phrase.prepositional(),
        "ADJP" | "WHADJP" | "JJP" => phrase.adjectival(),
        "ADVP" | "WHADVP" => phrase.adverbial(),
        "QP" => phrase.first("$ #").or_else(|| phrase.number()),
        "FRAG" | "RRC" => phrase.first_of(&["VP", "NP ADJP S", "PP SBAR"]),
        _ => None,
    };
    head.or(phrase.children.first().copied()).or(Some(first))
}

fn is(node: &Node, categories: &str) -> bool {
    let category = node.category();
    categories.split(' ').any(|wanted| wanted == category)
}

/// A phrase with the children that could head it.
struct Phrase<'a> {
    tree: &'a Tree,
    id: NodeId,
    children: Vec<NodeId>,
}

impl Phrase<'_> {
    fn first(&self, categories: &str) -> Option<NodeId> {
        self.children
            .iter()
            .copied()
            .find(|&child| is(&self.tree[child], categories))
    }

    fn last(&self, categories: &str) -> Option<NodeId> {
        self.children
            .iter()
            .copied()
            .rfind(|&child| is(&self.tree[child], categories))
    }

    fn first_of(&self, preferences: &[&str]) -> Option<NodeId> {
        preferences
            .iter()
            .find_map(|categories| self.first(categories))
    }

    fn word(&self, leaf: NodeId) -> &str {
        self.tree[leaf].word.as_deref().unwrap_or_default()
    }

    fn is_word(&self, leaf: NodeId, words: &str) -> bool {
        words
            .split(' ')
            .any(|word| word.eq_ignore_ascii_case(self.word(leaf)))
    }

    fn nominal(&self) -> Option<NodeId> {
        let tree = self.tree;
        let is_possessor = |child: NodeId| tree[tree.leaves()[tree[child].end - 1]].label == "POS";
        let inner = self
            .children
            .iter()
            .copied()
            .find(|&child| is(&tree[child], "NP WHNP") && !is_possessor(child));
        if inner.is_some() && self.last(NOUNS).is_none_or(|noun| is(&tree[noun], "NML")) {
            return inner;
        }
        if let Some(currency) = self.first("$") {
            return Some(currency);
        }
        let Some(noun) = self.last(NOUNS) else {
            let modifier = || self.last("JJ JJR JJS ADJP VBG VBN FW WHADJP");
            return self
                .last("QP")
                .or_else(|| self.number())
                .or_else(modifier)
                .or(self.last("DT RB WP WDT NP"));
        };
        if !is(&tree[noun], "NNP") || self.first("DT PRP$").is_some() {
            return Some(noun);
        }
        let before = self
            .children
            .iter()
            .copied()
            .rev()
            .skip_while(|&child| child != noun);
        let mut name: Vec<NodeId> = before
            .take_while(|&child| is(&tree[child], "NNP"))
            .collect();
        name.reverse();
        let words: Vec<&str> = name.iter().map(|&leaf| self.word(leaf)).collect();
        Some(if names::is_personal(&words) {
            name[0]
        } else {
            noun
        })
    }

    /// The last word of the first run of numbers: "million" in "2 million to 3 million".
    fn number(&self) -> Option<NodeId> {
        let is_number = |child: &NodeId| is(&self.tree[*child], "CD");
        let from_first = self
            .children
            .iter()
            .copied()
            .skip_while(|child| !is_number(child));
        from_first.take_while(is_number).last()
    }

    fn verbal(&self) -> Option<NodeId> {
        let Some(verb) = self.first(VERBS) else {
            return self.first_of(&["VP", "SQ SINV S", "ADJP JJ NN NNS", "NP"]);
        };
        let complement = self.first("VP");
        if complement.is_some() || !self.is_word(verb, COPULAS) || self.is_existential() {
            return complement.or(Some(verb));
        }
        let inverted = !is(&self.tree[self.id], "VP");
        let after = self.children.iter().copied().filter(|&child| child > verb);
        let children = after.skip(usize::from(inverted)).collect();
        let rest = Phrase { children, ..*self };
        let clause = rest.first(CLAUSES);
        let predicate = rest.first_of(&["ADJP NP UCP", "PP"]);
        predicate
            .or(rest.last("ADVP").filter(|_| clause.is_none()))
            .or(Some(verb))
    }

    /// Whether the subject of this verb phrase or question is "there".
    fn is_existential(&self) -> bool {
        let tree = self.tree;
        let mut upwards = std::iter::once(self.id).chain(tree.ancestors(self.id));
        upwards
            .find(|&node| !is(&tree[node], "VP"))
            .is_some_and(|clause| {
                let first_tag =
                    |&child: &NodeId| tree[tree.leaves()[tree[child].start]].label.as_str();
                tree[clause]
                    .children
                    .iter()
                    .take(8)
                    .map(first_tag)
                    .any(|tag| tag == "EX")
            })
    }

    fn prepositional(&self) -> Option<NodeId> {
        let preposition = self.first("IN TO VBG VBN");
        let children = self
            .children
            .iter()
            .copied()
            .filter(|&child| Some(child) > preposition);
        let rest = Phrase {
            children: children.collect(),
            ..*self
        };
        match preposition {
            Some(_) => rest
                .first_of(&["NP WHNP S SBAR", "PP ADJP UCP"])
                .or(rest.children.last().copied()),
            None => self.first_of(&["PP WHPP", "NP"]),
        }
        .or(preposition)
    }

    fn adjectival(&self) -> Option<NodeId> {
        self.last("JJ VBN VBG")
            .or(self.first("ADJP"))
            .or(self.last("JJR JJS"))
            .or_else(|| self.last("NN NNS NNP VBD").or(self.last("RB RBR CD QP $")))
    }

    fn adverbial(&self) -> Option<NodeId> {
        let adverb = self.last("RB RBR RBS JJ JJR JJS WRB");
        self.first("ADVP")
            .filter(|_| adverb.is_none())
            .or(adverb)
            .or(self.last("IN RP NN"))
    }
}
