//! Decides which periods belong to abbreviations, and where sentences end.

use super::lexicon::{
    ABBREVIATIONS, CAPITALISED_ABBREVIATIONS, EMOTICONS, LEADING_ABBREVIATIONS,
    NUMBERING_ABBREVIATIONS, OPENERS, is_opener_in_any_case,
};
use super::normalize::plain_character;
use super::tokenize::{Gap, RawToken};
use super::{Abbreviations, Segments};

pub(super) fn group(
    text: &str,
    raw: &[RawToken],
    own: &Abbreviations,
    has_headings: bool,
) -> Segments {
    let tokens = Tokens { text, raw, own };
    let has_list = (0..raw.len())
        .filter(|&at| tokens.starts_list_item(at))
        .nth(1)
        .is_some();
    let mut segments = Segments::default();
    let mut start = 0;
    // Where the sentence will end, once its final mark has been seen.
    let mut end = None;
    for (at, token) in raw.iter().enumerate() {
        match segments.tokens.last_mut() {
            Some(word) if tokens.ends_abbreviation(at) => word.end = token.bytes.end,
            _ => {
                segments.tokens.push(token.bytes.clone());
                end = end.or_else(|| tokens.end_after_mark(start, at));
            }
        }
        let next = at + 1;
        if end == Some(next)
            || tokens.gap(next) == Gap::Paragraph
            || (has_list && tokens.starts_list_item(next))
            || (end.is_none() && has_headings && tokens.follows_heading(next))
            || (end.is_none() && tokens.follows_message_part(start, next))
        {
            segments.sentence_ends.push(segments.tokens.len());
            (start, end) = (next, None);
        }
    }
    segments
}

struct Tokens<'a> {
    text: &'a str,
    raw: &'a [RawToken],
    own: &'a Abbreviations,
}

impl Tokens<'_> {
    /// Empty past the end.
    fn word(&self, at: usize) -> &str {
        self.raw
            .get(at)
            .map_or("", |token| &self.text[token.bytes.clone()])
    }

    fn gap(&self, at: usize) -> Gap {
        self.raw.get(at).map_or(Gap::Paragraph, |token| token.gap)
    }

    fn initial(&self, at: usize) -> char {
        self.word(at).chars().next().map_or(' ', plain_character)
    }

    /// Whether a sentence probably starts here, going by the word alone.
    fn is_opener(&self, at: usize) -> bool {
        let quoted = matches!(self.initial(at), '"' | '\'' | '(');
        let at = at + usize::from(quoted);
        let is_initial = self.word(at).len() == 1 && self.word(at + 1) == ".";
        OPENERS.contains(&self.word(at)) && !is_initial
    }

    /// Whether this is the period of an abbreviation inside a sentence. At the end of one, the
    /// treebank gives the period to the sentence.
    fn ends_abbreviation(&self, at: usize) -> bool {
        if self.word(at) != "." || self.gap(at) != Gap::None {
            return false;
        }
        let word = self.word(at - 1);
        let next = self.after_closers(at + 1);
        let listed = |list: &[&str]| list.iter().any(|entry| entry.eq_ignore_ascii_case(word));
        if self.gap(next) == Gap::Paragraph {
            return false;
        }
        if listed(LEADING_ABBREVIATIONS) {
            // In lower case, `rep` and `ms` are words of their own.
            let is_title = !self.initial(at - 1).is_lowercase() || !self.is_opener(next);
            return is_title || matches!(word, "e.g" | "i.e" | "vs" | "cf");
        }
        if listed(NUMBERING_ABBREVIATIONS) && self.initial(next).is_ascii_digit() {
            return true;
        }
        let is_letter = |part: &str| part.len() == 1 && part.as_bytes()[0].is_ascii_alphabetic();
        let abbreviated = match word {
            _ if self.own.contains(word) => true,
            "I" => self.initial(next).is_uppercase(),
            // These close a phrase, so any capital after them starts a sentence.
            "etc" => !self.initial(next).is_uppercase(),
            _ if is_letter(word) && word != "v" => self.initial(at - 1).is_uppercase(),
            _ => {
                word.split('.').all(is_letter)
                    || listed(ABBREVIATIONS)
                    || CAPITALISED_ABBREVIATIONS.contains(&word)
            }
        };
        abbreviated && !self.is_opener(next)
    }

    /// Skips the quotes and brackets that close what came before.
    fn after_closers(&self, mut at: usize) -> usize {
        // The bound keeps a text made of brackets linear.
        for _ in 0..8 {
            let closes = match self.initial(at) {
                ')' | ']' | '}' => self.gap(at) <= Gap::Space,
                '"' | '\'' => {
                    let is_quote = !self.word(at).contains(char::is_alphanumeric);
                    let stands_alone = self.gap(at + 1) > Gap::None;
                    let closing = matches!(self.word(at), "”" | "''") && stands_alone;
                    is_quote && (self.gap(at) == Gap::None || closing)
                }
                _ => false,
            };
            if !closes || self.gap(at) == Gap::Paragraph {
                break;
            }
            at += 1;
        }
        at
    }

    /// If the token at `at` ends the sentence begun at `start`, where the next one begins.
    fn end_after_mark(&self, start: usize, at: usize) -> Option<usize> {
        let mark = self.word(at);
        let is_face = |at| is_emoticon(self.word(at)) && self.gap(at) < Gap::Line;
        if is_face(at) {
            return (at > start && self.is_opener(at + 1)).then_some(at + 1);
        }
        if !mark.chars().all(is_final_mark) || at == start {
            return None;
        }
        let closed = self.after_closers(at + 1);
        let next = (closed..closed + 8)
            .find(|&at| !is_face(at))
            .unwrap_or(closed);
        let initial = self.initial(next);
        let ends = if matches!(initial, ',' | ';' | ':') || is_final_mark(initial) {
            false
        } else if mark.ends_with("..") || mark.ends_with('…') {
            initial.is_uppercase() && self.word(next) != "I"
        } else if mark == "." {
            let numbers_item = at == start + 1 && is_item_number(self.word(start));
            let spaced_ellipsis = self.word(at - 1) == "." && !initial.is_uppercase();
            let quoted = closed > at + 1 && initial.is_lowercase();
            let glued = self.gap(next) == Gap::None && !initial.is_uppercase();
            !(numbers_item || spaced_ellipsis || quoted || glued)
        } else {
            // `"Why?" she asked` and `"Why?" Ada asked` are one sentence each.
            let quoted = closed > at + 1 && (initial.is_lowercase() || self.names_speaker(next));
            !quoted && self.word(at - 1) != "Yahoo"
        };
        ends.then_some(next)
    }

    fn names_speaker(&self, at: usize) -> bool {
        let verbs = [
            "said",
            "asked",
            "cried",
            "shouted",
            "replied",
            "exclaimed",
            "yelled",
        ];
        verbs.contains(&self.word(at + 1)) && !matches!(self.word(at), "He" | "She" | "They" | "We")
    }

    /// A bullet, or `1.` or `a)`, at the start of a line.
    fn starts_list_item(&self, at: usize) -> bool {
        let word = self.word(at);
        let is_bullet = matches!(word, "•" | "◦" | "▪" | "‣" | "●");
        let numbered = || is_item_number(word) && matches!(self.word(at + 1), "." | ")");
        is_bullet
            || self.gap(at) >= Gap::Line
                && (matches!(word, "-" | "*" | "–" | "·" | "+") && self.gap(at + 1) == Gap::Space
                    || numbered() && self.gap(at + 2) == Gap::Space)
    }

    /// An opener at the start of a line, when the line before has no mark at its end.
    fn follows_heading(&self, at: usize) -> bool {
        self.gap(at) == Gap::Line
            && self.initial(at - 1).is_alphanumeric()
            && self.word(at).len() > 1
            && self.is_opener(at)
            && !self.leads_on(at - 1)
    }

    /// Mail and posts set off their links, rules and time stamps by layout alone.
    fn follows_message_part(&self, start: usize, at: usize) -> bool {
        let (before, word) = (self.word(at - 1), self.word(at));
        let is_link = |word: &str| word.len() > 8 && word.contains("://");
        let is_mailbox = before.find('@').is_some_and(|place| place > 0);
        let is_rule = before.len() >= 5 && before.bytes().all(|b| b"-=_*~".contains(&b));
        let is_stamp = at == start + 3 && self.starts_time_stamp(start);
        self.gap(at) > Gap::None
            && (is_link(before) && is_link(word)
                || (is_link(before) || is_mailbox) && word.len() > 1 && OPENERS.contains(&word)
                || (is_rule || is_stamp) && self.initial(at).is_uppercase()
                || self.starts_time_stamp(at)
                    && !self.initial(at - 1).is_lowercase()
                    && !self.leads_on(at - 1))
    }

    /// Whether this is a word such as `in` or `and`, after which a sentence goes on.
    fn leads_on(&self, at: usize) -> bool {
        let word = self.word(at);
        word.eq_ignore_ascii_case("of") || is_opener_in_any_case(word)
    }

    /// Such as `01/26/2001 11:36 AM`.
    fn starts_time_stamp(&self, at: usize) -> bool {
        matches!(self.word(at + 2), "AM" | "PM")
            && self.word(at + 1).contains(':')
            && self.word(at).contains('/')
    }
}

fn is_final_mark(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | '…' | '。' | '！' | '？' | '؟' | '।')
}

fn is_item_number(word: &str) -> bool {
    match word.as_bytes() {
        [single] => single.is_ascii_alphanumeric(),
        [tens, ones] => tens.is_ascii_digit() && ones.is_ascii_digit(),
        _ => false,
    }
}

fn is_emoticon(word: &str) -> bool {
    word.starts_with(|c| matches!(c, '\u{2600}'..='\u{27bf}' | '\u{1f300}'..='\u{1faff}'))
        || word.starts_with([':', ';', '=', '^', '<']) && EMOTICONS.contains(&word)
}
