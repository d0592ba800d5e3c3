//! Which spans of a long sentence the chart considers, since the whole chart costs O(n⁴).

use rolecall_chart::band;

/// Up to here the whole chart and its scores cost much less than the encoder.
const LONGEST_EXACT: usize = 80;
/// Wider spans are kept only at an end of the sentence or between two breaks.
const BAND_WORDS: usize = 48;

#[derive(Default)]
pub(crate) struct Pruner {
    breaks: Vec<bool>,
    live: Vec<bool>,
}

impl Pruner {
    /// A flag for each cell, or `None` when all are live.
    pub fn live_cells(&mut self, words: &[&str]) -> Option<&[bool]> {
        if words.len() <= LONGEST_EXACT {
            return None;
        }
        self.breaks.clear();
        self.breaks.extend(words.iter().map(|word| is_break(word)));
        band(&self.breaks, BAND_WORDS, &mut self.live);
        Some(&self.live)
    }
}

fn is_break(word: &str) -> bool {
    !word.contains(char::is_alphanumeric)
        || ["and", "but", "or"]
            .iter()
            .any(|known| word.eq_ignore_ascii_case(known))
}

#[cfg(test)]
mod tests {
    use rolecall_chart::cell;

    use super::*;

    #[test]
    fn only_long_sentences_lose_spans_and_clauses_survive() {
        let mut words = vec!["word"; 100];
        (words[9], words[70]) = (",", "But");
        let mut pruner = Pruner::default();
        assert!(pruner.live_cells(&words[..LONGEST_EXACT]).is_none());
        let live = pruner.live_cells(&words).unwrap();
        assert!(live[cell(100, 10, 69)] && !live[cell(100, 11, 69)]);
    }
}
