//! Documents from frames in brackets; `cases.txt` explains how.

use std::ops::Range;
use std::sync::Arc;

use crate::engine::{FoundArgument, FoundFrame};
use crate::record::Excerpt;
use crate::text::{Split, segment};
use crate::{Document, Frame, Sentence, Token};

pub struct Case {
    pub document: Document,
    pub rows: Vec<&'static str>,
}

pub fn cases() -> impl Iterator<Item = Case> {
    let blocks = include_str!("cases.txt").split("\n\n");
    blocks.filter(|block| !block.starts_with('#')).map(|block| {
        let mut lines = block.lines();
        let text = lines.next().unwrap();
        let (mut frames, mut rows) = (vec![Vec::new()], Vec::new());
        for line in lines {
            match line.strip_prefix("= ") {
                Some(row) => rows.push(row),
                None if line == "--" => frames.push(Vec::new()),
                None => frames.last_mut().unwrap().push(frame(line)),
            }
        }
        let document = document(text, frames);
        Case { document, rows }
    })
}

pub fn case(text: &str) -> Document {
    let mut documents = cases().map(|case| case.document);
    documents.find(|it| it.text() == text).expect(text)
}

pub fn frame(line: &str) -> FoundFrame {
    let (sense, words) = line.split_once(": ").unwrap();
    let (roleset, kind) = sense.split_once(' ').unwrap();
    let (mut spans, mut word) = (Vec::new(), 0);
    let (mut open, mut head) = (("", 0), None);
    for item in words.split_whitespace() {
        if let Some(role) = item.strip_prefix('[') {
            (open, head) = ((role, word), None);
            continue;
        }
        head = head.or(item.starts_with('^').then_some(word));
        word += 1;
        if item.ends_with(']') {
            spans.push(FoundArgument {
                role: open.0.into(),
                words: open.1..word,
                head: head.unwrap_or(word - 1),
                confidence: 1.0,
            });
        }
    }
    let (verb, arguments): (Vec<_>, _) = spans.into_iter().partition(|span| span.role == "V");
    FoundFrame {
        predicate: verb[0].head,
        particles: verb[1..].iter().map(|particle| particle.head).collect(),
        lemma: roleset.split('.').next().unwrap().into(),
        roleset: roleset.into(),
        kind: serde_json::from_value(kind.into()).unwrap(),
        confidence: 1.0,
        arguments,
        explanation: None,
    }
}

/// `frames` has a list for each sentence.
pub fn document(text: &str, frames: Vec<Vec<FoundFrame>>) -> Document {
    let split = if frames.len() > 1 {
        Split::Prose
    } else {
        Split::Never
    };
    let segments = segment(text, split, &Default::default(), usize::MAX).unwrap();
    located(text, segments.tokens, &segments.sentence_ends, frames)
}

/// One sentence of these words, each with or without a space after it.
pub fn document_of_words(words: &[(String, bool)], frames: Vec<FoundFrame>) -> Document {
    let (mut text, mut tokens) = (String::new(), Vec::new());
    for (word, has_space) in words {
        tokens.push(text.len()..text.len() + word.len());
        text.extend([word.as_str(), if *has_space { " " } else { "" }]);
    }
    located(&text, tokens, &[words.len()], vec![frames])
}

fn located(
    text: &str,
    tokens: Vec<Range<usize>>,
    ends: &[usize],
    frames: Vec<Vec<FoundFrame>>,
) -> Document {
    let text: Arc<str> = text.into();
    let tokens = Vec::from_iter(Excerpt::each(&text, tokens.into_iter()).map(Token::stored));
    let mut start = 0;
    let sentences = ends.iter().zip(frames).map(|(&end, frames)| {
        let mut sentence = Sentence::new(tokens[std::mem::replace(&mut start, end)..end].to_vec());
        let locate = |found| Frame::locate(found, &sentence.tokens, 0);
        sentence.frames = frames.into_iter().map(locate).collect();
        sentence
    });
    Document {
        sentences: sentences.collect(),
        text,
        warnings: Vec::new(),
    }
}
