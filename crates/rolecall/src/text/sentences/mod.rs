//! Decides which periods belong to abbreviations, and where sentences end.
//!
//! A sentence ends at a final mark (`periods`, `marks`), before an item of a list (`lists`), or by
//! the layout alone (`headings`, `messages`). Each asks what the sentence has had so far (`clause`)
//! and whether the next words look like a start (`starts`). None looks more than a line away.

mod clause;
mod headings;
mod lists;
mod markers;
mod marks;
mod messages;
mod periods;
mod shortened;
mod speech;
mod starts;
mod tokens;

use std::ops::Range;

use super::Abbreviations;
use super::tokenize::{Gap, RawToken};
use clause::Clause;
use lists::Lists;
pub(super) use shortened::is_listed_abbreviation;
use tokens::Tokens;

/// The bytes of each token, and for each sentence the index after its last token.
pub(super) fn group(
    text: &str,
    raw: &[RawToken],
    own: &Abbreviations,
) -> (Vec<Range<usize>>, Vec<usize>) {
    let tokens = Tokens { text, raw, own };
    let lists = Lists::find(&tokens);
    let (mut words, mut ends) = (Vec::<Range<usize>>::with_capacity(raw.len()), Vec::new());
    let mut clause = Clause::new(0);
    // Where the sentence will end, once its final mark has been seen.
    let mut end = None;
    for (at, token) in raw.iter().enumerate() {
        let next = at + 1;
        let is_marker = lists.is_in_marker(at);
        let is_last = tokens.gap(next) == Gap::Paragraph || lists.cuts_before(next);
        match words.last_mut() {
            Some(word) if !is_marker && !is_last && tokens.ends_abbreviation(at, &clause) => {
                word.end = token.bytes.end;
            }
            _ => {
                words.push(token.bytes.clone());
                if !is_marker {
                    clause.read(&tokens, at);
                    end = end.or_else(|| tokens.end_after_mark(at, &clause));
                }
            }
        }
        let is_set_off =
            || tokens.follows_heading(next, &clause) || tokens.follows_message_part(next, &clause);
        if is_last || end == Some(next) || end.is_none() && !is_marker && is_set_off() {
            ends.push(words.len());
            (clause, end) = (Clause::new(next), None);
        }
    }
    (words, ends)
}
