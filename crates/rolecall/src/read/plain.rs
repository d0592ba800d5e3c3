//! The formats without markup: `text`, `lines` and `tokens`.

use std::fs::File;
use std::io;
use std::path::Path;

use super::ReadOptions;
use super::source::{Passage, Source};
use crate::input::Content;
use crate::input::limits::{MAX_RECORD_BYTES, record_too_large};
use crate::{Abbreviations, Error, Input, Result};

/// Reads one abbreviation a line. A line that starts with `#` is a comment.
pub fn read_abbreviations(path: &Path) -> Result<Abbreviations> {
    let file = File::open(path).map_err(Error::io(path))?;
    Source::open(Box::new(file), path, false, &ReadOptions::default())?
        .map(|line| line.map(|line| line.text).map_err(Error::io(path)))
        .filter(|line| !matches!(line, Ok(line) if line.trim_start().starts_with('#')))
        .collect()
}

pub(super) fn lines(source: Source) -> impl Iterator<Item = io::Result<Input>> {
    source.map(|line| Ok(input(line?, Content::Text)))
}

pub(super) fn tokens(source: Source) -> impl Iterator<Item = io::Result<Input>> {
    let split = |text: String| {
        let tokens = text.split_ascii_whitespace().map(String::from).collect();
        Content::Tokens { tokens, text: None }
    };
    source.map(move |line| Ok(input(line?, split)))
}

pub(super) fn paragraphs(mut source: Source) -> impl Iterator<Item = io::Result<Input>> {
    std::iter::from_fn(move || paragraph(&mut source).transpose())
}

fn paragraph(source: &mut Source) -> io::Result<Option<Input>> {
    let mut paragraph = Passage::default();
    while let Some(line) = source.next_line()? {
        let text = line.text.trim();
        // A page may end in the middle of a sentence.
        let is_unfinished =
            (paragraph.text).ends_with(|c: char| c.is_lowercase() || matches!(c, ',' | '-'));
        if text.is_empty()
            && paragraph.line > 0
            && !(is_unfinished && (line.text.contains('\u{c}') || source.comes_to_new_page()?))
        {
            break;
        } else if text.is_empty() || paragraph.text.len() > MAX_RECORD_BYTES {
            continue;
        } else if paragraph.line == 0 {
            paragraph.line = line.line;
        } else {
            paragraph.text.push('\n');
        }
        paragraph.text.push_str(text);
        paragraph.damaged |= line.damaged;
    }
    if paragraph.text.len() > MAX_RECORD_BYTES {
        let problem = record_too_large();
        let message = format!("{problem}, or read it with --from lines");
        return Ok(Some(
            paragraph.mark(Input::unreadable(problem.code(), message)),
        ));
    }
    Ok((paragraph.line > 0).then(|| input(paragraph, Content::Paragraph)))
}

fn input(mut passage: Passage, content: impl Fn(String) -> Content) -> Input {
    let text = std::mem::take(&mut passage.text);
    let fits = text.len() <= MAX_RECORD_BYTES;
    passage.mark(Input::new(if fits {
        Ok(content(text))
    } else {
        Err(record_too_large())
    }))
}
