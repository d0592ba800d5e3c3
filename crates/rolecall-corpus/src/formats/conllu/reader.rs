use std::io::BufRead;

use super::Original;
use super::plus::{Layout, STANDARD_COLUMNS};
use crate::error::quote;
use crate::formats::table::{Block, Blocks, UNKNOWN, UNKNOWN_TAG};
use crate::{Error, Sentence};

/// A sentence as the file has it: dependencies, and roles on head words.
#[derive(Clone, Debug, Default)]
pub struct Headed {
    /// Its words and tags, without frames.
    pub sentence: Sentence,
    pub governors: Vec<Option<usize>>,
    pub frames: Vec<HeadedFrame>,
}

#[derive(Clone, Debug)]
pub struct HeadedFrame {
    pub predicate: usize,
    pub roleset: String,
    /// Includes `V`.
    pub arguments: Vec<HeadedArgument>,
}

#[derive(Clone, Debug)]
pub struct HeadedArgument {
    pub role: String,
    pub head: usize,
    /// Its start and end, where the file notes them.
    pub extent: Option<(usize, usize)>,
}

/// The roleset cell of a predicate whose sense is unknown.
pub(super) const UNKNOWN_ROLESET: &str = "?";

/// Starts the item of the MISC column that has the extents of arguments.
pub(super) const SPAN_NOTE: &str = "Span=";

struct Row<'a> {
    line: usize,
    cells: Vec<&'a str>,
}

impl<'a> Row<'a> {
    /// A cell that is there and not empty.
    fn get(&self, column: usize) -> Option<&'a str> {
        self.cells
            .get(column)
            .copied()
            .filter(|cell| !matches!(*cell, "" | UNKNOWN))
    }
}

pub fn read(input: impl BufRead) -> impl Iterator<Item = Result<Sentence, Error>> {
    read_headed(input).map(|headed| headed.map(Headed::into_sentence))
}

pub fn read_headed(input: impl BufRead) -> impl Iterator<Item = Result<Headed, Error>> {
    let blocks = Blocks::new(input, |line| line.starts_with('#'));
    let mut layout = Layout::default();
    blocks
        .enumerate()
        .map(move |(position, block)| parse(&layout.standardize(block?)?, position))
}

fn parse(block: &Block, position: usize) -> Result<Headed, Error> {
    let rows = word_rows(block)?;
    let (document, number) = identify(block).unwrap_or(("", position));
    let tagged = rows.iter().any(|row| row.get(4).is_some());
    let tags = rows
        .iter()
        .filter(|_| tagged)
        .map(|row| row.get(4).unwrap_or(UNKNOWN_TAG).into());
    let sentence = Sentence {
        document: document.into(),
        number,
        line: block.line(),
        words: rows
            .iter()
            .map(|row| row.get(1).unwrap_or(UNKNOWN).into())
            .collect(),
        tags: tags.collect(),
        partial: block.is_partial(),
        ..Sentence::default()
    };
    let governor = |row: &Row| match row.get(6).map(str::parse::<usize>) {
        None => Ok(None),
        Some(Ok(head)) if head <= rows.len() => Ok(head.checked_sub(1)),
        Some(_) => {
            let message = format!(
                "the head {} is not a word of the sentence",
                quote(row.cells[6])
            );
            Err(Error::malformed(row.line, message))
        }
    };
    let governors: Vec<_> = rows.iter().map(governor).collect::<Result<_, _>>()?;
    let original = Original::of(block, &governors);
    Ok(Headed {
        sentence: Sentence {
            original,
            ..sentence
        },
        governors,
        frames: frames(&rows)?,
    })
}

pub(super) fn cells(row: &str) -> impl Iterator<Item = &str> {
    row.trim_end().split('\t').map(str::trim_ascii)
}

/// Whether this is the id of neither a multiword token such as `1-2` nor an empty node such as `8.1`.
pub(super) fn is_word(id: &str) -> bool {
    !id.contains(['-', '.'])
}

fn word_rows(block: &Block) -> Result<Vec<Row<'_>>, Error> {
    let mut rows = Vec::new();
    for line in &block.rows {
        let cells = Vec::from_iter(cells(&line.text));
        let message = if cells.len() < STANDARD_COLUMNS {
            format!(
                "expected at least 10 columns separated by tabs, found {}",
                cells.len()
            )
        } else if !is_word(cells[0]) {
            continue;
        } else if cells[0].parse() != Ok(rows.len() + 1) {
            format!(
                "expected word number {}, found {}",
                rows.len() + 1,
                quote(cells[0])
            )
        } else {
            rows.push(Row {
                line: line.number,
                cells,
            });
            continue;
        };
        return Err(Error::malformed(line.number, message));
    }
    if rows.is_empty() {
        return Err(Error::malformed(block.line(), "the sentence has no words"));
    }
    Ok(rows)
}

/// The document and the position in it, from an id such as `weblog-0001`.
fn identify(block: &Block) -> Option<(&str, usize)> {
    let id = block
        .comments
        .iter()
        .find_map(|comment| comment.strip_prefix("# sent_id = "))?
        .trim();
    let (document, number) = id.rsplit_once('-').unwrap_or(("", id));
    let number = number
        .parse::<usize>()
        .ok()
        .and_then(|number| number.checked_sub(1));
    Some(number.map_or((id, 0), |number| (document, number)))
}

fn frames(rows: &[Row]) -> Result<Vec<HeadedFrame>, Error> {
    let mut frames = Vec::new();
    for (predicate, row) in rows.iter().enumerate() {
        if let Some(roleset) = row.get(STANDARD_COLUMNS) {
            let roleset = if roleset == UNKNOWN_ROLESET {
                ""
            } else {
                roleset
            }
            .into();
            frames.push(HeadedFrame {
                predicate,
                roleset,
                arguments: Vec::new(),
            });
        }
    }
    let width = STANDARD_COLUMNS + 1 + frames.len();
    for (head, row) in rows.iter().enumerate() {
        let is_short = !frames.is_empty() && row.cells.len() < width;
        if is_short || (width..row.cells.len()).any(|column| row.get(column).is_some()) {
            let (predicates, found) = (frames.len(), row.cells.len());
            let message =
                format!("{predicates} predicates need {width} columns, but this row has {found}");
            return Err(Error::malformed(row.line, message));
        }
        let mut noted = noted_extents(row, head, rows.len())?.into_iter().peekable();
        for (frame, column) in frames.iter_mut().zip(STANDARD_COLUMNS + 1..) {
            // A note outlives its role when someone corrects only the role columns.
            while noted
                .next_if(|(predicate, _)| *predicate < frame.predicate)
                .is_some()
            {}
            for role in row.get(column).into_iter().flat_map(|cell| cell.split('|')) {
                let note = noted.next_if(|(predicate, _)| *predicate == frame.predicate);
                let extent = note.map(|(_, extent)| extent);
                frame.arguments.push(HeadedArgument {
                    role: role.into(),
                    head,
                    extent,
                });
            }
        }
    }
    Ok(frames)
}

/// A predicate, and the start and end of one of its arguments.
type Note = (usize, (usize, usize));

fn noted_extents(row: &Row, head: usize, length: usize) -> Result<Vec<Note>, Error> {
    let notes = row.cells[9]
        .split('|')
        .find_map(|item| item.strip_prefix(SPAN_NOTE));
    let parse = |note: &str| {
        let position = |id: &str| {
            id.parse::<usize>()
                .ok()?
                .checked_sub(1)
                .filter(|&word| word < length)
        };
        let (predicate, range) = note.split_once(':')?;
        let (first, last) = range.split_once('-')?;
        let (first, last) = (position(first)?, position(last)?);
        (first..=last)
            .contains(&head)
            .then_some((position(predicate)?, (first, last + 1)))
    };
    let checked = notes
        .into_iter()
        .flat_map(|notes| notes.split(','))
        .map(|note| {
            let message = || {
                format!(
                    "expected a Span like 4:1-3 around this word, found {}",
                    quote(note)
                )
            };
            parse(note).ok_or_else(|| Error::malformed(row.line, message()))
        });
    checked.collect()
}
