//! The summary, and F1 by role.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use rolecall_corpus::score::{Accuracy, Counts, Interval};

use super::{COLOURS, Escaped, Named};
use crate::report::{Evaluation, p_value};

/// Rarer roles fold away in the bar chart, and share one row of the confusion table.
pub(super) const COMMON_ROLES: usize = 16;

/// A heading, and the cell under it for a model that has such a figure.
type Column = (&'static str, fn(&Evaluation) -> Option<String>);

const SUMMARY: [Column; 13] = [
    ("F1", |e| {
        Some(format!("<b>{:.2}</b>", e.scores.overall.f1()))
    }),
    ("95% interval", |e| {
        Some(format!(
            "{:.1}–{:.1}",
            e.f1_interval.low, e.f1_interval.high
        ))
    }),
    ("precision", |e| {
        Some(format!("{:.2}", e.scores.overall.precision()))
    }),
    ("recall", |e| {
        Some(format!("{:.2}", e.scores.overall.recall()))
    }),
    ("verbs F1", |e| f1(&e.scores.verbs)),
    ("nouns F1", |e| f1(&e.scores.nouns)),
    ("adjectives F1", |e| f1(&e.scores.adjectives)),
    ("predicates F1", |e| f1(&e.scores.predicates)),
    ("rolesets right", |e| share(&e.scores.rolesets)),
    ("perfect frames", |e| share(&e.scores.perfect_frames)),
    ("heads right", |e| share(e.heads.as_ref()?)),
    ("calibration error", |e| {
        Some(format!("{:.3}", e.calibration.as_ref()?.expected_error))
    }),
    ("F1 against the first", |e| {
        let test = e.against_first.as_ref()?;
        let (gap, Interval { low, high }) = (test.f1_difference, test.interval);
        let p = p_value(test);
        Some(format!(
            "{gap:+.2}, {}<br><small>{low:+.2} to {high:+.2}</small>",
            Escaped(&p)
        ))
    }),
];

fn f1(counts: &Counts) -> Option<String> {
    (counts.gold() > 0).then(|| format!("{:.1}", counts.f1()))
}

fn share(accuracy: &Accuracy) -> Option<String> {
    (accuracy.total > 0).then(|| format!("{:.1}%", accuracy.percent()))
}

pub(super) fn summary(f: &mut Formatter<'_>, evaluations: &[Evaluation]) -> fmt::Result {
    let columns = SUMMARY
        .iter()
        .filter(|(_, cell)| evaluations.iter().any(|e| cell(e).is_some()));
    write!(f, "<div class=scroll><table class=summary><tr><td>")?;
    for (heading, _) in columns.clone() {
        write!(f, "<th scope=col>{heading}")?;
    }
    for (index, evaluation) in evaluations.iter().enumerate() {
        write!(f, "\n<tr><th scope=row>{}", Named(index, evaluation.name))?;
        for (_, cell) in columns.clone() {
            write!(f, "<td>{}", cell(evaluation).unwrap_or_default())?;
        }
    }
    writeln!(f, "</table></div>")
}

/// The keys, the largest value first.
pub(super) fn by_frequency(counts: BTreeMap<&str, usize>) -> Vec<(&str, usize)> {
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| Reverse(*count));
    counts
}

pub(super) fn roles(f: &mut Formatter<'_>, evaluations: &[Evaluation]) -> fmt::Result {
    let roles = evaluations
        .iter()
        .flat_map(|evaluation| &evaluation.scores.roles);
    let roles = by_frequency(
        roles
            .map(|(role, counts)| (role.as_str(), counts.gold()))
            .collect(),
    );
    let (common, rare) = roles.split_at(roles.len().min(COMMON_ROLES));
    bars(f, evaluations, common)?;
    if !rare.is_empty() {
        writeln!(f, "<details><summary>{} rarer roles</summary>", rare.len())?;
        bars(f, evaluations, rare)?;
        writeln!(f, "</details>")?;
    }
    Ok(())
}

fn bars(f: &mut Formatter<'_>, evaluations: &[Evaluation], roles: &[(&str, usize)]) -> fmt::Result {
    writeln!(f, "<div class=roles>")?;
    for (role, gold) in roles {
        write!(
            f,
            "<div class=role><span>{}</span><small>n={gold}</small><div>",
            Escaped(role)
        )?;
        for (index, evaluation) in evaluations.iter().enumerate() {
            let counts = evaluation
                .scores
                .roles
                .get(*role)
                .copied()
                .unwrap_or_default();
            let (precision, recall, f1) = (counts.precision(), counts.recall(), counts.f1());
            write!(
                f,
                "<div class=\"bar s{}\" title=\"precision {precision:.1}, recall {recall:.1}\">\
                 <span><i style=\"width:{f1:.1}%\"></i></span>{f1:.1}</div>",
                index % COLOURS
            )?;
        }
        writeln!(f, "</div></div>")?;
    }
    writeln!(f, "</div>")
}
