//! The report for a terminal.

use super::comparison::Comparison;
use super::ranking::{Item, List};
use super::{Summary, clipped, grouped};
use crate::write::html::markup::put;

const LABEL_CHARS: usize = 48;
const EXAMPLE_CHARS: usize = 100;

pub(super) fn report(summary: &Summary) -> String {
    let mut lines = vec![summary.scope()];
    let statuses = summary
        .statuses()
        .map(|(status, count)| format!("{} {status}", grouped(count)));
    lines.push(Vec::from_iter(statuses).join(", "));
    let comparison = Comparison::new(summary);
    for list in List::ALL {
        let items = summary.top(list);
        if !items.is_empty() {
            add_list(summary, list, &items, &mut lines);
            if let Some(comparison) = &comparison {
                add_rates(summary, comparison, list, &items, &mut lines);
            }
        }
    }
    if let Some(comparison) = &comparison {
        add_typical(comparison, &mut lines);
    }
    // Users' control characters must not reach the terminal.
    let printable =
        |line: &String| line.replace(char::is_control, " ").trim_end().to_owned() + "\n";
    lines.iter().map(printable).collect()
}

fn add_list(summary: &Summary, list: List, items: &[Item], lines: &mut Vec<String>) {
    lines.extend([
        String::new(),
        format!("affirmed  negated  {}", list.title()),
    ]);
    for item in items {
        let [affirmed, negated] = [item.counts.affirmed, item.counts.negated].map(grouped);
        let label = summary.label(item.subject);
        lines.push(format!(
            "{affirmed:>8} {negated:>8}  {}",
            clipped(&label, EXAMPLE_CHARS)
        ));
        for example in item.examples(item.counts.affirmed == 0, 1) {
            lines.push(format!(
                "{:21}[{}] {}",
                "",
                example.id,
                clipped(&example.text, EXAMPLE_CHARS)
            ));
        }
    }
}

fn add_rates(
    summary: &Summary,
    comparison: &Comparison,
    list: List,
    items: &[Item],
    lines: &mut Vec<String>,
) {
    let titles = comparison
        .columns
        .iter()
        .map(|column| clipped(&column.title, 16).into_owned());
    let mut table = vec![(String::new(), Vec::from_iter(titles))];
    for item in items {
        let cells =
            comparison.columns.iter().zip(comparison.row(item)).map(
                |(column, counts)| match counts.negated {
                    0 => column.rate_text(counts.affirmed),
                    negated => format!(
                        "{} ({})",
                        column.rate_text(counts.affirmed),
                        column.rate_text(negated)
                    ),
                },
            );
        table.push((
            clipped(&summary.label(item.subject), LABEL_CHARS).into(),
            cells.collect(),
        ));
    }
    let (title, by) = (list.title(), comparison.by);
    lines.extend([
        String::new(),
        format!("{title} by {by}: affirmed (negated) per 1,000 statements"),
    ]);
    let label_width = table
        .iter()
        .map(|row| row.0.chars().count())
        .max()
        .unwrap_or(0);
    let width = |column: usize| {
        table
            .iter()
            .map(|row| row.1[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths = Vec::from_iter((0..comparison.columns.len()).map(width));
    for (label, cells) in &table {
        let mut line = format!("  {label:label_width$}");
        for (cell, width) in cells.iter().zip(&widths) {
            put!(&mut line, "  {cell:>width$}");
        }
        lines.push(line);
    }
}

fn add_typical(comparison: &Comparison, lines: &mut Vec<String>) {
    lines.extend([String::new(), format!("Typical of each {}", comparison.by)]);
    for (column, statements) in comparison.columns.iter().zip(comparison.typical()) {
        lines.push(format!(
            "  {}: {}",
            column.title,
            super::plural(column.size, "statement")
        ));
        lines.extend(
            statements
                .iter()
                .map(|(label, count)| format!("{:>10}  {label}", grouped(*count))),
        );
    }
}
