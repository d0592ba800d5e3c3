//! A stream of bracketed trees.

use std::io::BufRead;
use std::iter::Peekable;

use super::bracketed::parse_all;
use super::{Tree, TreeError};
use crate::Error;
use crate::lines::{Line, Lines, MAX_SENTENCE_BYTES, too_long};

/// Yields each tree with its first line, traces and function tags kept, and goes on after a bad one.
///
/// A tree may take one line or many. As in the Penn Treebank, its later lines are indented, so a
/// bracket in the first column starts a new tree: one missing bracket costs one tree, not the file.
pub struct Reader<R: BufRead> {
    lines: Peekable<Lines<R>>,
    /// Further trees from the line that was read last.
    pending: std::vec::IntoIter<Tree>,
    line: usize,
}

impl<R: BufRead> Reader<R> {
    pub fn new(input: R) -> Self {
        Self {
            lines: Lines::new(input).peekable(),
            pending: Vec::new().into_iter(),
            line: 0,
        }
    }

    fn next_continuation(&mut self) -> Option<Result<Line, Error>> {
        self.lines
            .next_if(|line| !matches!(line, Ok(line) if line.text.starts_with('(')))
    }

    /// Parses from this line to the one where the brackets balance.
    fn read_trees(&mut self, mut text: String) -> Result<Vec<Tree>, Error> {
        let mut depth = bracket_balance(&text);
        while depth > 0 {
            let Some(line) = self.next_continuation().transpose()? else {
                break;
            };
            if text.len() + line.text.len() > MAX_SENTENCE_BYTES {
                return Err(too_long(self.line));
            }
            depth += bracket_balance(&line.text);
            text.push(' ');
            text.push_str(&line.text);
        }
        parse_all(&text).map_err(|error| {
            let hint = match error {
                TreeError::Unclosed(_) => " (a bracket at the start of a line begins a new tree)",
                _ => "",
            };
            Error::malformed(self.line, format!("{error}{hint}"))
        })
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<(usize, Tree), Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(tree) = self.pending.next() {
                return Some(Ok((self.line, tree)));
            }
            let line = match self.lines.next()? {
                Ok(line) if is_comment(&line.text) => continue,
                Ok(line) => line,
                Err(error) => return Some(Err(error)),
            };
            self.line = line.number;
            let unindented = line.text.starts_with('(');
            match self.read_trees(line.text) {
                Ok(trees) => self.pending = trees.into_iter(),
                Err(error) => {
                    let indented = |line: &Line| line.text.starts_with([' ', '\t', ')']);
                    let is_remnant = |line: &Result<_, _>| line.as_ref().is_ok_and(indented);
                    while unindented && self.lines.next_if(is_remnant).is_some() {}
                    return Some(Err(error));
                }
            }
        }
    }
}

/// Treebank files open with `*x*` banners, and other tools write `#` or `;` comments.
fn is_comment(line: &str) -> bool {
    line.starts_with(['#', ';']) || line.starts_with("*x*")
}

fn bracket_balance(text: &str) -> isize {
    text.bytes()
        .map(|byte| isize::from(byte == b'(') - isize::from(byte == b')'))
        .sum()
}
