//! HTML tags and entities. Angle brackets that make no tag, as in `a < b`, stay.

use std::collections::HashSet;

use super::citations::raised;
use super::{Edit, Seen, run, scan};
use crate::text::PARAGRAPH_BREAK;
use crate::text::word_list::WordList;

static BLOCKS: WordList = WordList::new(
    "article aside blockquote body caption center dd details div dl dt figcaption figure footer form
     h1 h2 h3 h4 h5 h6 head header hr html li main nav ol option p pre section summary table tbody td
     tfoot th thead title tr ul",
);

static INLINE: WordList = WordList::new(
    "a abbr b big br cite code del em font i img ins kbd mark s small span strike strong sub sup tt u
     wbr",
);

/// Their content is not text.
static CODE: WordList = WordList::new("script style");

/// The longest name of an entity, with its `&` and `;`.
const MAX_ENTITY: usize = 34;

pub(super) fn edits(text: &str) -> Vec<Edit> {
    let closings = text.match_indices("</");
    let closings = closings.filter_map(|(at, _)| Tag::parse(&text[at..]));
    let mut page = Page {
        text,
        closed: closings.map(|tag| tag.name).collect(),
        unclosed: Vec::new(),
    };
    scan(
        text,
        |c| matches!(c, '<' | '&'),
        |at, edits| {
            let rest = &text[at..];
            let (length, seen) = entity(rest).or_else(|| page.markup(at))?;
            edits.push(seen.at(at..at + length));
            let mut end = at + length;
            if rest.starts_with("<sup") {
                for digit in superscript(&text[end..]) {
                    edits.push(Seen::As(digit).at(end..end + 1));
                    end += 1;
                }
            }
            Some(end)
        },
    )
}

struct Page<'a> {
    text: &'a str,
    /// The names that have a closing tag.
    closed: HashSet<&'a str>,
    /// Ends that were sought in vain; each is sought once, which keeps the time linear.
    unclosed: Vec<String>,
}

impl Page<'_> {
    fn markup(&mut self, at: usize) -> Option<(usize, Seen)> {
        let rest = &self.text[at..];
        if rest.starts_with("<!--") {
            return Some((self.through(at, "-->")?, Seen::Nothing));
        }
        let starts = |start: &str| {
            rest.get(..start.len())
                .is_some_and(|s| s.eq_ignore_ascii_case(start))
        };
        if starts("<!doctype") || starts("<?xml") {
            return Some((self.through(at, ">")?, Seen::Nothing));
        }
        let tag = Tag::parse(rest)?;
        if CODE.has(tag.name) && !tag.closes {
            let length = self.through(at, &format!("</{}>", tag.name))?;
            return Some((length, Seen::As(' ')));
        }
        let is_paired = self.closed.contains(tag.name);
        let is_listed = BLOCKS.has(tag.name) || INLINE.has(tag.name);
        // `a<b>c` compares, and `List<String>` or `<name>` is a word in brackets.
        let compares = tag.name.len() == 1
            && self.text[..at].ends_with(char::is_alphanumeric)
            && !BLOCKS.has(tag.name);
        if !(is_paired || tag.is_unmistakable || is_listed && !compares) {
            return None;
        }
        let seen = match tag.name {
            name if name.eq_ignore_ascii_case("br") => Seen::As('\n'),
            name if BLOCKS.has(name) => Seen::As(PARAGRAPH_BREAK),
            // Words must not run together across an image, or the fields of some XML.
            name if name.eq_ignore_ascii_case("img") || !INLINE.has(name) => Seen::As(' '),
            _ if tag.closes => Seen::Closing,
            _ => Seen::Opening,
        };
        Some((tag.length, seen))
    }

    /// The length from `at` to the end of the next `end`.
    fn through(&mut self, at: usize, end: &str) -> Option<usize> {
        if self.unclosed.iter().any(|sought| sought == end) {
            return None;
        }
        let found = self.text[at..].find(end).map(|start| start + end.len());
        self.unclosed.extend(found.is_none().then(|| end.into()));
        found
    }
}

struct Tag<'a> {
    name: &'a str,
    length: usize,
    closes: bool,
    /// It has an attribute with a quoted value, or closes itself.
    is_unmistakable: bool,
}

impl<'a> Tag<'a> {
    /// It looks no further than the next `<`.
    fn parse(text: &'a str) -> Option<Self> {
        let inside = text.strip_prefix('<')?;
        let closes = inside.starts_with('/');
        let inside = &inside[usize::from(closes)..];
        let is_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | ':' | '_');
        let (name, rest) = inside.split_at(run(inside, is_name));
        let attributes = &rest[..attributes_length(rest)?];
        let listed = attributes.trim_end_matches('/').trim();
        // Bare words, as in `a <b and c> d`, are no attributes.
        let is_assigned = attributes.starts_with(char::is_whitespace)
            && listed.starts_with(|c: char| c.is_ascii_alphabetic())
            && listed.contains('=');
        let is_tag = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && (listed.is_empty() || is_assigned && !closes);
        is_tag.then(|| Self {
            name,
            length: text.len() - rest.len() + attributes.len() + 1,
            closes,
            is_unmistakable: attributes.ends_with('/')
                || listed.contains("=\"")
                || listed.contains("='"),
        })
    }
}

/// Up to the first `>` that is not in a quoted value.
fn attributes_length(rest: &str) -> Option<usize> {
    let (mut quote, mut previous) = (None, 0);
    for (at, byte) in rest
        .bytes()
        .enumerate()
        .take_while(|&(_, byte)| byte != b'<')
    {
        match (byte, quote) {
            (b'>', None) => return Some(at),
            (b'"' | b'\'', None) if previous == b'=' => quote = Some(byte),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
        previous = byte;
    }
    None
}

/// The numbers of `<sup>3,4</sup>` in raised digits, which `citations` then weighs.
fn superscript(rest: &str) -> Vec<char> {
    let numbers = Vec::from_iter(rest.chars().map_while(raised));
    let is_whole = rest[numbers.len()..].starts_with("</sup>");
    if is_whole { numbers } else { Vec::new() }
}

/// Scraped text is often escaped twice, as in `&amp;quot;`.
fn entity(rest: &str) -> Option<(usize, Seen)> {
    let decode = |name: &str| {
        let length = 1 + name
            .bytes()
            .take(MAX_ENTITY)
            .position(|byte| byte == b';')?;
        let entity = format!("&{}", &name[..length]);
        let decoded: char = html_escape::decode_html_entities(&entity).parse().ok()?;
        Some((rest.len() - name.len() + length, Seen::As(decoded)))
    };
    (rest.strip_prefix("&amp;").and_then(decode)).or_else(|| decode(rest.strip_prefix('&')?))
}
