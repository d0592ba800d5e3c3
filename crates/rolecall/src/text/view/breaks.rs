//! Words and sentences that the end of a line or a page cuts in two.

use super::{Edit, Seen, first_word, last_word, run, scan};
use crate::text::lexicon::{CONJUNCTIONS, leads_on};
use crate::text::usage::Usage;
use crate::text::word_list::WordList;
use crate::text::{PAGE_BREAK, PARAGRAPH_BREAK};

const SOFT_HYPHEN: char = '\u{ad}';

/// Syllables that are also counted as words, but take no hyphen.
static SYLLABLES: WordList = WordList::new(
    "able al ally an ance ant ar ate be com con de dis ed em en ent er ers es est ful hood ic im ing
     ings ion ish ist less ly ment mis ness or over per pro ship ted ter tion tions un under",
);

pub(super) fn edits(text: &str) -> Vec<Edit> {
    let is_mark = |c| matches!(c, '-' | '\u{2010}' | SOFT_HYPHEN | PAGE_BREAK);
    scan(text, is_mark, |at, edits| {
        let mark = text[at..].chars().next()?;
        let after = at + mark.len_utf8();
        let end = after + run(&text[after..], char::is_whitespace);
        let edit = if mark == PAGE_BREAK {
            let before = text[..at].trim_end();
            let goes_on = text[end..].starts_with(char::is_lowercase)
                || before.ends_with(',')
                || leads_on(last_word(before));
            goes_on.then(|| Seen::As(' ').at(before.len()..end))
        } else {
            let halves = (last_word(&text[..at]), first_word(&text[end..]));
            rejoin(halves, mark, &text[after..end]).map(|hyphen| match hyphen {
                Hyphen::Kept => Seen::Nothing.at(after..end),
                Hyphen::Dropped => Seen::Nothing.at(at..end),
            })
        };
        let is_settled = edit.is_some() || mark == PAGE_BREAK;
        edits.extend(edit);
        is_settled.then_some(end)
    })
}

enum Hyphen {
    /// `well-known`
    Kept,
    /// `an-nounced`
    Dropped,
}

/// What becomes of the hyphen, if the halves around it and the `gap` are one word.
fn rejoin((left, right): (&str, &str), hyphen: char, gap: &str) -> Option<Hyphen> {
    let lines = gap.matches('\n').count();
    let is_paragraph = gap.contains(PARAGRAPH_BREAK) || lines > 1 && !gap.contains(PAGE_BREAK);
    if left.is_empty() || right.is_empty() || gap.is_empty() || is_paragraph {
        return None;
    }
    let is_word = |half: &str| Usage::of(half).is_common() && !SYLLABLES.has(half);
    let is_known = is_known(&format!("{left}{right}"));
    if hyphen == SOFT_HYPHEN {
        return Some(Hyphen::Dropped);
    }
    // Text copied from a PDF may have a space where the line ended.
    if !gap.contains(['\n', '\r', PAGE_BREAK]) {
        let is_broken = gap == " " && is_known && !is_word(right) && !CONJUNCTIONS.has(right);
        return is_broken.then_some(Hyphen::Dropped);
    }
    let is_upper = |half: &str| half.chars().all(char::is_uppercase);
    let changes_case = right.starts_with(char::is_uppercase) && !is_upper(right)
        || is_upper(left) != is_upper(right) && left.len() > 1;
    if is_known && !changes_case && left.len() > 1 {
        Some(Hyphen::Dropped)
    } else if CONJUNCTIONS.has(right) {
        // `pre- and post-war`
        None
    } else if changes_case || left.len() == 1 || is_word(left) && is_word(right) {
        Some(Hyphen::Kept)
    } else {
        Some(Hyphen::Dropped)
    }
}

/// Whether the word is common, or an inflection of one that is.
fn is_known(word: &str) -> bool {
    let stems = ["", "s", "d", "ed", "ing"].map(|ending| word.strip_suffix(ending));
    (stems.into_iter().flatten()).any(|stem| Usage::of(stem).is_common())
}
