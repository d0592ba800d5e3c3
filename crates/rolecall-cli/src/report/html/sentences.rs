//! The sentences with the most errors, gold beside predicted.

use std::cmp::Reverse;
use std::fmt::{self, Formatter};

use rolecall_corpus::score::{self, Comparison, Outcome};
use rolecall_corpus::{Frame, Sentence, UNKNOWN};

use super::Escaped;
use crate::report::Evaluation;

const SENTENCES: usize = 20;
const FRAMES: usize = 6;

/// Words shown on either side of a frame's spans.
const CONTEXT: usize = 4;

pub(super) fn worst(
    f: &mut Formatter<'_>,
    gold: &[Sentence],
    evaluation: &Evaluation,
) -> fmt::Result {
    let errors = evaluation
        .by_sentence
        .iter()
        .map(|counts| counts.excess + counts.missed);
    let mut ranked: Vec<_> = errors
        .enumerate()
        .filter(|(_, errors)| *errors > 0)
        .collect();
    ranked.sort_by_key(|(_, errors)| Reverse(*errors));
    if ranked.is_empty() {
        return writeln!(f, "<p>No sentence has an error.</p>");
    }
    for &(index, errors) in ranked.iter().take(SENTENCES) {
        let (gold, predicted) = (&gold[index], &evaluation.sentences[index]);
        // A props file has no words, but the other side may.
        let has_words = gold.words.iter().any(|word| word != UNKNOWN);
        let words = if has_words {
            &gold.words
        } else {
            &predicted.words
        };
        let plural = if errors == 1 { "" } else { "s" };
        writeln!(
            f,
            "<article><h3>Sentence {} <small>line {}, {errors} error{plural}</small></h3>\n<p>{}</p>\n\
             <table class=frames><tr><th>gold<th>predicted",
            index + 1,
            gold.line,
            Escaped(&words.join(" ")),
        )?;
        let mut comparisons = score::compare(gold, predicted);
        comparisons.retain(|comparison| error_count(comparison) > 0);
        comparisons.sort_by_key(|comparison| Reverse(error_count(comparison)));
        for comparison in comparisons.iter().take(FRAMES) {
            write!(f, "<tr>")?;
            write_side(f, words, comparison, comparison.gold, Outcome::Missed)?;
            write_side(f, words, comparison, comparison.predicted, Outcome::Excess)?;
        }
        if comparisons.len() > FRAMES {
            write!(
                f,
                "<tr><td colspan=2 class=note>and {} more with errors",
                comparisons.len() - FRAMES
            )?;
        }
        writeln!(f, "</table></article>")?;
    }
    Ok(())
}

fn error_count(comparison: &Comparison) -> usize {
    comparison
        .arguments
        .iter()
        .filter(|(outcome, _)| *outcome != Outcome::Correct)
        .count()
}

/// One side's frame in a cell, with its `wrong` arguments set off.
fn write_side(
    f: &mut Formatter<'_>,
    words: &[String],
    comparison: &Comparison,
    frame: Option<&Frame>,
    wrong: Outcome,
) -> fmt::Result {
    let Some(frame) = frame else {
        return writeln!(f, "<td class=note>not a predicate");
    };
    let spans = [comparison.gold, comparison.predicted]
        .into_iter()
        .flatten()
        .flat_map(|frame| &frame.spans);
    let first = spans
        .clone()
        .map(|span| span.start)
        .fold(frame.predicate, usize::min);
    let end = spans
        .map(|span| span.end)
        .fold(frame.predicate + 1, usize::max);
    let shown = first.saturating_sub(CONTEXT)..words.len().min(end + CONTEXT);
    let class = |piece: usize| {
        let mut errors = comparison
            .arguments
            .iter()
            .filter(|(outcome, _)| *outcome == wrong);
        match (
            errors.any(|(_, argument)| argument.pieces.contains(&piece)),
            wrong,
        ) {
            (false, _) => "correct",
            (true, Outcome::Missed) => "missed",
            (true, _) => "excess",
        }
    };
    let arguments = frame
        .spans
        .iter()
        .enumerate()
        .filter(|(_, span)| !span.is_predicate());
    write!(f, "<td>{}", if shown.start > 0 { "… " } else { "" })?;
    for position in shown.clone() {
        for (piece, span) in arguments.clone().filter(|(_, span)| span.start == position) {
            write!(
                f,
                "<mark class={}><small>{}</small> ",
                class(piece),
                Escaped(&span.role)
            )?;
        }
        let word = Escaped(&words[position]);
        if position == frame.predicate {
            write!(f, "<b>{word}</b><sub>{}</sub>", Escaped(&frame.roleset))?;
        } else {
            write!(f, "{word}")?;
        }
        let closed = arguments
            .clone()
            .filter(|(_, span)| span.end == position + 1)
            .count();
        write!(f, "{} ", "</mark>".repeat(closed))?;
    }
    writeln!(f, "{}", if shown.end < words.len() { "…" } else { "" })
}
