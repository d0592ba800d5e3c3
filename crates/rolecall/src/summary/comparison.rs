//! Groups side by side.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::ranking::{Counts, Item, List, Subject, first_by};
use super::{NO_NAME, Name, Summary};

/// More groups than this are merged: years into periods, and the smallest of others into one.
const MAX_COLUMNS: usize = 12;

/// How many statements are shown as typical of a column.
const TYPICAL: usize = 3;

pub(super) struct Column {
    pub title: String,
    /// Its number of statements.
    pub size: u64,
}

impl Column {
    /// Groups differ in size, so counts are compared per 1,000 statements.
    pub fn rate(&self, count: u64) -> f64 {
        1000.0 * count as f64 / self.size as f64
    }

    /// The rate, to about two digits.
    pub fn rate_text(&self, count: u64) -> String {
        let rate = self.rate(count);
        format!("{rate:.*}", usize::from(count > 0 && rate < 9.95))
    }
}

pub(super) struct Comparison<'a> {
    summary: &'a Summary,
    pub by: &'a str,
    pub columns: Vec<Column>,
    column_of: FxHashMap<Name, usize>,
}

impl<'a> Comparison<'a> {
    pub fn new(summary: &'a Summary) -> Option<Self> {
        let mut comparison = Self {
            summary,
            by: summary.options.by.as_deref()?,
            columns: Vec::new(),
            column_of: FxHashMap::default(),
        };
        let (unnamed, mut groups): (Vec<_>, Vec<_>) = summary
            .groups
            .iter()
            .copied()
            .partition(|it| it.0 == NO_NAME);
        let number = |group: &(Name, u64)| summary.name(group.0).parse::<f64>().ok();
        groups.sort_by_key(|&(name, size)| (Reverse(size), summary.name(name)));
        if groups.iter().all(|group| number(group).is_some()) {
            groups.sort_by(|a, b| {
                number(a)
                    .unwrap_or_default()
                    .total_cmp(&number(b).unwrap_or_default())
            });
            for period in groups.chunks(groups.len().div_ceil(MAX_COLUMNS).max(1)) {
                let mut ends = vec![
                    summary.name(period[0].0),
                    summary.name(period[period.len() - 1].0),
                ];
                ends.dedup();
                comparison.add_column(&ends.join("–"), period);
            }
        } else {
            let shown = if groups.len() > MAX_COLUMNS {
                MAX_COLUMNS - 1
            } else {
                groups.len()
            };
            let (largest, others) = groups.split_at_mut(shown);
            largest.sort_by_key(|group| summary.name(group.0));
            for &group in &*largest {
                comparison.add_column(summary.name(group.0), &[group]);
            }
            comparison.add_column(&format!("{} others", others.len()), others);
        }
        comparison.add_column("(none)", &unnamed);
        Some(comparison)
    }

    fn add_column(&mut self, title: &str, groups: &[(Name, u64)]) {
        if !groups.is_empty() {
            self.column_of
                .extend(groups.iter().map(|group| (group.0, self.columns.len())));
            self.columns.push(Column {
                title: title.into(),
                size: groups.iter().map(|group| group.1).sum(),
            });
        }
    }

    /// An item's counts in each column.
    pub fn row(&self, item: &Item) -> Vec<Counts> {
        let mut row = vec![Counts::default(); self.columns.len()];
        for entry in &item.entries {
            row[self.column_of[&entry.key.group]].add(entry);
        }
        row
    }

    /// For each column, the statements that it has most in excess of its share, each with its
    /// count there. They go by Pearson's residual, (count − expected) / √expected.
    pub fn typical(&self) -> Vec<Vec<(String, u64)>> {
        let mut totals: FxHashMap<(Subject, bool), u64> = FxHashMap::default();
        let mut counts = vec![FxHashMap::<(Subject, bool), u64>::default(); self.columns.len()];
        for entry in &self.summary.entries {
            if let Some(subject) = List::Statements.subject(&entry.key) {
                let statement = (subject, entry.key.negated);
                *totals.entry(statement).or_default() += entry.count;
                *counts[self.column_of[&entry.key.group]]
                    .entry(statement)
                    .or_default() += entry.count;
            }
        }
        let all: u64 = self.columns.iter().map(|column| column.size).sum();
        let of_column = |(column, counts): (&Column, FxHashMap<(Subject, bool), u64>)| {
            let residual = |&(statement, count): &((Subject, bool), u64)| {
                let expected = totals[&statement] as f64 * column.size as f64 / all as f64;
                (count as f64 - expected) / expected.sqrt()
            };
            let in_excess = counts
                .into_iter()
                .filter(|it| it.1 > 1 && residual(it) > 0.0);
            // The bits of positive floats are in their order.
            let rank = |it: &_| {
                (
                    Reverse(residual(it).to_bits()),
                    self.summary.words(it.0.0),
                    it.0.1,
                )
            };
            let labelled = |((subject, negated), count): ((Subject, bool), u64)| {
                let [agent, verb, patient] = self.summary.words(subject);
                let not = if negated { "not " } else { "" };
                (format!("{agent} · {not}{verb} · {patient}"), count)
            };
            first_by(in_excess.collect(), TYPICAL, rank)
                .into_iter()
                .map(labelled)
                .collect()
        };
        self.columns.iter().zip(counts).map(of_column).collect()
    }
}
