//! Turns the examples of the frame files into partly labelled sentences.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use super::overlap::HeldOut;
use super::{Inventory, Roleset, conventions, spelling, word_class};
use crate::{Frame, Sentence, Span, UNKNOWN_TAG};

/// An example as its file gives it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Example {
    pub name: String,
    pub words: Vec<String>,
    pub predicate_words: Vec<String>,
    pub predicate_positions: Vec<usize>,
    pub arguments: Vec<Marked>,
}

/// An argument, given both by its words and by its position. They may disagree.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Marked {
    pub role: String,
    pub words: Vec<String>,
    pub first_and_last: Option<(usize, usize)>,
}

/// Why an example is not used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Reason {
    Excluded,
    NoPredicate,
    OtherWordClass,
    NotInText,
    Trace,
    Markup,
    Overlap,
    UnknownRole,
    NoAntecedent,
    Duplicate,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Excluded => "equal or close to an excluded sentence",
            Self::NoPredicate => "no predicate is marked",
            Self::OtherWordClass => "the predicate is not a verb, noun or adjective",
            Self::NotInText => "a marked phrase cannot be found in the text",
            Self::Trace => "an argument is only a trace",
            Self::Markup => "the text has co-indexing marks",
            Self::Overlap => "marked phrases overlap",
            Self::UnknownRole => "a role is not in the roleset or the corpora",
            Self::NoAntecedent => "a relative pronoun or continuation lacks its antecedent",
            Self::Duplicate => "another example marks the same predicate of the same text",
        })
    }
}

/// The usable examples, and a count of the rest.
#[derive(Clone, Debug, Default)]
pub struct Conversion {
    /// Each is partial. Examples with the same words share one sentence.
    pub sentences: Vec<Sentence>,
    pub dropped: BTreeMap<Reason, usize>,
}

impl Inventory {
    /// Converts the examples, but for those that equal or nearly equal an `excluded` sentence.
    pub fn convert_examples(&self, excluded: &[Sentence]) -> Conversion {
        let held_out = HeldOut::new(excluded);
        let mut conversion = Conversion::default();
        let mut by_words = HashMap::new();
        for roleset in self.rolesets() {
            for (number, example) in roleset.examples.iter().enumerate() {
                let added = convert(roleset, example).and_then(|(words, frame, tag)| {
                    if held_out.resembles(&words) {
                        return Err(Reason::Excluded);
                    }
                    let sentences = &mut conversion.sentences;
                    let index = *by_words.entry(words).or_insert_with_key(|words| {
                        sentences.push(unlabelled(roleset, number, words));
                        sentences.len() - 1
                    });
                    add_frame(&mut sentences[index], frame, tag)
                });
                if let Err(reason) = added {
                    *conversion.dropped.entry(reason).or_default() += 1;
                }
            }
        }
        conversion
    }
}

fn unlabelled(roleset: &Roleset, number: usize, words: &[String]) -> Sentence {
    Sentence {
        document: format!("frames/{}", roleset.id),
        number,
        words: words.to_vec(),
        partial: true,
        ..Sentence::default()
    }
}

fn add_frame(sentence: &mut Sentence, frame: Frame, tag: Option<&str>) -> Result<(), Reason> {
    let place = sentence
        .frames
        .binary_search_by_key(&frame.predicate, |frame| frame.predicate);
    let place = place.err().ok_or(Reason::Duplicate)?;
    if let Some(tag) = tag {
        sentence
            .tags
            .resize(sentence.words.len(), UNKNOWN_TAG.into());
        sentence.tags[frame.predicate] = tag.into();
    }
    sentence.frames.insert(place, frame);
    Ok(())
}

fn convert(
    roleset: &Roleset,
    example: &Example,
) -> Result<(Vec<String>, Frame, Option<&'static str>), Reason> {
    let mut spans = predicate_spans(example)?;
    for argument in &example.arguments {
        spans.push(locate(argument, &example.words)?);
    }
    spans.sort_by_key(|span| span.start);
    if spans.windows(2).any(|pair| pair[0].end > pair[1].start) {
        return Err(Reason::Overlap);
    }
    let words = spelling::respell(&example.words, &mut spans)?;
    let predicate = spans
        .iter()
        .find(|span| span.role == "V")
        .ok_or(Reason::NoPredicate)?
        .start;
    let mut frame = Frame {
        predicate,
        frame_file: roleset.frame_file.clone(),
        roleset: roleset.id.clone(),
        spans,
    };
    let tag = word_class::guess_tag(roleset, &example.name, &words, &frame)?;
    conventions::conform(roleset, &words, tag, &mut frame)?;
    Ok((words, frame, tag))
}

/// The first run of the predicate's words as `V`, and later runs as `C-V`.
fn predicate_spans(example: &Example) -> Result<Vec<Span>, Reason> {
    let mut positions = example.predicate_positions.clone();
    if example.predicate_words.is_empty() {
        return Err(Reason::NoPredicate);
    }
    let found = positions
        .iter()
        .map(|&position| example.words.get(position).map(|w| w.to_lowercase()));
    if !found.eq(example
        .predicate_words
        .iter()
        .map(|word| Some(word.to_lowercase())))
    {
        let start = find_once(&example.words, &example.predicate_words)?;
        positions = (start..start + example.predicate_words.len()).collect();
    }
    positions.sort_unstable();
    let runs = positions.chunk_by(|a, b| a + 1 == *b).enumerate();
    let role = |run| if run == 0 { "V" } else { "C-V" };
    Ok(runs
        .map(|(nth, run)| Span::new(role(nth), run[0], run[0] + run.len()))
        .collect())
}

/// Trusts the position where it has the argument's words, or else looks for those words.
fn locate(argument: &Marked, words: &[String]) -> Result<Span, Reason> {
    let Marked {
        role,
        words: wanted,
        first_and_last,
    } = argument;
    if let Some((first, last)) = *first_and_last
        && let Some(found) = words.get(first..=last).filter(|found| !found.is_empty())
    {
        // One word of several may differ: a slip of the pen, corrected in only one copy.
        let differing = found
            .iter()
            .zip(wanted)
            .filter(|(a, b)| !a.eq_ignore_ascii_case(b));
        if found.len() == wanted.len() && differing.count() <= usize::from(found.len() > 1) {
            return Ok(Span::new(role, first, last + 1));
        }
    }
    if wanted.iter().any(|word| word.contains('*')) {
        return Err(Reason::Trace);
    }
    let start = find_once(words, wanted)?;
    Ok(Span::new(role, start, start + wanted.len()))
}

fn find_once(words: &[String], wanted: &[String]) -> Result<usize, Reason> {
    if wanted.is_empty() {
        return Err(Reason::NotInText);
    }
    let same = |window: &[String]| {
        window
            .iter()
            .zip(wanted)
            .all(|(a, b)| a.eq_ignore_ascii_case(b))
    };
    let mut starts = words
        .windows(wanted.len())
        .enumerate()
        .filter(|(_, window)| same(window));
    match (starts.next(), starts.next()) {
        (Some((start, _)), None) => Ok(start),
        _ => Err(Reason::NotInText),
    }
}
