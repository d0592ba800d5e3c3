//! One frame file, in the layout of PropBank 3.4.

use std::path::Path;

use roxmltree::{Document, Node, ParsingOptions};

use super::examples::{Example, Marked};
use super::{Alias, PartOfSpeech, Role, Roleset};
use crate::Error;

pub(super) fn read_file(path: &Path) -> Result<Vec<Roleset>, Error> {
    let text = std::fs::read_to_string(path)?;
    // Every frame file has a DOCTYPE line. The parser never fetches what it points to.
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    let document = Document::parse_with_options(&text, options).map_err(|error| {
        Error::malformed(
            error.pos().row as usize,
            format!("not well-formed XML: {error}"),
        )
    })?;
    let frame_file = path.file_stem().unwrap_or_default().to_string_lossy();
    let rolesets = elements(document.root(), "roleset").filter(|node| node.has_attribute("id"));
    Ok(rolesets.map(|node| roleset(node, &frame_file)).collect())
}

fn elements<'a>(node: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.descendants()
        .filter(move |node| node.has_tag_name(name))
}

fn attribute<'a>(node: Node<'a, 'a>, name: &str) -> &'a str {
    node.attribute(name).unwrap_or_default().trim()
}

fn words(node: Node) -> Vec<String> {
    node.text()
        .unwrap_or_default()
        .split_whitespace()
        .map(String::from)
        .collect()
}

fn verbnet_links<'a>(node: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    elements(node, "rolelink").filter(|&link| attribute(link, "resource") == "VerbNet")
}

fn verbnet_role(role: Node) -> String {
    let names: Vec<_> = verbnet_links(role)
        .map(|link| words(link).concat().to_lowercase())
        .collect();
    let count = |name: &&String| names.iter().filter(|other| other == name).count();
    names
        .iter()
        .rev()
        .max_by_key(count)
        .cloned()
        .unwrap_or_default()
}

fn roleset(node: Node, frame_file: &str) -> Roleset {
    let alias = |node| Alias {
        text: words(node).join("_"),
        part_of_speech: PartOfSpeech::from_code(attribute(node, "pos")),
    };
    let role = |node| Role {
        label: match attribute(node, "n") {
            "m" | "M" => format!("ARGM-{}", attribute(node, "f").to_uppercase()),
            number => format!("ARG{}", number.to_uppercase()),
        },
        description: attribute(node, "descr").into(),
        function: attribute(node, "f").to_uppercase(),
        verbnet_role: verbnet_role(node),
    };
    Roleset {
        id: attribute(node, "id").into(),
        frame_file: frame_file.into(),
        name: attribute(node, "name").into(),
        verbnet_class: verbnet_links(node)
            .next()
            .map_or("", |link| attribute(link, "class"))
            .into(),
        aliases: elements(node, "alias")
            .map(alias)
            .filter(|alias| !alias.text.is_empty())
            .collect(),
        roles: elements(node, "role").map(role).collect(),
        examples: elements(node, "example").map(example).collect(),
    }
}

fn example(node: Node) -> Example {
    let argument = |node| {
        let index = |name| attribute(node, name).parse::<usize>().ok();
        Marked {
            role: attribute(node, "type").to_uppercase(),
            words: words(node),
            first_and_last: index("start").zip(index("end")),
        }
    };
    let relation = elements(node, "rel").next();
    let positions = relation
        .map_or("", |node| attribute(node, "relloc"))
        .split_whitespace();
    Example {
        name: attribute(node, "name").into(),
        words: elements(node, "text").next().map(words).unwrap_or_default(),
        predicate_words: relation.map(words).unwrap_or_default(),
        predicate_positions: positions
            .filter_map(|position| position.parse().ok())
            .collect(),
        arguments: elements(node, "arg").map(argument).collect(),
    }
}

impl PartOfSpeech {
    pub(super) fn from_code(code: &str) -> Self {
        match code {
            "v" => Self::Verb,
            "n" => Self::Noun,
            "j" => Self::Adjective,
            "l" => Self::LightVerb,
            "m" => Self::Expression,
            _ => Self::Other,
        }
    }
}
