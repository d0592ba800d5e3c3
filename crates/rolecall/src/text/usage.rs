//! How English words are used, as counted by `scripts/word_usage.py`.
//!
//! `usage.txt` has a word and its marks on each line, in order. It is searched where it lies, so
//! it costs nothing at start-up.

const TABLE: &str = include_str!("usage.txt");

/// How many words with one beginning are looked at.
const MAX_COMPLETIONS: usize = 100;

/// The marks of a word, whatever its letter case.
#[derive(Clone, Copy)]
pub(super) struct Usage(&'static str);

impl Usage {
    pub fn of(word: &str) -> Self {
        let entry = entries_from(word).next();
        let own = entry.filter(|(found, _)| found.eq_ignore_ascii_case(word));
        own.map_or(Self(""), |(_, usage)| usage)
    }

    pub fn is_unknown(self) -> bool {
        self.0.is_empty()
    }

    /// It is nearly always followed by a period, also inside sentences.
    pub fn is_abbreviation(self) -> bool {
        self.0.contains('a')
    }

    /// It is written in lower case.
    pub fn is_common(self) -> bool {
        self.0.contains('c')
    }

    /// It is short, and so common that it is hardly ever meant as part of a longer word.
    pub fn is_frequent(self) -> bool {
        self.0.contains('f')
    }

    /// It is short, and often has a capital inside a sentence.
    pub fn is_name(self) -> bool {
        self.0.contains('n')
    }

    /// It is often a verb, and is no `-ing` form.
    pub fn is_verb(self) -> bool {
        self.0.contains('v')
    }

    /// With a capital, it starts a sentence at least two times in five.
    pub fn may_start(self) -> bool {
        self.0.contains(['s', 'S'])
    }

    /// The same, three times in four.
    pub fn mostly_starts(self) -> bool {
        self.0.contains('S')
    }
}

/// Whether a common word begins so and goes on, as *biology* does for `Biol`.
pub(super) fn is_truncation(word: &str) -> bool {
    completions(word).any(|full| full.len() >= word.len() + 2)
}

/// Whether a common word has this start and last letter, as *national* does for `Natl`.
pub(super) fn is_contraction(word: &str) -> bool {
    let Some((start, last)) = word.split_at_checked(word.len().saturating_sub(1)) else {
        return false;
    };
    let last = last.to_ascii_lowercase();
    completions(start).any(|full| full.len() >= word.len() + 3 && full.ends_with(&last))
}

fn completions(start: &str) -> impl Iterator<Item = &'static str> {
    let has_start = |word: &str| {
        (word.get(..start.len())).is_some_and(|found| found.eq_ignore_ascii_case(start))
    };
    let entries = entries_from(start).take_while(move |(word, _)| has_start(word));
    let common = entries.filter(|(_, usage)| usage.is_common());
    common.take(MAX_COMPLETIONS).map(|(word, _)| word)
}

/// The entries that do not sort before `word`.
fn entries_from(word: &str) -> impl Iterator<Item = (&'static str, Usage)> + use<> {
    let table = TABLE.as_bytes();
    let is_break = |&byte: &u8| byte == b'\n';
    let (mut low, mut high) = (0, table.len());
    while low < high {
        let before = &table[..low.midpoint(high)];
        let line = before.iter().rposition(is_break).map_or(0, |at| at + 1);
        let entry = table[line..]
            .iter()
            .copied()
            .take_while(|&byte| byte != b' ');
        if entry.lt(word.bytes().map(|byte| byte.to_ascii_lowercase())) {
            low = (table[line..].iter().position(is_break)).map_or(high, |end| line + end + 1);
        } else {
            high = line;
        }
    }
    let entries = TABLE[low..].lines().filter_map(|line| line.split_once(' '));
    entries.map(|(word, marks)| (word, Usage(marks)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_found() {
        for (word, marks) in TABLE.lines().map(|line| line.split_once(' ').unwrap()) {
            assert_eq!(Usage::of(&word.to_uppercase()).0, marks, "{word}");
        }
        for absent in ["", "0", "zzzzzz", "é", "tabl"] {
            assert_eq!(Usage::of(absent).0, "");
        }
    }
}
