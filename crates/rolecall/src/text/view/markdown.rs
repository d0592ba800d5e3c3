//! The marks of Markdown that shape whole lines: quotes, headings, fences and tables.

use super::{Edit, Seen, run};
use crate::text::PARAGRAPH_BREAK;

const BREAK: Seen = Seen::As(PARAGRAPH_BREAK);

pub(super) fn edits(text: &str) -> Vec<Edit> {
    let (mut edits, mut offset, mut follows_text) = (Vec::new(), 0, false);
    for whole in text.split_inclusive(['\n', PARAGRAPH_BREAK]) {
        let mut start = offset + (whole.len() - whole.trim_start().len());
        let mut line = whole.trim();
        let quote = quote_length(line);
        if quote > 0 {
            edits.push(Seen::Opening.at(start..start + quote));
            (start, line) = (start + quote, &line[quote..]);
        }
        let end = start + line.len();
        offset += whole.len();
        if is_fence(line) || follows_text && is_underline(line) {
            edits.push(BREAK.at(start..end));
        } else if let Some(length) = heading_mark(line) {
            // The break before it takes the place of the line's end, where there is one.
            let line_start = offset - whole.len();
            let is_free = edits.last().is_none_or(|edit| edit.bytes.end < line_start);
            if is_free && text[..line_start].ends_with('\n') {
                edits.push(BREAK.at(line_start - 1..line_start));
            }
            edits.push(Seen::Opening.at(start..start + length));
            if whole.ends_with('\n') && !line.ends_with('-') {
                edits.push(BREAK.at(offset - 1..offset));
            }
        } else if line.len() > 4
            && line.starts_with("==")
            && line.ends_with("==")
            && line.contains(char::is_alphanumeric)
        {
            // A wiki's heading.
            let is_mark = |c| matches!(c, '=' | ' ');
            edits.push(BREAK.at(start..start + run(line, is_mark)));
            edits.push(BREAK.at(start + line.trim_end_matches(is_mark).len()..end));
        } else if line.len() > 2 && line.starts_with('|') && line.ends_with('|') {
            let bars = line.match_indices('|').map(|(at, _)| start + at);
            edits.extend(bars.map(|at| BREAK.at(at..at + 1)));
        }
        follows_text = !line.is_empty();
    }
    edits
}

/// `> ` and `>> `, but not `> 5 mg` or `>:(`.
fn quote_length(line: &str) -> usize {
    let length = run(line, |c| matches!(c, '>' | ' '));
    let (marks, rest) = line.split_at(length);
    let after_number = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_item = after_number.starts_with(". ") || after_number.starts_with(") ");
    let quotes = match rest.chars().next() {
        Some('0'..='9' | '=') => is_item,
        Some(c) => c.is_alphabetic() || marks.ends_with(' '),
        None => true,
    };
    if quotes { length } else { 0 }
}

/// `## `, but not the `#` of `# of cases`.
fn heading_mark(line: &str) -> Option<usize> {
    let level = run(line, |c| c == '#');
    let title = line[level..].strip_prefix(' ')?.trim_start();
    (level <= 6 && (level > 1 || !title.starts_with("of "))).then_some(line.len() - title.len())
}

fn is_fence(line: &str) -> bool {
    let language = line
        .strip_prefix("```")
        .or_else(|| line.strip_prefix("~~~"));
    language.is_some_and(|language| language.chars().all(char::is_alphanumeric))
}

/// The rule under a heading, or under the first row of a table.
fn is_underline(line: &str) -> bool {
    line.chars().all(|c| "-=|: ".contains(c)) && (line.contains("---") || line.contains("==="))
}
