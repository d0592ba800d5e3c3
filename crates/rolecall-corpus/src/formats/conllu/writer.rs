use std::borrow::Cow;
use std::io::{self, Write};

use super::reader::UNKNOWN_ROLESET;
use crate::formats::brackets::check_span;
use crate::formats::table::{self, UNKNOWN, cell, known};
use crate::{Sentence, heads};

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
    let governors = heads::content_heads(sentence);
    let mut order: Vec<_> = sentence.frames.iter().enumerate().collect();
    order.sort_by_key(|(_, frame)| frame.predicate);
    // For each word, its roles in each column and the extents of the arguments that it heads.
    let mut roles = vec![vec![Vec::new(); order.len()]; frames.len()];
    let mut extents = vec![Vec::new(); frames.len()];
    for (column, (frame_index, frame)) in order.into_iter().enumerate() {
        for (span_index, span) in frame.spans.iter().enumerate() {
            check_span(span, frames.len())?;
            let given = if span.role == "V" {
                Some(frame.predicate)
            } else {
                head(frame_index, span_index)
            };
            let word = given
                .filter(|word| (span.start..span.end).contains(word))
                .unwrap_or_else(|| {
                    heads::span_head(
                        governors.as_deref().unwrap_or_default(),
                        span.start,
                        span.end,
                    )
                });
            roles[word][column].push(span.role.as_str());
            extents[word].push(format!(
                "{}:{}-{}",
                frame.predicate + 1,
                span.start + 1,
                span.end
            ));
        }
    }
    let words: Vec<_> = sentence
        .words
        .iter()
        .map(|word| cell(word, UNKNOWN))
        .collect();
    if words.is_empty() {
        return Ok(());
    }
    let number = sentence.number.saturating_add(1);
    match sentence.document.as_str() {
        "" => writeln!(output, "# sent_id = {number}")?,
        document => writeln!(
            output,
            "# sent_id = {}-{number:04}",
            cell(document, UNKNOWN)
        )?,
    }
    writeln!(output, "# text = {}", words.join(" "))?;
    table::write_partial_comment(output, sentence)?;
    table::write_rows(output, words.len(), "\t", |row| {
        let (governor, relation): (Cow<str>, _) = match governors.as_ref().map(|all| all[row]) {
            None => (UNKNOWN.into(), UNKNOWN),
            Some(None) => ("0".into(), "root"),
            Some(Some(word)) => ((word + 1).to_string().into(), "dep"),
        };
        let mut cells = vec![
            (row + 1).to_string().into(),
            words[row].clone(),
            UNKNOWN.into(),
            UNKNOWN.into(),
            cell(sentence.tag(row).unwrap_or_default(), UNKNOWN),
            UNKNOWN.into(),
            governor,
            relation.into(),
            UNKNOWN.into(),
            or_unknown(&extents[row], || format!("Span={}", extents[row].join(","))),
            frames[row].map_or(UNKNOWN.into(), |frame| {
                cell(known(&frame.roleset), UNKNOWN_ROLESET)
            }),
        ];
        cells.extend(
            roles[row]
                .iter()
                .map(|roles| or_unknown(roles, || roles.join("|"))),
        );
        cells
    })
}

fn or_unknown<T>(items: &[T], text: impl FnOnce() -> String) -> Cow<'static, str> {
    if items.is_empty() {
        UNKNOWN.into()
    } else {
        text().into()
    }
}
