//! Tells the formats apart, and from prose.

use std::path::Path;

use super::brackets::is_cell;
use super::table::is_comment_among_words;
use super::{Format, conll2005, conllu, props};

impl Format {
    /// Guesses from the first few kilobytes of a file, or failing that from its name.
    pub fn guess(path: &Path, head: &str) -> Option<Self> {
        if head.lines().any(conllu::names_columns) {
            return Some(Self::Conllu);
        }
        let named = Self::from_file_name(path);
        match Self::from_content(head.trim_start_matches('\u{feff}')) {
            // A damaged first row of another layout can look like this loose one.
            Some(Self::Conll2005) if named.is_some_and(|named| named != Self::Conll) => named,
            found => found.or(named),
        }
    }

    /// The format that a name such as `dev.conll.gz` stands for.
    pub fn from_file_name(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let (_, extension) = name.trim_end_matches(".gz").rsplit_once('.')?;
        Some(match extension {
            "conll" | "gold_conll" => Self::Conll,
            "conll2012" => Self::Conll2012,
            "conll2005" => Self::Conll2005,
            "props" => Self::Props,
            "conllu" => Self::Conllu,
            "ptb" | "mrg" | "tree" | "trees" => Self::Ptb,
            _ if extension.ends_with("_conll") => Self::Conll2012,
            _ => return None,
        })
    }

    fn from_content(head: &str) -> Option<Self> {
        let is_preamble = |line: &&str| {
            line.trim().is_empty() || line.starts_with('#') || line.starts_with("*x*")
        };
        let mut lines = head.split(['\n', '\r']).filter(|line| !is_preamble(line));
        // Where words come first, every row may start like a comment.
        let is_row = |line: &&str| !line.trim().is_empty() && !is_comment_among_words(line);
        let row = lines.next().or_else(|| head.lines().find(is_row))?;
        let cells: Vec<&str> = row.split_ascii_whitespace().collect();
        let is_number = |cell: &str| cell.parse::<usize>().is_ok();
        if let [_, sentence, "0" | "1", _, _, bit, _, _, rest @ ..] = &cells[..]
            && is_number(sentence)
            && (is_cell(bit) || matches!(*bit, "-" | "_"))
        {
            let has_sense_column = rest.len() >= 4 && !is_cell(rest[0]);
            return Some(if has_sense_column {
                Self::Conll2012
            } else {
                Self::Conll
            });
        }
        if let [id, _, _, _, _, _, head, _, _, _, ..] = row.split('\t').collect::<Vec<_>>()[..]
            && (id == "1" || id == "0.1" || id.starts_with("1-"))
            && (head == "_" || is_number(head))
        {
            return Some(Self::Conllu);
        }
        let has_verbs = |sentence: crate::Sentence| {
            sentence
                .frames
                .iter()
                .all(|frame| frame.spans.iter().any(|span| span.role == "V"))
        };
        let text = head.as_bytes();
        let is_props =
            cells[1..].iter().all(|cell| is_cell(cell)) && (cells[0] == "-" || row.contains("(V*"));
        if is_props && props::read(text).next().is_some_and(|first| first.is_ok()) {
            return Some(Self::Props);
        }
        if cells[1..].iter().any(|cell| is_cell(cell))
            && conll2005::read(text)
                .next()
                .is_some_and(|first| first.is_ok_and(has_verbs))
        {
            return Some(Self::Conll2005);
        }
        starts_tree(&format!("{row} {}", lines.next().unwrap_or_default())).then_some(Self::Ptb)
    }
}

/// Whether the text opens with two brackets and a label in capitals, as `( (S` and `(S (NP` do.
fn starts_tree(text: &str) -> bool {
    let is_label = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || "-=".contains(c);
    let second = text
        .trim_start()
        .strip_prefix('(')
        .map(|rest| rest.trim_start_matches(is_label));
    let label = second.and_then(|rest| rest.trim_start().strip_prefix('('));
    label
        .and_then(|rest| rest.split(['(', ' ', '\t']).next())
        .is_some_and(|label| {
            !label.is_empty() && !label.contains(|c: char| c.is_lowercase() || c == ')')
        })
}
