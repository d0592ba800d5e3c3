mod analysis;
mod columns;
mod conllu;
mod folders;
mod frames;
mod heads;
mod published;
mod round_trips;
mod scoring;
mod shared_tasks;
mod trees;

use std::path::Path;

use rolecall_corpus::{Format, Frame, Sentence, Span};

/// A role with its start and end.
type Marked<'a> = (&'a str, usize, usize);

/// A sentence whose frames have their predicates at the start of `V`.
fn sentence(text: &str, frames: &[(&str, &[Marked])]) -> Sentence {
    let frame = |(roleset, spans): &(&str, &[Marked])| Frame {
        predicate: spans.iter().find(|span| span.0 == "V").unwrap().1,
        frame_file: roleset.split('.').next().unwrap().into(),
        roleset: roleset.to_string(),
        spans: spans
            .iter()
            .map(|&(role, start, end)| Span::new(role, start, end))
            .collect(),
    };
    Sentence {
        words: text.split(' ').map(String::from).collect(),
        frames: frames.iter().map(frame).collect(),
        ..Sentence::default()
    }
}

fn marked(frame: &Frame) -> Vec<Marked<'_>> {
    frame
        .spans
        .iter()
        .map(|span| (span.role.as_str(), span.start, span.end))
        .collect()
}

fn read(format: Format, text: &str) -> Vec<Sentence> {
    format
        .read(text.as_bytes())
        .collect::<Result<_, _>>()
        .unwrap()
}

/// Each sentence's words, or the message in its place.
fn outcomes(format: Format, text: impl AsRef<[u8]>) -> Vec<String> {
    let results = format.read(text.as_ref());
    results
        .map(|result| result.map_or_else(|error| error.to_string(), |s| s.words.join(" ")))
        .collect()
}

fn written(format: Format, sentences: &[Sentence]) -> String {
    let mut bytes = Vec::new();
    format.write(&mut bytes, sentences).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn put(root: &Path, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
    let path = root.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, content).unwrap();
}
