//! What a sentence has had so far.

use super::tokens::Tokens;
use crate::text::word_list::WordList;

static SUBORDINATORS: WordList =
    WordList::new("although because if that though unless when whereas whether while");

/// Verbs that a clause follows without *that*.
static REPORTING: WordList =
    WordList::new("believe believed believes claimed claims said say says think thinks thought");

#[derive(Default)]
pub(super) struct Clause {
    pub start: usize,
    /// How many of its tokens are words or numbers.
    pub words: usize,
    pub has_verb: bool,
    /// Whether the innermost clause has its verb, which *He said the U.S.* has not.
    pub is_complete: bool,
    pub has_lower: bool,
    /// Whether its writer uses capitals where they are due, so that their absence means something.
    pub is_careful: bool,
}

impl Clause {
    pub fn new(start: usize) -> Self {
        Self {
            start,
            ..Self::default()
        }
    }

    pub fn read(&mut self, tokens: &Tokens, at: usize) {
        let word = tokens.word(at);
        if word.contains(char::is_alphanumeric) {
            let is_lower = tokens.is_lower(at);
            self.is_careful = if self.words == 0 {
                !is_lower
            } else {
                self.is_careful && word != "i"
            };
            self.has_lower |= is_lower;
            self.words += 1;
        }
        // In `the United States` and `the estimated cost`, nothing is a verb.
        let may_be_verb = || {
            let is_name = self.has_lower && tokens.is_capitalised(at);
            !is_name
                && !matches!(
                    tokens.word(at.wrapping_sub(1)),
                    "the" | "The" | "a" | "A" | "an"
                )
        };
        if SUBORDINATORS.has(word) {
            self.is_complete = false;
        } else if REPORTING.has(word) {
            (self.has_verb, self.is_complete) = (true, false);
        } else if !self.is_complete && may_be_verb() && tokens.is_verb(at) {
            (self.has_verb, self.is_complete) = (true, true);
        }
    }
}
