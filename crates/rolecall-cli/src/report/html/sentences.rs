//! The sentences with the most errors.

use std::cmp::Reverse;
use std::fmt::{self, Formatter};

use rolecall_corpus::Sentence;
use rolecall_corpus::score::{self, Comparison};

use super::{Escaped, frames};
use crate::report::Evaluation;

const SENTENCES: usize = 20;
const FRAMES: usize = 6;

fn error_count(comparison: &Comparison) -> usize {
    score::mistakes(comparison).len()
}

pub(super) fn worst(
    f: &mut Formatter<'_>,
    gold: &[Sentence],
    evaluation: &Evaluation,
) -> fmt::Result {
    let compare = |index: usize| score::compare(&gold[index], &evaluation.sentences[index]);
    let errors = |index| (index, compare(index).iter().map(error_count).sum::<usize>());
    let mut ranked = Vec::from_iter((0..gold.len()).map(errors));
    ranked.retain(|(_, errors)| *errors > 0);
    ranked.sort_by_key(|(_, errors)| Reverse(*errors));
    if ranked.is_empty() {
        return writeln!(f, "<p>No sentence has an error.</p>");
    }
    for &(index, errors) in ranked.iter().take(SENTENCES) {
        let words = frames::words(&gold[index], &evaluation.sentences[index]);
        let plural = if errors == 1 { "" } else { "s" };
        writeln!(
            f,
            "<article><h3>Sentence {} <small>line {}, {errors} error{plural}</small></h3>\n\
             <p>{}</p>\n{}",
            index + 1,
            gold[index].line,
            Escaped(&words.join(" ")),
            frames::TABLE,
        )?;
        let mut comparisons = compare(index);
        comparisons.retain(|comparison| error_count(comparison) > 0);
        comparisons.sort_by_cached_key(|comparison| Reverse(error_count(comparison)));
        for comparison in comparisons.iter().take(FRAMES) {
            frames::write_row(f, words, comparison)?;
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
