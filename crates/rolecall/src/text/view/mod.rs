//! A text as a reader takes it in, with the way back to the offsets of the original.
//!
//! Each pass finds edits in what the passes before it left. A text without any is not copied.

mod breaks;
mod citations;
mod emphasis;
mod html;
mod markdown;

use std::borrow::Cow;
use std::ops::Range;

const PASSES: [fn(&str) -> Vec<Edit>; 5] = [
    html::edits,
    markdown::edits,
    emphasis::edits,
    citations::edits,
    breaks::edits,
];

/// A stretch of text, and what is seen of it. Those of one pass are in order and apart.
struct Edit {
    bytes: Range<usize>,
    seen: Seen,
}

#[derive(Clone, Copy, PartialEq)]
enum Seen {
    /// One character, so that no token can end inside an edit.
    As(char),
    Nothing,
    /// Nothing, but it belongs with what follows.
    Opening,
    /// Nothing, but it belongs with what came before.
    Closing,
}

impl Seen {
    fn at(self, bytes: Range<usize>) -> Edit {
        Edit { bytes, seen: self }
    }

    fn len(self) -> usize {
        match self {
            Self::As(c) => c.len_utf8(),
            _ => 0,
        }
    }
}

pub(super) struct View<'a> {
    text: Cow<'a, str>,
    layers: Vec<Layer>,
}

impl<'a> View<'a> {
    pub fn of(text: &'a str) -> Self {
        let (mut text, mut layers) = (Cow::Borrowed(text), Vec::new());
        for pass in PASSES {
            let edits = pass(&text);
            if !edits.is_empty() {
                let (edited, layer) = Layer::apply(&text, edits);
                text = Cow::Owned(edited);
                layers.push(layer);
            }
        }
        Self { text, layers }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The shortest stretch of the original that is seen as these bytes.
    pub fn source(&self, bytes: Range<usize>) -> Range<usize> {
        let back = |bytes: Range<usize>, layer: &Layer| {
            layer.start(bytes.start, None)..layer.end(bytes.end, None)
        };
        self.layers.iter().rev().fold(bytes, back)
    }

    /// The same with the hidden marks that belong to it, as in `**Go.**` or `1932.[4]`.
    pub fn source_with_marks(&self, bytes: Range<usize>) -> Range<usize> {
        let back = |bytes: Range<usize>, layer: &Layer| {
            layer.start(bytes.start, Some(Seen::Opening))..layer.end(bytes.end, Some(Seen::Closing))
        };
        self.layers.iter().rev().fold(bytes, back)
    }
}

/// The edits of one pass.
struct Layer {
    edits: Vec<Edit>,
    /// Where each is in the edited text.
    places: Vec<usize>,
}

impl Layer {
    fn apply(text: &str, edits: Vec<Edit>) -> (String, Self) {
        let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
        let mut places = Vec::with_capacity(edits.len());
        for edit in &edits {
            edited.push_str(&text[copied..edit.bytes.start]);
            places.push(edited.len());
            if let Seen::As(c) = edit.seen {
                edited.push(c);
            }
            copied = edit.bytes.end;
        }
        edited.push_str(&text[copied..]);
        (edited, Self { edits, places })
    }

    /// Past all that is hidden at `offset`, but for the run of `kept` edits at its end.
    fn start(&self, offset: usize, kept: Option<Seen>) -> usize {
        let hidden = self.hidden_at(offset);
        let run = hidden
            .clone()
            .rev()
            .take_while(|&at| Some(self.edits[at].seen) == kept);
        self.original(offset, hidden.end - run.count())
    }

    /// Before all that is hidden at `offset`, but for the run of `kept` edits at its start.
    fn end(&self, offset: usize, kept: Option<Seen>) -> usize {
        let hidden = self.hidden_at(offset);
        let run = hidden
            .clone()
            .take_while(|&at| Some(self.edits[at].seen) == kept);
        self.original(offset, hidden.start + run.count())
    }

    /// The indices of the edits that leave nothing at `offset`.
    fn hidden_at(&self, offset: usize) -> Range<usize> {
        let first = self.places.partition_point(|&place| place < offset);
        let is_hidden = |&at: &usize| self.places[at] == offset && self.edits[at].seen.len() == 0;
        first..first + (first..self.edits.len()).take_while(is_hidden).count()
    }

    /// The offset in the original, given how many edits lie before it.
    fn original(&self, offset: usize, passed: usize) -> usize {
        passed.checked_sub(1).map_or(offset, |last| {
            let Edit { bytes, seen } = &self.edits[last];
            bytes.end + (offset - self.places[last] - seen.len())
        })
    }
}

/// The length of the start of `text` whose characters pass the test.
fn run(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(test).len()
}

/// The letters at the end of `text`, up to more than any word has.
fn last_word(text: &str) -> &str {
    let letters = text
        .chars()
        .rev()
        .take(32)
        .take_while(|c| c.is_alphabetic());
    &text[text.len() - letters.map(char::len_utf8).sum::<usize>()..]
}

fn first_word(text: &str) -> &str {
    &text[..run(text, char::is_alphabetic)]
}

/// Calls `find` at each of the `marks` that lies past what it has dealt with. It appends its edits,
/// and may say where to go on.
fn scan(
    text: &str,
    marks: impl Fn(char) -> bool,
    mut find: impl FnMut(usize, &mut Vec<Edit>) -> Option<usize>,
) -> Vec<Edit> {
    let (mut edits, mut done) = (Vec::new(), 0);
    for (at, _) in text.match_indices(marks) {
        if at >= done {
            done = find(at, &mut edits).unwrap_or(done);
        }
    }
    edits
}
