//! Counts a table of statements, in memory that grows only with the statements that differ.
//!
//! `counter` reads rows into [`Entry`]s. `edges` writes those as they are, and `ranking` and
//! `comparison` sum them up for `pretty` and `html`.

mod cells;
mod comparison;
mod counter;
mod edges;
mod html;
mod pretty;
mod ranking;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Status;
use crate::table::TableFormat;
pub use counter::{Counter, SUMMARY_COLUMNS};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SummaryOptions {
    /// The column whose values, or whose dates' years, are compared.
    pub by: Option<String>,
    /// Keeps the statements that have this key as their agent, patient or recipient.
    pub about: Option<String>,
    /// Keeps the statements that have one of these, or all if there are none.
    pub status: Vec<Status>,
    pub min_confidence: f64,
    /// The length of a report's lists.
    pub top: usize,
}

impl Default for SummaryOptions {
    fn default() -> Self {
        Self {
            by: None,
            about: None,
            status: Vec::new(),
            min_confidence: 0.0,
            top: 15,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SummaryFormat {
    Pretty,
    Csv,
    Tsv,
    Jsonl,
    Graphml,
    Html,
    /// The report with its style, for a page that is not ours.
    HtmlFragment,
}

/// An index into [`Summary::names`].
type Name = u32;

/// The name of an empty cell.
const NO_NAME: Name = 0;

/// What rows must share to be counted together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Key {
    agent: Name,
    verb: Name,
    patient: Name,
    negated: bool,
    group: Name,
}

impl Key {
    fn is_edge(&self) -> bool {
        self.agent != NO_NAME && self.patient != NO_NAME
    }
}

#[derive(Clone, Debug)]
struct Entry {
    key: Key,
    count: u64,
    /// How many of those the writer asserts.
    asserted: u64,
    /// From its best rows, with their merits, the better first.
    examples: [Option<(f32, Arc<Example>)>; 2],
}

#[derive(Debug, PartialEq)]
struct Example {
    id: Box<str>,
    text: Box<str>,
}

#[derive(Clone, Debug, Default)]
pub struct Summary {
    options: SummaryOptions,
    /// Every key, verb and group, once.
    names: Vec<Arc<str>>,
    entries: Vec<Entry>,
    /// Each group with its number of statements, whoever they are about.
    groups: Vec<(Name, u64)>,
    /// The statements counted, in the order of [`Status::ALL`].
    statuses: [u64; Status::ALL.len()],
    left_out: u64,
    unreadable: u64,
}

impl Summary {
    pub fn render(&self, format: SummaryFormat) -> String {
        match format {
            SummaryFormat::Pretty => pretty::report(self),
            SummaryFormat::Csv => edges::table(self, TableFormat::Csv),
            SummaryFormat::Tsv => edges::table(self, TableFormat::Tsv),
            SummaryFormat::Jsonl => edges::table(self, TableFormat::Jsonl),
            SummaryFormat::Graphml => edges::graphml(self),
            SummaryFormat::Html => html::page(self),
            SummaryFormat::HtmlFragment => html::fragment(self),
        }
    }

    /// How many statements were counted.
    pub fn count(&self) -> u64 {
        self.entries.iter().map(|entry| entry.count).sum()
    }

    fn name(&self, name: Name) -> &str {
        &self.names[name as usize]
    }

    /// What was counted and what was not, in a sentence or two.
    pub fn scope(&self) -> String {
        let SummaryOptions {
            about,
            status,
            min_confidence,
            ..
        } = &self.options;
        let negated = self.entries.iter().filter(|entry| entry.key.negated);
        let negated = grouped(negated.map(|entry| entry.count).sum());
        let mut scope = plural(self.count(), "statement");
        if let Some(about) = about {
            scope += &format!(" about “{about}”");
        }
        if !status.is_empty() {
            let names = Vec::from_iter(status.iter().map(|status| status.as_str()));
            scope += &format!(" with the status {}", names.join(" or "));
        }
        if *min_confidence > 0.0 {
            scope += &format!(" at a confidence of {min_confidence} or more");
        }
        scope += &format!(", {negated} of them negated.");
        if self.left_out > 0 {
            scope += &format!(" The filters left out {}.", grouped(self.left_out));
        }
        if self.unreadable > 0 {
            scope += &format!(" {} could not be read.", plural(self.unreadable, "record"));
        }
        scope
    }

    /// Each status that occurs, with its count.
    fn statuses(&self) -> impl Iterator<Item = (Status, u64)> {
        Status::ALL
            .into_iter()
            .zip(self.statuses)
            .filter(|(_, count)| *count > 0)
    }
}

/// `12,345`
fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

fn plural(count: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

/// At most `limit` characters, of which the last is an ellipsis if there were more.
fn clipped(text: &str, limit: usize) -> std::borrow::Cow<'_, str> {
    let mut starts = text.char_indices().skip(limit - 1).map(|(start, _)| start);
    match (starts.next(), starts.next()) {
        (Some(end), Some(_)) => format!("{}…", &text[..end]).into(),
        _ => text.into(),
    }
}
