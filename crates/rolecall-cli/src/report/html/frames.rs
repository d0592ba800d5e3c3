//! A frame as the gold has it beside the same as it was predicted.

use std::fmt::{self, Formatter};

use rolecall_corpus::score::{self, Argument, Comparison, Mistake, MistakeKind};
use rolecall_corpus::{Frame, Sentence, UNKNOWN};

use super::Escaped;

/// Words shown on either side of a frame's spans.
const CONTEXT: usize = 4;

/// The start of a table of [`write_row`]'s rows.
pub(super) const TABLE: &str = "<table class=frames><tr><th>gold<th>predicted";

/// Its class in `report.css`, and its name.
pub(super) fn style(kind: MistakeKind) -> (&'static str, &'static str) {
    match kind {
        MistakeKind::Missed => ("missed", "missed"),
        MistakeKind::WrongBoundary => ("boundary", "wrong boundary"),
        MistakeKind::WrongRole => ("confused", "wrong role"),
        MistakeKind::Spurious => ("spurious", "spurious"),
    }
}

/// A props file has no words, but the other side may.
pub(super) fn words<'a>(gold: &'a Sentence, predicted: &'a Sentence) -> &'a [String] {
    let has_words = gold.words.iter().any(|word| word != UNKNOWN);
    if has_words {
        &gold.words
    } else {
        &predicted.words
    }
}

pub(super) fn write_row(
    f: &mut Formatter<'_>,
    words: &[String],
    comparison: &Comparison,
) -> fmt::Result {
    let mistakes = score::mistakes(comparison);
    let frames = [comparison.gold, comparison.predicted];
    let spans = frames.into_iter().flatten().flat_map(|frame| &frame.spans);
    let first = spans.clone().map(|span| span.start);
    let first = first.fold(comparison.predicate, usize::min);
    let end = (spans.map(|span| span.end)).fold(comparison.predicate + 1, usize::max);
    let shown = first.saturating_sub(CONTEXT)..words.len().min(end + CONTEXT);

    write!(f, "<tr>")?;
    for (side, frame) in frames.into_iter().enumerate() {
        let class = |piece: usize| {
            let has_piece = |mistake: &&Mistake| {
                let argument: Option<&Argument> = [mistake.gold, mistake.predicted][side];
                argument.is_some_and(|argument| argument.pieces.contains(&piece))
            };
            let mistake = mistakes.iter().find(has_piece);
            mistake.map_or("correct", |mistake| style(mistake.kind).0)
        };
        match frame {
            Some(frame) => write_side(f, words, shown.clone(), frame, class)?,
            None => writeln!(f, "<td class=note>not a predicate")?,
        }
    }
    Ok(())
}

/// `class` colours each of the frame's spans.
fn write_side(
    f: &mut Formatter<'_>,
    words: &[String],
    shown: std::ops::Range<usize>,
    frame: &Frame,
    class: impl Fn(usize) -> &'static str,
) -> fmt::Result {
    let spans = frame.spans.iter().enumerate();
    let arguments = spans.filter(|(_, span)| !span.is_predicate());
    write!(f, "<td>{}", if shown.start > 0 { "… " } else { "" })?;
    for position in shown.clone() {
        for (piece, span) in arguments.clone().filter(|(_, span)| span.start == position) {
            let (class, role) = (class(piece), Escaped(&span.role));
            write!(f, "<mark class={class}><small>{role}</small>&nbsp;")?;
        }
        let word = Escaped(&words[position]);
        if position == frame.predicate {
            write!(f, "<b>{word}</b><sub>{}</sub>", Escaped(&frame.roleset))?;
        } else {
            write!(f, "{word}")?;
        }
        let closed = (arguments.clone()).filter(|(_, span)| span.end == position + 1);
        write!(f, "{} ", "</mark>".repeat(closed.count()))?;
    }
    writeln!(f, "{}", if shown.end < words.len() { "…" } else { "" })
}
