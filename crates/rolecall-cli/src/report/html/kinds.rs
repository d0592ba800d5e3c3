//! The kinds of error by rank, each linked to short examples of its commonest cases.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use rolecall_corpus::Sentence;
use rolecall_corpus::score::{self, Comparison, Mistake, MistakeKind};

use super::{Escaped, frames};
use crate::report::Evaluation;

/// For each kind, this many cases get this many examples each.
const CASES: usize = 4;
const EXAMPLES: usize = 2;

/// A shorter sentence is mostly a fragment, which explains little.
const BEST_WORDS: usize = 8;

/// The errors of one kind that concern the same roles.
#[derive(Default)]
struct Case<'a> {
    count: usize,
    /// The best so far, each with how unfit it is and the index of its sentence.
    examples: Vec<((usize, usize), usize, Comparison<'a>)>,
}

fn meaning(kind: MistakeKind) -> &'static str {
    match kind {
        MistakeKind::Missed => "a gold argument that was not found",
        MistakeKind::WrongBoundary => "the right role, with too many or too few words",
        MistakeKind::WrongRole => "the right words, with another role",
        MistakeKind::Spurious => "a predicted argument that the gold lacks",
    }
}

/// The kinds that occur, the commonest first.
fn ranked(evaluation: &Evaluation) -> Vec<(MistakeKind, usize)> {
    let mut kinds = Vec::from_iter(evaluation.breakdown.errors.clone());
    kinds.retain(|(_, count)| *count > 0);
    kinds.sort_by_key(|(_, count)| Reverse(*count));
    kinds
}

/// `model` tells the links of several evaluations apart.
pub(super) fn ranking(f: &mut Formatter<'_>, model: usize, evaluation: &Evaluation) -> fmt::Result {
    let kinds = ranked(evaluation);
    let total: usize = kinds.iter().map(|(_, count)| count).sum();
    if total == 0 {
        return writeln!(f, "<p>There are no errors.</p>");
    }
    write!(f, "<table class=kinds>")?;
    for (kind, count) in kinds {
        let ((class, name), meaning) = (frames::style(kind), meaning(kind));
        let share = 100.0 * count as f64 / total as f64;
        writeln!(
            f,
            "<tr class={class}><th scope=row><a href=\"#{class}-{model}\">{name}</a>\
             <br><small>{meaning}</small><td>{count}<td><div class=bar>\
             <span><i style=\"width:{share:.1}%\"></i></span>{share:.0}%</div>"
        )?;
    }
    writeln!(f, "</table>")
}

pub(super) fn examples(
    f: &mut Formatter<'_>,
    model: usize,
    gold: &[Sentence],
    evaluation: &Evaluation,
) -> fmt::Result {
    let cases = cases(gold, evaluation.sentences);
    for (kind, count) in ranked(evaluation) {
        let (class, name) = frames::style(kind);
        writeln!(
            f,
            "<article id={class}-{model}><h3><mark class={class}>{name}</mark> \
             <small>{count} in all</small></h3>\n{}",
            frames::TABLE
        )?;
        let mut own = Vec::from_iter(cases.iter().filter(|((its, _), _)| *its == kind));
        own.sort_by_key(|(_, case)| Reverse(case.count));
        for ((_, roles), case) in own.into_iter().take(CASES) {
            let lines = case.examples.iter().map(|(_, at, _)| gold[*at].line);
            let lines = Vec::from_iter(lines.map(|line| format!("line {line}")));
            writeln!(
                f,
                "<tr><th colspan=2 class=case>{}: {} <small>({})</small>",
                Escaped(roles),
                case.count,
                lines.join(", ")
            )?;
            for (_, index, comparison) in &case.examples {
                let words = frames::words(&gold[*index], &evaluation.sentences[*index]);
                frames::write_row(f, words, comparison)?;
            }
        }
        writeln!(f, "</table></article>")?;
    }
    Ok(())
}

fn cases<'a>(
    gold: &'a [Sentence],
    predicted: &'a [Sentence],
) -> BTreeMap<(MistakeKind, String), Case<'a>> {
    let mut cases = BTreeMap::<_, Case>::new();
    for (index, (gold, predicted)) in gold.iter().zip(predicted).enumerate() {
        for comparison in score::compare(gold, predicted) {
            let mistakes = score::mistakes(&comparison);
            // The best example is a short sentence whose frame has no other error.
            let unfit = (mistakes.len(), gold.words.len().abs_diff(BEST_WORDS));
            for mistake in &mistakes {
                let case = cases.entry((mistake.kind, roles(mistake))).or_default();
                case.count += 1;
                let place = case.examples.partition_point(|(other, ..)| *other <= unfit);
                if place < EXAMPLES && case.examples.iter().all(|(_, at, _)| *at != index) {
                    (case.examples).insert(place, (unfit, index, comparison.clone()));
                    case.examples.truncate(EXAMPLES);
                }
            }
        }
    }
    cases
}

fn roles(mistake: &Mistake) -> String {
    let sides = [mistake.gold, mistake.predicted].into_iter().flatten();
    let mut roles = Vec::from_iter(sides.map(|argument| argument.role));
    roles.dedup();
    roles.join(" taken for ")
}
