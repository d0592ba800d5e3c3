//! Syntactic heads after Collins (1999): a PP is headed by its preposition, a VP by its first verb.

use super::{EMPTY_TAG, NodeId, Tree};
use crate::penn::is_punctuation;

#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
}

/// The side to search from, and the categories to search for, best first.
fn rule(category: &str) -> (Side, &'static str) {
    use Side::{Left, Right};
    match category {
        "ADJP" | "JJP" => (
            Left,
            "NNS QP NN $ ADVP JJ VBN VBG ADJP JJP JJR NP JJS DT FW RBR RBS SBAR RB",
        ),
        "ADVP" => (Right, "RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN"),
        "CONJP" => (Right, "CC RB IN"),
        "FRAG" | "UCP" => (Right, ""),
        "LST" => (Right, "LS :"),
        "NAC" => (
            Left,
            "NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW",
        ),
        "PP" | "WHPP" => (Right, "IN TO VBG VBN RP FW PP"),
        "PRT" => (Right, "RP"),
        "QP" => (Left, "$ IN NNS NN JJ RB DT CD QP JJR JJS"),
        "RRC" => (Right, "VP NP ADVP ADJP PP"),
        "S" => (Left, "TO IN VP S SBAR ADJP UCP NP"),
        "SBAR" => (Left, "WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG"),
        "SBARQ" => (Left, "SQ S SINV SBARQ FRAG"),
        "SINV" => (Left, "VBZ VBD VBP VB MD VP S SINV ADJP NP"),
        "SQ" => (Left, "VBZ VBD VBP VB MD VP SQ"),
        "VP" => (Left, "TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP"),
        "WHADJP" => (Left, "CC WRB JJ ADJP"),
        "WHADVP" => (Right, "CC WRB"),
        "WHNP" => (Left, "WDT WP WP$ WHADJP WHPP WHNP"),
        _ => (Left, ""),
    }
}

impl Tree {
    /// The child that heads a phrase; none for a leaf.
    pub fn head_child(&self, node: NodeId) -> Option<NodeId> {
        let children = &self[node].children;
        let category = |position: usize| self[children[position]].category();
        let find = |from, wanted: &dyn Fn(&str) -> bool| match from {
            Side::Left => (0..children.len()).find(|&position| wanted(category(position))),
            Side::Right => (0..children.len()).rfind(|&position| wanted(category(position))),
        };
        let any_of = |from, tied: &str| find(from, &|found| tied.split('|').any(|c| c == found));
        let (from, preferred) = match self[node].category() {
            "NP" | "NML" | "NX" => {
                let head = any_of(Side::Right, "NN|NNP|NNPS|NNS|NX|NML|POS|JJR")
                    .or_else(|| any_of(Side::Left, "NP"))
                    .or_else(|| any_of(Side::Right, "$|ADJP|PRN"))
                    .or_else(|| any_of(Side::Right, "CD"))
                    .or_else(|| any_of(Side::Right, "JJ|JJS|RB|QP"));
                (Side::Right, head)
            }
            other => {
                let (from, wanted) = rule(other);
                (
                    from,
                    wanted
                        .split_whitespace()
                        .find_map(|tied| any_of(from, tied)),
                )
            }
        };
        let mut head = preferred
            .or_else(|| find(from, &|found| !is_punctuation(found) && found != EMPTY_TAG))
            .or_else(|| find(from, &|_| true))?;
        // In "X and Y" the head moves to X.
        if head >= 2 && category(head - 1) == "CC" && !is_punctuation(category(head - 2)) {
            head -= 2;
        }
        Some(children[head])
    }

    /// For each node, the position of its head word.
    pub fn head_words(&self) -> Vec<usize> {
        let mut heads = vec![0; self.nodes.len()];
        for id in (0..self.nodes.len()).rev() {
            heads[id] = self
                .head_child(id)
                .map_or(self[id].start, |child| heads[child]);
        }
        heads
    }
}
