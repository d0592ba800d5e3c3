//! Gold against predicted roles, with the other kinds of error in a row and columns of their own.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use rolecall_corpus::score::{Breakdown, MistakeKind};

use super::tables::{COMMON_ROLES, by_frequency};
use super::{Escaped, frames};

fn common_roles(breakdown: &Breakdown) -> Vec<&str> {
    let confusions = breakdown.confusions.iter();
    let confusions = confusions.filter_map(|((gold, _), count)| Some((gold.as_ref()?, count)));
    let mut totals = BTreeMap::new();
    for (role, count) in confusions.chain(&breakdown.boundaries) {
        *totals.entry(role.as_str()).or_default() += count;
    }
    let ranked = by_frequency(totals).into_iter().take(COMMON_ROLES);
    ranked.map(|(role, _)| role).collect()
}

pub(super) fn table(f: &mut Formatter<'_>, breakdown: &Breakdown) -> fmt::Result {
    let common = common_roles(breakdown);
    // `none` is the row of the spurious and the column of the missed.
    let [other, none, boundary] = [0, 1, 2].map(|step| common.len() + step);
    let place = |role: Option<&String>| match role {
        Some(role) => common.iter().position(|one| one == role).unwrap_or(other),
        None => none,
    };
    let mut cells = vec![vec![0; boundary + 1]; none + 1];
    for ((gold, predicted), count) in &breakdown.confusions {
        cells[place(gold.as_ref())][place(predicted.as_ref())] += count;
    }
    for (role, count) in &breakdown.boundaries {
        cells[place(Some(role))][boundary] += count;
    }
    let confusions = breakdown.confusions.iter();
    let errors = confusions.filter_map(|((gold, predicted), n)| (gold != predicted).then_some(n));
    let most = *errors
        .chain(breakdown.boundaries.values())
        .max()
        .unwrap_or(&1);

    let kind = |row: usize, column: usize| match column {
        _ if row == none => MistakeKind::Spurious,
        _ if column == none => MistakeKind::Missed,
        _ if column == boundary => MistakeKind::WrongBoundary,
        _ => MistakeKind::WrongRole,
    };
    let name = |place: usize, kind: MistakeKind| match common.get(place) {
        Some(role) => Escaped(role).to_string(),
        None if place == other => "<i>other</i>".into(),
        None => format!("<i>{}</i>", frames::style(kind).1),
    };
    write!(f, "<div class=scroll><table class=confusions><tr><td>")?;
    for column in 0..=boundary {
        let name = name(column, kind(0, column)).replace("ARGM-", "ARGM<br>");
        write!(f, "<th scope=col>{}", name.replace(' ', "<br>"))?;
    }
    for (row, counts) in cells.iter().enumerate() {
        write!(f, "\n<tr><th scope=row>{}", name(row, kind(row, 0)))?;
        for (column, &count) in counts.iter().enumerate() {
            // The square root keeps a few large cells from washing out the rest.
            let heat = 60.0 * (count as f64 / most as f64).sqrt().min(1.0);
            let (class, _) = frames::style(kind(row, column));
            match count {
                0 => write!(f, "<td>")?,
                _ if row == column => write!(f, "<td class=same>{count}")?,
                _ => write!(f, "<td class={class} style=\"--heat:{heat:.0}%\">{count}")?,
            }
        }
    }
    writeln!(f, "</table></div>")
}
