use std::io::{self, Write};

use super::original::Lines;
use super::plus::STANDARD_COLUMNS;
use super::reader::{SPAN_NOTE, UNKNOWN_ROLESET, cells, is_word};
use crate::formats::brackets::check_span;
use crate::formats::table::{self, UNKNOWN, cell, known};
use crate::{Frame, Sentence, heads};

/// A span of a frame, which is written on its head word.
#[derive(Clone)]
struct Role<'a> {
    column: usize,
    name: &'a str,
    extent: String,
}

/// Takes head words from the sentence's tree. Without one, a span's last word stands for it.
pub fn write(output: &mut impl Write, sentence: &Sentence) -> io::Result<()> {
    write_with_heads(output, sentence, |_, _| None)
}

/// `head` gives the head word of a span, from the positions of its frame and of the span in that.
pub fn write_with_heads(
    output: &mut impl Write,
    sentence: &Sentence,
    head: impl Fn(usize, usize) -> Option<usize>,
) -> io::Result<()> {
    let frames = table::frames_by_word(sentence)?;
    let made;
    let lines = match sentence.original.of_words(&sentence.words) {
        Some(original) => original,
        None => {
            made = lines_of(sentence);
            &made
        }
    };
    let roles = roles_by_word(sentence, &lines.governors, head)?;
    if frames.is_empty() {
        return Ok(());
    }
    for comment in &lines.comments {
        writeln!(output, "{comment}")?;
    }
    table::write_partial_comment(output, sentence)?;
    let mut words = frames.into_iter().zip(roles);
    for row in &lines.rows {
        let standard = Vec::from_iter(cells(row).take(STANDARD_COLUMNS));
        let word = is_word(standard[0]).then(|| words.next()).flatten();
        let (frame, roles) = word.unwrap_or_default();
        let row = with_roles(&standard, frame, &roles, sentence.frames.len());
        writeln!(output, "{row}")?;
    }
    writeln!(output)
}

/// The standard columns of a sentence that came in another format.
fn lines_of(sentence: &Sentence) -> Lines {
    let words = Vec::from_iter(sentence.words.iter().map(|word| cell(word, UNKNOWN)));
    let governors = heads::content_heads(sentence).unwrap_or_default();
    let number = sentence.number.saturating_add(1);
    let id = match sentence.document.as_str() {
        "" => number.to_string(),
        document => format!("{}-{number:04}", cell(document, UNKNOWN)),
    };
    let row = |(index, word): (usize, _)| {
        let (governor, relation) = match governors.get(index) {
            None => (UNKNOWN.into(), UNKNOWN),
            Some(None) => ("0".into(), "root"),
            Some(Some(word)) => ((word + 1).to_string(), "dep"),
        };
        let tag = cell(sentence.tag(index).unwrap_or_default(), UNKNOWN);
        let id = index + 1;
        format!("{id}\t{word}\t_\t_\t{tag}\t_\t{governor}\t{relation}\t_\t_")
    };
    Lines {
        comments: vec![
            format!("# sent_id = {id}"),
            format!("# text = {}", words.join(" ")),
        ],
        rows: words.iter().enumerate().map(row).collect(),
        governors,
    }
}

/// Each word's roles, in the order of their columns.
fn roles_by_word<'a>(
    sentence: &'a Sentence,
    governors: &[Option<usize>],
    head: impl Fn(usize, usize) -> Option<usize>,
) -> io::Result<Vec<Vec<Role<'a>>>> {
    let mut order = Vec::from_iter(sentence.frames.iter().enumerate());
    order.sort_by_key(|(_, frame)| frame.predicate);
    let mut roles = vec![Vec::new(); sentence.words.len()];
    for (column, (frame_index, frame)) in order.into_iter().enumerate() {
        for (span_index, span) in frame.spans.iter().enumerate() {
            check_span(span, roles.len())?;
            let given = match span.role.as_str() {
                "V" => Some(frame.predicate),
                _ => head(frame_index, span_index),
            };
            let word = given
                .filter(|word| (span.start..span.end).contains(word))
                .unwrap_or_else(|| heads::span_head(governors, span.start, span.end));
            roles[word].push(Role {
                column,
                name: &span.role,
                extent: format!("{}:{}-{}", frame.predicate + 1, span.start + 1, span.end),
            });
        }
    }
    Ok(roles)
}

/// A row of the `standard` cells, with the extents in MISC, the roleset and the role columns.
fn with_roles(standard: &[&str], frame: Option<&Frame>, roles: &[Role], columns: usize) -> String {
    let extents = Vec::from_iter(roles.iter().map(|role| role.extent.as_str()));
    let note = (!extents.is_empty()).then(|| format!("{SPAN_NOTE}{}", extents.join(",")));
    let (before, misc) = standard.split_at(STANDARD_COLUMNS - 1);
    let is_kept = |item: &&str| *item != UNKNOWN && !item.starts_with(SPAN_NOTE);
    let misc = misc[0].split('|').filter(is_kept).chain(note.as_deref());
    let misc = Vec::from_iter(misc).join("|");
    let misc = if misc.is_empty() { UNKNOWN } else { &misc };
    let roleset = frame.map_or(UNKNOWN.into(), |it| {
        cell(known(&it.roleset), UNKNOWN_ROLESET)
    });
    let mut row = format!("{}\t{misc}\t{roleset}", before.join("\t"));
    let mut filled = roles.chunk_by(|a, b| a.column == b.column).peekable();
    for column in 0..columns {
        row.push('\t');
        match filled.next_if(|roles| roles[0].column == column) {
            Some(roles) => row += &Vec::from_iter(roles.iter().map(|role| role.name)).join("|"),
            None => row += UNKNOWN,
        }
    }
    row
}
