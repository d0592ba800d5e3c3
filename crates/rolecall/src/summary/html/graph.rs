//! Who acts on whom: agents on the left, patients on the right, and a verb on each line between.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::summary::ranking::{List, Subject, first_by};
use crate::summary::{Name, Summary, clipped, grouped};
use crate::write::html::markup::{Escaped, put};

const MAX_LINES: usize = 16;

/// So that *we* leaves room for others' repeated statements, while there are any.
const LINES_PER_AGENT: usize = 5;

/// Keys that stand for someone else in every text, and so make no node.
#[rustfmt::skip]
const VAGUE: &[&str] = &["he", "it", "she", "that", "these", "they", "this", "those", "what", "which", "who"];

// The drawing is narrow enough to be read on a phone.
const WIDTH: f64 = 440.0;
const ROW: f64 = 26.0;
const NODE_X: f64 = 112.0;
const VERB_HALF_WIDTH: f64 = 52.0;
const LABEL_CHARS: usize = 16;

#[derive(Clone, Copy)]
struct Line {
    subject: Subject,
    negated: bool,
    count: u64,
}

/// The most frequent statements, with each agent's together.
fn lines(summary: &Summary) -> Vec<Line> {
    let is_named = |name: Name| {
        let key = summary.name(name);
        !VAGUE.contains(&key) || summary.options.about.as_deref() == Some(key)
    };
    let mut counts: FxHashMap<(Subject, bool), u64> = FxHashMap::default();
    for entry in summary
        .entries
        .iter()
        .filter(|it| is_named(it.key.agent) && is_named(it.key.patient))
    {
        if let Some(subject) = List::Statements.subject(&entry.key) {
            *counts.entry((subject, entry.key.negated)).or_default() += entry.count;
        }
    }
    let lines = counts.into_iter().map(|((subject, negated), count)| Line {
        subject,
        negated,
        count,
    });
    let rank = |line: &Line| {
        (
            Reverse(line.count),
            summary.words(line.subject),
            line.negated,
        )
    };
    let mut lines = first_by(lines.collect(), MAX_LINES * MAX_LINES, rank);
    if summary.options.about.is_none() {
        let mut seen: FxHashMap<Name, usize> = FxHashMap::default();
        let mut has_room = |line: &Line| {
            let seen = seen.entry(line.subject[0]).or_default();
            *seen += 1;
            *seen <= LINES_PER_AGENT && line.count > 1
        };
        let (first, rest): (Vec<_>, Vec<_>) = lines.into_iter().partition(&mut has_room);
        lines = [first, rest].concat();
    }
    lines.truncate(MAX_LINES);
    let agents = Vec::from_iter(lines.iter().map(|line| line.subject[0]));
    lines.sort_by_key(|line| agents.iter().position(|&agent| agent == line.subject[0]));
    lines
}

fn middle_of(row: f64) -> f64 {
    (row + 1.5) * ROW
}

/// The height of each node on one side: level with its lines, as far as there is room.
fn nodes(lines: &[Line], side: usize) -> Vec<(Name, f64)> {
    let mut nodes: Vec<(Name, f64)> = Vec::new();
    for name in lines.iter().map(|line| line.subject[side]) {
        if nodes.iter().all(|node| node.0 != name) {
            let rows =
                Vec::from_iter((0..lines.len()).filter(|&row| lines[row].subject[side] == name));
            nodes.push((name, rows.iter().sum::<usize>() as f64 / rows.len() as f64));
        }
    }
    nodes.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (count, mut free) = (nodes.len(), 0.0_f64);
    for (place, node) in nodes.iter_mut().enumerate() {
        let row = node.1.max(free).min((lines.len() - count + place) as f64);
        (node.1, free) = (middle_of(row), row + 1.0);
    }
    nodes
}

pub(super) fn write(summary: &Summary, html: &mut String) {
    let lines = lines(summary);
    let Some(most) = lines.iter().map(|line| line.count).max() else {
        return;
    };
    let (middle, right, height) = (
        WIDTH / 2.0,
        WIDTH - NODE_X,
        middle_of(lines.len() as f64 - 0.5),
    );
    put!(
        html,
        "<h2>Who acts on whom</h2>\n<svg viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" aria-label=\"Agents, verbs and patients\">\n"
    );
    for (x, anchor, title) in [
        (NODE_X, "end", "agent"),
        (middle, "middle", "verb and count"),
        (right, "start", "patient"),
    ] {
        put!(
            html,
            "<text class=\"axis\" x=\"{x}\" y=\"12\" text-anchor=\"{anchor}\">{title}</text>"
        );
    }
    let (agents, patients) = (nodes(&lines, 0), nodes(&lines, 2));
    let height_of =
        |nodes: &[(Name, f64)], name| nodes.iter().find(|it| it.0 == name).map_or(0.0, |it| it.1);
    for (row, line) in lines.iter().enumerate() {
        let (y, [agent, verb, patient]) = (middle_of(row as f64), line.subject);
        let (class, not) = if line.negated {
            ("edge not", "not ")
        } else {
            ("edge", "")
        };
        let width = 1.0 + 7.0 * line.count as f64 / most as f64;
        put!(html, "\n<g class=\"{class}\">");
        let ends = [
            (NODE_X, height_of(&agents, agent), middle - VERB_HALF_WIDTH),
            (
                right,
                height_of(&patients, patient),
                middle + VERB_HALF_WIDTH,
            ),
        ];
        for (node_x, node_y, verb_x) in ends {
            let bend = (node_x + verb_x) / 2.0;
            put!(
                html,
                "<path d=\"M{node_x} {node_y:.1}C{bend} {node_y:.1} {bend} {y} {verb_x} {y}\" stroke-width=\"{width:.1}\"/>"
            );
        }
        let (x, top, width) = (middle - VERB_HALF_WIDTH, y - 10.0, 2.0 * VERB_HALF_WIDTH);
        put!(
            html,
            "<rect x=\"{x}\" y=\"{top}\" width=\"{width}\" height=\"20\" rx=\"10\"/>"
        );
        let (verb, count) = (format!("{not}{}", summary.name(verb)), grouped(line.count));
        let shown = clipped(&verb, LABEL_CHARS.saturating_sub(count.len()).max(4));
        put!(
            html,
            "<text x=\"{middle}\" y=\"{y}\" text-anchor=\"middle\"><title>{}</title>{} <tspan>{count}</tspan></text></g>",
            Escaped(&verb),
            Escaped(&shown)
        );
    }
    for (nodes, x, gap, anchor) in [
        (agents, NODE_X, -8.0, "end"),
        (patients, right, 8.0, "start"),
    ] {
        for (name, y) in nodes {
            let (name, label_x) = (summary.name(name), x + gap);
            put!(
                html,
                "\n<circle cx=\"{x}\" cy=\"{y:.1}\" r=\"4\"/><text x=\"{label_x}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">"
            );
            put!(
                html,
                "<title>{}</title>{}</text>",
                Escaped(name),
                Escaped(&clipped(name, LABEL_CHARS))
            );
        }
    }
    put!(
        html,
        "\n</svg>\n<p class=\"note\">The most frequent statements, with at most {LINES_PER_AGENT} of one agent while others \
         are left, and without words such as <em>it</em> and <em>they</em>. Negated ones are dashed.</p>\n"
    );
}
