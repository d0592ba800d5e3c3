//! What has the shape of a list's marker: `•`, `-`, `2.`, `b)`, `(iv)`, `2.1`.

use std::ops::Range;

use super::tokens::Tokens;
use crate::text::tokenize::Gap;

pub(super) struct Marker {
    pub tokens: Range<usize>,
    pub style: Style,
    /// What it counts as a number or a letter, and as a Roman numeral.
    values: [Option<u32>; 2],
}

/// The markers of one list agree in this.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Style {
    /// `•`, which means nothing else.
    Bullet,
    /// `-` or `*` at the start of a line.
    Dash,
    Counted(Symbols, Enclosure),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Symbols {
    Number,
    /// `2.1`
    Section,
    Lower,
    Upper,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Enclosure {
    None,
    Period,
    Bracket,
    Brackets,
}

impl Marker {
    pub fn is_first(&self) -> bool {
        self.values.contains(&Some(1))
    }

    pub fn follows(&self, earlier: &Self) -> bool {
        let next = earlier.values.map(|value| value.map(|value| value + 1));
        (self.values.iter().zip(next)).any(|(&own, next)| own.is_some() && own == next)
    }

    /// Its period may just as well end a sentence.
    pub fn has_period(&self) -> bool {
        matches!(self.style, Style::Counted(_, Enclosure::Period))
    }

    /// `J.`, which is an initial unless it has a neighbour in the alphabet.
    pub fn may_be_initial(&self) -> bool {
        let is_letter = matches!(
            self.style,
            Style::Counted(Symbols::Lower | Symbols::Upper, _)
        );
        is_letter && self.has_period() && self.values[0].is_some()
    }
}

impl Tokens<'_> {
    pub fn marker(&self, at: usize) -> Option<Marker> {
        let style = match self.word(at) {
            "•" | "◦" | "▪" | "‣" | "●" => Style::Bullet,
            "-" | "*" | "–" | "·" | "+"
                if self.starts_line(at) && self.gap(at + 1) == Gap::Space =>
            {
                Style::Dash
            }
            _ if self.gap(at) == Gap::None => return None,
            _ => return self.counted_marker(at),
        };
        let (tokens, values) = (at..at + 1, [None; 2]);
        Some(Marker {
            tokens,
            style,
            values,
        })
    }

    fn counted_marker(&self, at: usize) -> Option<Marker> {
        let word = self.word(at);
        let label = at + usize::from(word == "(");
        let is_heading =
            || word.contains('.') && self.is_capitalised(at + 1) && !self.is_upper(at + 1);
        let (enclosure, end) = match (word, self.word(label + 1), self.word(label + 2)) {
            ("(", ")", _) => (Enclosure::Brackets, label + 2),
            ("(", ..) => return None,
            (_, ".", ")") => (Enclosure::Bracket, label + 3),
            (_, ")", _) => (Enclosure::Bracket, label + 2),
            (_, ".", _) => (Enclosure::Period, label + 2),
            _ if self.starts_line(at) && is_heading() => (Enclosure::None, at + 1),
            _ => return None,
        };
        let (symbols, values) = count(self.word(label))?;
        let is_whole = (at + 1..end).all(|part| self.gap(part) == Gap::None);
        let has_text =
            !self.starts_line(end) && self.initial(self.after_openers(end)).is_alphanumeric();
        let (tokens, style) = (at..end, Style::Counted(symbols, enclosure));
        (is_whole && has_text).then_some(Marker {
            tokens,
            style,
            values,
        })
    }
}

/// The symbols and values of `12`, `2.1`, `b` or `IV`.
fn count(label: &str) -> Option<(Symbols, [Option<u32>; 2])> {
    let is_number = |part: &str| part.len() <= 2 && part.bytes().all(|b| b.is_ascii_digit());
    if label.split('.').all(is_number) {
        let (symbols, last) = (label.rsplit_once('.'))
            .map_or((Symbols::Number, label), |(_, last)| {
                (Symbols::Section, last)
            });
        return Some((symbols, [Some(last.parse().ok()?), None]));
    }
    let symbols = match (
        label.contains(char::is_lowercase),
        label.contains(char::is_uppercase),
    ) {
        (true, false) => Symbols::Lower,
        (false, true) => Symbols::Upper,
        _ => return None,
    };
    let letter = label
        .parse()
        .ok()
        .and_then(|letter: char| letter.to_digit(36));
    let values = [letter.map(|value| value - 9), roman(label)];
    (values != [None; 2]).then_some((symbols, values))
}

/// From I to XXXIX.
fn roman(label: &str) -> Option<u32> {
    const ONES: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let ones = label.trim_start_matches(['x', 'X']);
    let tens = label.len() - ones.len();
    let ones = ONES.iter().position(|one| one.eq_ignore_ascii_case(ones))?;
    (tens <= 3).then_some((10 * tens + ones) as u32)
}
