//! Which markers make a list, and whether it is cut.
//!
//! A list that starts a line or a sentence is cut before each item. One that starts inside a
//! sentence stays in it. Either way the period of `2.` ends nothing.

use std::collections::HashMap;

use super::clause::Clause;
use super::markers::{Marker, Style};
use super::starts::Start;
use super::tokens::{Tokens, before, is_final_mark};
use crate::text::lexicon::{CONJUNCTIONS, DETERMINERS, LABELS, leads_on};
use crate::text::tokenize::Gap;

/// How many tokens of an item are searched for the end of its line.
const LINE_REACH: usize = 60;

pub(super) struct Lists {
    /// For each token.
    roles: Vec<Role>,
    /// The last marker of each style, with the role that it has if its list goes on.
    last: HashMap<Style, (Marker, Role)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    None,
    Marker,
    /// The first token of a marker that starts a sentence.
    Cut,
}

impl Lists {
    pub fn find(tokens: &Tokens) -> Self {
        let roles = vec![Role::None; tokens.raw.len()];
        let mut lists = Self {
            roles,
            last: HashMap::new(),
        };
        for marker in (0..tokens.raw.len()).filter_map(|at| tokens.marker(at)) {
            if tokens.is_reference(&marker) {
                continue;
            }
            let role = lists
                .go_on(tokens, &marker)
                .or_else(|| lists.open(tokens, &marker));
            if let Some(role) = role {
                lists.last.insert(marker.style, (marker, role));
            }
        }
        lists
    }

    /// Takes the marker as the next of an earlier one, which that confirms.
    fn go_on(&mut self, tokens: &Tokens, marker: &Marker) -> Option<Role> {
        let at = marker.tokens.start;
        let (earlier, earlier_role) = self.last.get(&marker.style)?;
        let are_lines = tokens.starts_line(at) && tokens.starts_line(earlier.tokens.start);
        // `It ran from 1. Then it stopped.`
        let is_number = marker.has_period()
            && !tokens.starts_line(at)
            && leads_on(tokens.word(before(at)))
            && !tokens.is_lower(marker.tokens.end);
        if is_number || !(marker.follows(earlier) || are_lines && !marker.may_be_initial()) {
            return None;
        }
        let role = tokens.role(marker, *earlier_role == Role::Cut);
        set(&mut self.roles, earlier, *earlier_role);
        set(&mut self.roles, marker, role);
        Some(role)
    }

    /// Takes the marker as the first of a list: for certain, or if a second should follow.
    fn open(&mut self, tokens: &Tokens, marker: &Marker) -> Option<Role> {
        let at = marker.tokens.start;
        let (previous, starts_sentence) = (tokens.word(before(at)), tokens.follows_stop(at));
        let is_announced = previous == ":" && (marker.is_first() || tokens.starts_line(at));
        let is_certain = match marker.style {
            Style::Bullet => true,
            Style::Dash if self.last.values().any(|(_, role)| *role == Role::Cut) => true,
            _ if marker.may_be_initial() => false,
            // `How many? 12. That is all.`
            _ => is_announced || starts_sentence && (tokens.starts_line(at) || previous != "?"),
        };
        let role = tokens.role(marker, starts_sentence || marker.style == Style::Bullet);
        if is_certain {
            set(&mut self.roles, marker, role);
        }
        let is_inline =
            marker.is_first() && (!marker.has_period() || tokens.is_lower(marker.tokens.end));
        let may_open = starts_sentence || tokens.starts_line(at) || is_announced || is_inline;
        (is_certain || may_open).then_some(role)
    }

    pub fn is_in_marker(&self, at: usize) -> bool {
        self.roles[at] != Role::None
    }

    pub fn cuts_before(&self, at: usize) -> bool {
        self.roles.get(at) == Some(&Role::Cut)
    }
}

fn set(roles: &mut [Role], marker: &Marker, role: Role) {
    roles[marker.tokens.clone()].fill(Role::Marker);
    roles[marker.tokens.start] = role;
}

impl Tokens<'_> {
    fn role(&self, marker: &Marker, is_cut: bool) -> Role {
        let is_cut = is_cut || self.starts_line(marker.tokens.start);
        if is_cut && !self.joins_item(marker) {
            Role::Cut
        } else {
            Role::Marker
        }
    }

    /// `see step 2)`, or the `B.` of `A. Smith and B. Jones`.
    fn is_reference(&self, marker: &Marker) -> bool {
        let at = marker.tokens.start;
        if self.starts_line(at) || marker.style == Style::Bullet {
            return false;
        }
        let is_initial = marker.may_be_initial()
            && self.is_capitalised(at)
            && !self.follows_stop(at)
            && self.start(marker.tokens.end, &Clause::new(0)) < Start::Sure;
        is_initial || LABELS.has(self.word(at - 1)) && !DETERMINERS.has(self.word(before(at - 1)))
    }

    /// Whether a paragraph starts here, or a final mark came before that is not that of `Fig. 2`.
    fn follows_stop(&self, at: usize) -> bool {
        // Whatever the sentence was, a capital before the period would be inside it.
        let mut clause = Clause::new(0);
        clause.has_lower = true;
        self.gap(at) == Gap::Paragraph
            || is_final_mark(self.initial(at - 1))
                && (self.starts_line(at) || !self.ends_abbreviation(at - 1, &clause))
    }

    /// Whether the item goes on with a sentence, as those of a contract do.
    fn joins_item(&self, marker: &Marker) -> bool {
        let (at, first) = (marker.tokens.start, marker.tokens.end);
        let previous = self.word(before(at));
        let is_open = |word: &str| matches!(word, "," | ";") || CONJUNCTIONS.has(word);
        let goes_on = match self.gap(at) {
            Gap::Paragraph => false,
            Gap::Line if previous == ":" => (first + 1..first + LINE_REACH)
                .find(|&next| self.starts_line(next))
                .is_some_and(|next| is_open(self.word(next - 1))),
            Gap::Line => is_open(previous) || leads_on(previous),
            _ => leads_on(previous),
        };
        goes_on && self.is_lower(first) && matches!(marker.style, Style::Counted(..))
    }
}
