//! From head words to spans.

use std::cmp::Reverse;

use super::{Headed, HeadedFrame};
use crate::{Frame, Sentence, Span};

impl Headed {
    /// Gives each argument its noted extent, or else the words under its head that are not under
    /// the predicate or another argument.
    pub fn into_sentence(mut self) -> Sentence {
        self.sentence.frames = self
            .frames
            .iter()
            .map(|frame| self.with_spans(frame))
            .collect();
        self.sentence
    }

    fn with_spans(&self, frame: &HeadedFrame) -> Frame {
        let owners = self.owners(frame);
        let is_separator =
            |word: usize| matches!(self.sentence.words[word].as_str(), "," | "." | ";" | ":");
        let mut spans = Vec::new();
        for argument in &frame.arguments {
            let head = argument.head;
            let mut span = Span::new(&argument.role, head, head + 1);
            if let Some(extent) = argument.extent {
                (span.start, span.end) = extent;
            } else if !span.is_predicate() && head != frame.predicate {
                let owned = |word: &usize| owners[*word] == Some(head);
                let kept = |word: &usize| !is_separator(*word);
                span.start = (0..head)
                    .rev()
                    .take_while(owned)
                    .filter(kept)
                    .last()
                    .unwrap_or(head);
                span.end = (head..owners.len())
                    .take_while(owned)
                    .filter(kept)
                    .last()
                    .unwrap_or(head)
                    + 1;
            }
            spans.push(span);
        }
        spans.sort_by_key(|span| (span.start, Reverse(span.end)));
        let mut frame = Frame {
            predicate: frame.predicate,
            roleset: frame.roleset.clone(),
            frame_file: String::new(),
            spans,
        };
        frame.frame_file = frame.stem_and_sense().0.into();
        frame
    }

    /// For each word, the nearest word at or above it that is the predicate or bears a role.
    fn owners(&self, frame: &HeadedFrame) -> Vec<Option<usize>> {
        let mut owners = vec![None; self.governors.len()];
        let mut settled = vec![false; owners.len()];
        for word in frame
            .arguments
            .iter()
            .map(|argument| argument.head)
            .chain([frame.predicate])
        {
            (owners[word], settled[word]) = (Some(word), true);
        }
        for word in 0..owners.len() {
            let mut path = Vec::new();
            let mut above = Some(word);
            // Settling a word on the way up also ends a cycle.
            while let Some(word) = above.filter(|&word| !settled[word]) {
                settled[word] = true;
                path.push(word);
                above = self.governors[word];
            }
            let owner = above.and_then(|word| owners[word]);
            path.into_iter().for_each(|word| owners[word] = owner);
        }
        owners
    }
}
