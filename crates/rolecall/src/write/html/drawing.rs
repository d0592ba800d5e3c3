//! Draws a tree as SVG. Each word has a column, and each node stands at its depth.

use std::iter::successors;
use std::ops::Range;

use super::markup::{Clipped, put};

/// In pixels. The type is monospaced, so that widths are known without measuring.
const CHARACTER: usize = 8;
const PADDING: usize = 8;
const GAP: usize = 6;
const BOX_HEIGHT: usize = 20;
const ROW_HEIGHT: usize = 38;

const LABEL_CHARS: usize = 24;

pub(super) struct Node<'a> {
    pub label: &'a str,
    /// The tokens that it stands over.
    pub tokens: Range<usize>,
    pub parent: Option<usize>,
    pub is_word: bool,
    /// A class of the style sheet.
    pub colour: Option<&'static str>,
    pub role: Option<&'a str>,
}

impl<'a> Node<'a> {
    pub fn word(label: &'a str, token: usize, parent: Option<usize>) -> Self {
        Self {
            label,
            tokens: token..token + 1,
            parent,
            is_word: true,
            colour: None,
            role: None,
        }
    }

    fn width(&self) -> usize {
        // From Hangul on, most characters are twice as wide.
        let cells = |text: &str| -> usize {
            let shown = text.chars().take(LABEL_CHARS + 1);
            shown.map(|c| 1 + usize::from(c >= '\u{2e80}')).sum()
        };
        let role = self.role.map_or(0, |role| 1 + cells(role));
        (cells(self.label) + role) * CHARACTER + PADDING
    }
}

/// Where a node's box is: the middle of its upper edge.
struct Place {
    x: usize,
    y: usize,
}

/// The places, and the width of the whole.
fn lay_out(nodes: &[Node]) -> (Vec<Place>, usize) {
    let first = nodes.iter().map(|n| n.tokens.start).min().unwrap_or(0);
    let after = nodes.iter().map(|n| n.tokens.end).max().unwrap_or(0);
    let columns = |node: &Node| node.tokens.start - first..node.tokens.end - first;
    // Narrow nodes first, so that a phrase widens its columns only if they are still too narrow.
    let mut by_span = Vec::from_iter(nodes);
    by_span.sort_by_key(|node| node.tokens.len());
    let mut widths = vec![0; after - first];
    for node in by_span {
        let own = &mut widths[columns(node)];
        let lacking = (node.width() + GAP).saturating_sub(own.iter().sum());
        let each = lacking.div_ceil(own.len());
        own.iter_mut().for_each(|width| *width += each);
    }
    let mut edges = vec![0];
    for width in widths {
        edges.push(edges[edges.len() - 1] + width);
    }
    let place = |node: &Node| {
        let ancestors = successors(node.parent, |&parent| nodes[parent].parent);
        Place {
            x: (edges[columns(node).start] + edges[columns(node).end]) / 2,
            y: 1 + ancestors.take(nodes.len()).count() * ROW_HEIGHT,
        }
    };
    (nodes.iter().map(place).collect(), edges[edges.len() - 1])
}

pub(super) fn write(html: &mut String, nodes: &[Node]) {
    let (places, width) = lay_out(nodes);
    let height = places.iter().map(|place| place.y).max().unwrap_or(0) + BOX_HEIGHT + 1;
    let root = places.iter().min_by_key(|place| place.y);
    // The page's policy allows no inline style, so an empty picture puts the mark above the root.
    put!(
        html,
        "<span class=\"rc-root\"><svg width=\"{}\" height=\"0\"></svg><b></b></span>\
         <svg width=\"{width}\" height=\"{height}\"><path d=\"",
        root.map_or(0, |root| root.x)
    );
    for (node, place) in nodes.iter().zip(&places) {
        if let Some(above) = node.parent.map(|parent| &places[parent]) {
            let bottom = above.y + BOX_HEIGHT;
            let middle = (bottom + place.y) / 2;
            put!(
                html,
                "M{} {bottom}V{middle}H{}V{}",
                above.x,
                place.x,
                place.y
            );
        }
    }
    html.push_str("\"/>");
    for (node, Place { x, y }) in nodes.iter().zip(places) {
        if let Some(colour) = node.colour {
            let width = node.width();
            put!(
                html,
                "<rect class=\"{colour}\" x=\"{}\" y=\"{y}\" width=\"{width}\" \
                 height=\"{BOX_HEIGHT}\" rx=\"4\"/>",
                x - width / 2
            );
        }
        let class = if node.is_word {
            ""
        } else {
            " class=\"rc-phrase\""
        };
        let label = Clipped(node.label, LABEL_CHARS);
        put!(html, "<text{class} x=\"{x}\" y=\"{}\">{label}", y + 14);
        if let Some(role) = node.role {
            put!(html, " <tspan>{}</tspan>", Clipped(role, LABEL_CHARS));
        }
        html.push_str("</text>");
    }
    html.push_str("</svg>");
}
