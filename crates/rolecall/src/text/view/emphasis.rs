//! The marks of Markdown that come in pairs: emphasis, code and links. A mark without its
//! partner, or with spaces on both sides as in `5 * 3`, stays.

use std::ops::Range;

use super::{Edit, Seen, run, scan};
use crate::text::PARAGRAPH_BREAK;

/// No more marks wait for their partners, which keeps the time linear.
const MAX_OPEN: usize = 16;

pub(super) fn edits(text: &str) -> Vec<Edit> {
    let mut open: Vec<Range<usize>> = Vec::new();
    let is_mark = |c| {
        matches!(
            c,
            '*' | '_' | '`' | '~' | '[' | ']' | '\n' | PARAGRAPH_BREAK
        )
    };
    let mut edits = scan(text, is_mark, |at, edits| {
        let rest = &text[at..];
        let (mark, partner) = match rest.chars().next()? {
            '\n' if !rest[1..]
                .trim_start_matches([' ', '\t', '\r'])
                .starts_with('\n') =>
            {
                return None;
            }
            '\n' | PARAGRAPH_BREAK => {
                open.clear();
                return None;
            }
            '[' => (at..at + 1, None),
            ']' => match link_target(rest) {
                Some(length) => (at..at + length, Some("[")),
                None => {
                    open.pop_if(|mark| &text[mark.clone()] == "[");
                    return None;
                }
            },
            c => {
                let mark = at..at + run(rest, |other| other == c);
                let partner = can_close(text, &mark).then(|| &text[mark.clone()]);
                (mark, partner)
            }
        };
        let end = mark.end;
        let opening = open
            .iter()
            .rposition(|mark| Some(&text[mark.clone()]) == partner);
        if let Some(index) = opening {
            let opening = open.drain(index..).next()?;
            let is_image = partner == Some("[") && text[..opening.start].ends_with('!');
            edits.push(Seen::Opening.at(opening.start - usize::from(is_image)..opening.end));
            edits.push(Seen::Closing.at(mark));
        } else if rest.starts_with(']') {
            return None;
        } else if can_open(text, &mark) {
            open.drain(..open.len().saturating_sub(MAX_OPEN));
            open.push(mark);
        }
        Some(end)
    });
    edits.sort_unstable_by_key(|edit| edit.bytes.start);
    edits
}

fn can_open(text: &str, mark: &Range<usize>) -> bool {
    let (before, after) = (&text[..mark.start], &text[mark.end..]);
    let is_attached = before.ends_with(|c: char| c.is_alphanumeric() || "\\/=&)]^".contains(c));
    let leads = |c: char| c.is_alphanumeric() || !c.is_whitespace() && !".,;:!?)/".contains(c);
    let fits = match &text[mark.clone()] {
        // As in `~5 to ~7`.
        "~" => false,
        "`" | "[" => after.starts_with(|c: char| !c.is_whitespace()),
        mark => mark.len() <= 3 && after.starts_with(leads),
    };
    fits && !is_attached
}

fn can_close(text: &str, mark: &Range<usize>) -> bool {
    let (before, after) = (&text[..mark.start], &text[mark.end..]);
    let may_touch = matches!(&text[mark.clone()], "**" | "`");
    !before.ends_with(|c: char| c.is_whitespace() || c == '\\')
        && (may_touch || !after.starts_with(char::is_alphanumeric))
}

/// The length of `](https://example.org/a_(b) "Title")`.
fn link_target(rest: &str) -> Option<usize> {
    let target = rest.strip_prefix("](")?;
    let (mut depth, mut has_title) = (0, false);
    // The next link is a bound, which keeps the time linear.
    for (at, c) in target
        .char_indices()
        .take_while(|&(_, c)| !matches!(c, ']' | '\n'))
    {
        match c {
            ')' if depth == 0 => {
                // `[3](see below)` and `[sic](twice)` lead nowhere.
                return target[..at]
                    .contains(['/', '.', '#', ':'])
                    .then_some(at + 3);
            }
            '(' => depth += 1,
            ')' => depth -= 1,
            ' ' if target[at + 1..].starts_with('"') => has_title = true,
            ' ' if !has_title => break,
            _ => {}
        }
    }
    None
}
