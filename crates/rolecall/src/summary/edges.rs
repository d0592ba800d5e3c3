//! The counts as edges from agent to patient.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::{Entry, NO_NAME, Summary};
use crate::table::{Carried, Cell, Column, Kind, Table, TableFormat};
use crate::write::html::markup::{Escaped, put};

/// The most frequent first.
fn edges(summary: &Summary) -> Vec<&Entry> {
    // Comparing places is quicker than comparing names.
    let mut in_alphabet = Vec::from_iter(0..summary.names.len());
    in_alphabet.sort_unstable_by_key(|&name| &summary.names[name]);
    let mut places = vec![0; in_alphabet.len()];
    for (place, name) in (0u32..).zip(in_alphabet) {
        places[name] = place;
    }
    let mut edges = Vec::from_iter(summary.entries.iter().filter(|entry| entry.key.is_edge()));
    edges.sort_by_cached_key(|Entry { key, count, .. }| {
        let names = [key.agent, key.verb, key.patient, key.group];
        (
            Reverse(*count),
            names.map(|name| places[name as usize]),
            key.negated,
        )
    });
    edges
}

/// Whether every group is a whole number, as years are.
fn has_numbered_groups(summary: &Summary) -> bool {
    let is_integer = |text: &str| text.parse::<i64>().is_ok_and(|it| it.to_string() == text);
    let mut groups = summary.groups.iter().filter(|group| group.0 != NO_NAME);
    groups.all(|group| is_integer(summary.name(group.0)))
}

fn columns(summary: &Summary) -> Vec<Column> {
    use Kind::{Boolean, Integer, Text};
    #[rustfmt::skip]
    let own = [
        ("agent", Text), ("verb", Text), ("patient", Text), ("negated", Boolean), ("count", Integer),
        ("asserted", Integer), ("example_id", Text), ("example", Text),
    ];
    let kind = if has_numbered_groups(summary) {
        Integer
    } else {
        Text
    };
    let group = summary
        .options
        .by
        .iter()
        .map(|by| Column::new(by, kind.clone()));
    let carried = Carried {
        columns: group.collect(),
        ..Carried::default()
    };
    carried.columns_after(&own.map(|(name, kind)| Column::new(name, kind)))
}

fn cells<'a>(
    summary: &'a Summary,
    edge: &'a Entry,
    columns: &[Column],
) -> impl Iterator<Item = Cell<'a>> + use<'a> {
    let example = edge.examples[0].as_ref().map(|(_, example)| example);
    let own = [
        summary.name(edge.key.agent).into(),
        summary.name(edge.key.verb).into(),
        summary.name(edge.key.patient).into(),
        edge.key.negated.into(),
        Cell::Integer(edge.count as i64),
        Cell::Integer(edge.asserted as i64),
        example.map(|it| &*it.id).into(),
        example.map(|it| &*it.text).into(),
    ];
    let group =
        columns.get(own.len()).map(
            |column| match (summary.name(edge.key.group), &column.kind) {
                (group, Kind::Integer) => group.parse::<i64>().ok().into(),
                (group, _) => Some(group).filter(|it| !it.is_empty()).into(),
            },
        );
    own.into_iter().chain(group)
}

pub(super) fn table(summary: &Summary, format: TableFormat) -> String {
    let table = Table {
        format,
        columns: columns(summary),
    };
    let mut text = table.header().into_bytes();
    for edge in edges(summary) {
        let written = table.write_row(cells(summary, edge, &table.columns), &mut text);
        written.expect("memory takes any row");
    }
    String::from_utf8(text).expect("cells are text")
}

/// A directed graph whose nodes are keys. Its edges have the table's columns but for the example,
/// and their `count` again as the `weight` that graph programs look for.
pub(super) fn graphml(summary: &Summary) -> String {
    let (columns, edges) = (columns(summary), edges(summary));
    let is_data = |column: &Column| !["agent", "patient", "example"].contains(&&*column.name);
    let xml = &mut String::from(concat!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n",
        "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n",
        "<key id=\"label\" for=\"node\" attr.name=\"label\" attr.type=\"string\"/>\n",
        "<key id=\"weight\" for=\"edge\" attr.name=\"weight\" attr.type=\"double\"/>\n",
    ));
    for (index, column) in columns.iter().enumerate().filter(|(_, it)| is_data(it)) {
        let kind = match column.kind {
            Kind::Boolean => "boolean",
            Kind::Integer => "long",
            _ => "string",
        };
        let name = Escaped(match &*column.name {
            "weight" => "meta_weight",
            name => name,
        });
        put!(
            xml,
            "<key id=\"d{index}\" for=\"edge\" attr.name=\"{name}\" attr.type=\"{kind}\"/>\n"
        );
    }
    xml.push_str("<graph edgedefault=\"directed\">\n");
    let nodes = BTreeSet::from_iter(
        edges
            .iter()
            .flat_map(|edge| [edge.key.agent, edge.key.patient]),
    );
    for node in nodes.into_iter().map(|node| Escaped(summary.name(node))) {
        put!(
            xml,
            "<node id=\"{node}\"><data key=\"label\">{node}</data></node>\n"
        );
    }
    for edge in edges {
        let [source, target] =
            [edge.key.agent, edge.key.patient].map(|it| Escaped(summary.name(it)));
        put!(
            xml,
            "<edge source=\"{source}\" target=\"{target}\"><data key=\"weight\">{}</data>",
            edge.count
        );
        for (index, cell) in cells(summary, edge, &columns).enumerate() {
            if is_data(&columns[index]) && !cell.is_empty() {
                put!(
                    xml,
                    "<data key=\"d{index}\">{}</data>",
                    Escaped(&cell.text())
                );
            }
        }
        xml.push_str("</edge>\n");
    }
    std::mem::take(xml) + "</graph>\n</graphml>\n"
}
