use crate::Sentence;

/// A model's answers for a corpus.
#[derive(Clone, Debug, Default)]
pub struct Prediction {
    /// What reports call it.
    pub name: String,
    pub sentences: Vec<Sentence>,
    /// Indexed by sentence, frame and span. Empty for formats that have no such details.
    pub details: Vec<Vec<Vec<SpanDetail>>>,
    /// JSON records that gave no sentence: errors and empty texts.
    pub empty_records: usize,
}

/// What a model says of a span besides its role.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SpanDetail {
    pub confidence: Option<f32>,
    pub head: Option<usize>,
}

impl Prediction {
    pub fn detail(&self, sentence: usize, frame: usize, span: usize) -> SpanDetail {
        let spans = self
            .details
            .get(sentence)
            .and_then(|frames| frames.get(frame));
        spans
            .and_then(|spans| spans.get(span))
            .copied()
            .unwrap_or_default()
    }

    /// Each predicted argument span, a continuation on its own, beside the gold of the same corpus.
    pub(super) fn judged_spans<'a>(&'a self, gold: &'a [Sentence]) -> Vec<JudgedSpan<'a>> {
        let mut judged = Vec::new();
        for (sentence, (gold, predicted)) in gold.iter().zip(&self.sentences).enumerate() {
            for comparison in super::compare(gold, predicted) {
                let Some(frame) = comparison.predicted_index else {
                    continue;
                };
                let spans = predicted.frames[frame].spans.iter().enumerate();
                judged.extend(spans.filter(|(_, span)| !span.is_predicate()).map(
                    |(index, span)| {
                        JudgedSpan {
                            sentence,
                            predicate: comparison.predicate,
                            span,
                            detail: self.detail(sentence, frame, index),
                            correct: comparison
                                .gold
                                .is_some_and(|gold| gold.spans.contains(span)),
                        }
                    },
                ));
            }
        }
        judged
    }
}

pub(super) struct JudgedSpan<'a> {
    pub sentence: usize,
    pub predicate: usize,
    pub span: &'a crate::Span,
    pub detail: SpanDetail,
    pub correct: bool,
}
