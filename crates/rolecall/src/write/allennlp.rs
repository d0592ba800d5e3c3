//! Records in the shape that AllenNLP's predictor returned.

use std::io::{self, Write};
use std::ops::Range;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::light_verbs;
use crate::{Frame, PredicateKind, Predicates, Problem, Record};

/// Each frame has a tag for every word of the record, so the size is quadratic. This many tags
/// take about 100 MB, and are reached at about 8,000 words.
const MAX_TAGS: usize = 10_000_000;

/// Roles, each with its tokens within the sentence.
pub(super) type Spans<'a> = Vec<(&'a str, Range<usize>)>;

/// Serialises to `{"verbs": […], "words": […]}`. After a failure both are empty, and there are
/// also `error` and `code`.
#[derive(Debug, Default)]
pub struct AllenNlp<'a> {
    words: Vec<&'a str>,
    /// Each with the index of its sentence's first word, and its arguments.
    frames: Vec<(usize, &'a Frame, Spans<'a>)>,
    problem: Option<Problem>,
}

/// The frames of the given kinds, in the order of the text. AllenNLP's are [`Predicates::Verbs`].
/// Where nouns are left out, a light verb gets the arguments of its noun, if the record has that.
pub fn allennlp(record: &Record, kinds: Predicates) -> AllenNlp<'_> {
    let mut shape = AllenNlp {
        problem: record.document().err().cloned(),
        ..AllenNlp::default()
    };
    for sentence in record.sentences() {
        let first = shape.words.len();
        let frames = sentence.frames().iter().filter(|f| kinds.include(f.kind()));
        for frame in frames {
            let has_nouns = kinds.include(PredicateKind::Noun);
            let borrowed = (!has_nouns).then(|| light_verbs::arguments(sentence, frame));
            let own = || {
                frame
                    .arguments()
                    .iter()
                    .map(|it| (it.role(), it.tokens()))
                    .collect()
            };
            shape
                .frames
                .push((first, frame, borrowed.flatten().unwrap_or_else(own)));
        }
        let words = sentence.tokens().iter().map(|token| token.word());
        shape.words.extend(words);
    }
    shape.frames.sort_by_key(|(first, f, _)| first + f.token());
    if shape.tag_count() > MAX_TAGS {
        let message = format!(
            "AllenNLP's shape needs a tag for each of {} words and {} verbs, which is too many; \
             split the record into paragraphs",
            shape.words.len(),
            shape.frames.len()
        );
        return AllenNlp {
            problem: Some(Problem::new("record_too_large", message)),
            ..AllenNlp::default()
        };
    }
    shape
}

impl AllenNlp<'_> {
    /// Why there is no result.
    pub fn problem(&self) -> Option<&Problem> {
        self.problem.as_ref()
    }

    fn tag_count(&self) -> usize {
        self.words.len().saturating_mul(self.frames.len())
    }

    fn tags(&self, first: usize, frame: &Frame, arguments: &Spans) -> Vec<String> {
        let mut tags = vec![String::from("O"); self.words.len()];
        let mut mark = |role: &str, start: usize, end: usize| {
            tags[first + start] = format!("B-{role}");
            tags[first + start + 1..first + end].fill(format!("I-{role}"));
        };
        for (role, tokens) in arguments {
            mark(role, tokens.start, tokens.end);
        }
        // Callers take the word at `B-V` for the verb, so a particle before it is set apart.
        for span in frame.predicate_spans() {
            if span.role == "V" && span.start < frame.token() {
                mark("C-V", span.start, frame.token());
                mark("V", frame.token(), span.end);
            } else {
                mark(&span.role, span.start, span.end);
            }
        }
        tags
    }
}

impl Serialize for AllenNlp<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("AllenNlp", 4)?;
        fields.serialize_field("verbs", &Verbs(self))?;
        fields.serialize_field("words", &self.words)?;
        if let Some(problem) = &self.problem {
            fields.serialize_field("error", problem.message())?;
            fields.serialize_field("code", problem.code())?;
        }
        fields.end()
    }
}

/// Makes one frame's tags at a time.
struct Verbs<'a>(&'a AllenNlp<'a>);

impl Serialize for Verbs<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Verb<'a> {
            verb: &'a str,
            description: String,
            tags: Vec<String>,
        }
        serializer.collect_seq(self.0.frames.iter().map(|(first, frame, arguments)| {
            let tags = self.0.tags(*first, frame, arguments);
            Verb {
                verb: self.0.words[first + frame.token()],
                description: srl_string(&self.0.words, &tags),
                tags,
            }
        }))
    }
}

/// AllenNLP's `description`: `[ARG0: Ana] [V: fed] [ARG1: the cat] .`
pub fn srl_string(words: &[impl AsRef<str>], tags: &[impl AsRef<str>]) -> String {
    let (mut text, mut open) = (String::new(), false);
    for (index, (word, tag)) in words.iter().zip(tags).enumerate() {
        let continues = tag.as_ref().starts_with("I-");
        if open && !continues {
            text.push(']');
            open = false;
        }
        if index > 0 {
            text.push(' ');
        }
        if let Some(role) = tag.as_ref().strip_prefix("B-") {
            text.extend(["[", role, ": "]);
            open = true;
        } else if continues && !open {
            text.push('[');
            open = true;
        }
        text.push_str(word.as_ref());
    }
    if open {
        text.push(']');
    }
    text
}

/// Always writes a line, so that lines and inputs stay aligned; fails if the record did not fit.
pub(super) fn write(record: &Record, output: &mut dyn Write) -> io::Result<()> {
    let shape = allennlp(record, Predicates::Verbs);
    serde_json::to_writer(&mut *output, &shape)?;
    output.write_all(b"\n")?;
    match shape.problem {
        Some(problem) if record.document().is_ok() => Err(io::Error::other(problem)),
        _ => Ok(()),
    }
}
