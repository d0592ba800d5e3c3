//! Whether arguments given a confidence of 0.8 are right 80% of the time.

use serde::Serialize;

use super::Prediction;
use crate::Sentence;

const BINS: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Calibration {
    /// Σ over bins of (share of the spans) · |accuracy − confidence|, from 0 to 1.
    pub expected_error: f64,
    /// Those of ten equally wide bins that are not empty, from low confidence to high.
    pub bins: Vec<Bin>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Bin {
    pub spans: usize,
    /// The mean.
    pub confidence: f64,
    /// The share that are right, from 0 to 1.
    pub accuracy: f64,
}

impl Calibration {
    /// From each answer's confidence and whether it was right. Nothing if there are none.
    pub fn new(answers: impl IntoIterator<Item = (f32, bool)>) -> Option<Self> {
        let mut bins = vec![Bin::default(); BINS];
        for (confidence, correct) in answers
            .into_iter()
            .filter(|(confidence, _)| !confidence.is_nan())
        {
            let confidence = confidence.clamp(0.0, 1.0);
            let bin = &mut bins[((confidence * BINS as f32) as usize).min(BINS - 1)];
            bin.spans += 1;
            bin.confidence += f64::from(confidence);
            bin.accuracy += f64::from(correct);
        }
        bins.retain(|bin| bin.spans > 0);
        let total: usize = bins.iter().map(|bin| bin.spans).sum();
        let gap: f64 = bins
            .iter()
            .map(|bin| (bin.accuracy - bin.confidence).abs())
            .sum();
        for bin in &mut bins {
            bin.confidence /= bin.spans as f64;
            bin.accuracy /= bin.spans as f64;
        }
        (total > 0).then(|| Self {
            expected_error: gap / total as f64,
            bins,
        })
    }
}

/// Over the predicted argument spans that have a confidence.
pub fn calibration(gold: &[Sentence], prediction: &Prediction) -> Option<Calibration> {
    let spans = prediction.judged_spans(gold);
    Calibration::new(
        spans
            .iter()
            .filter_map(|span| Some((span.detail.confidence?, span.correct))),
    )
}
