//! From the model's raw probabilities, which run high, to confidences that mean what they say.

use serde::{Deserialize, Serialize};

use crate::vector::{dot, sigmoid};

const FEATURES: usize = 4;

/// What a logistic regression sees of one decision. Its first feature is the raw log odds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Evidence([f32; FEATURES]);

fn log_odds(probability: f32) -> f32 {
    // Closer to 1, f32 rounding would decide the value.
    let probability = probability.clamp(1e-5, 1.0 - 1e-5);
    (probability / (1.0 - probability)).ln()
}

impl Evidence {
    pub fn of_argument(link: f32, role: f32) -> Self {
        Self([log_odds(link * role), log_odds(link), log_odds(role), 1.0])
    }

    pub fn of_predicate(logit: f32) -> Self {
        Self([logit, 0.0, 0.0, 1.0])
    }
}

/// A logistic regression; by default it returns the raw probability.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Calibrator([f32; FEATURES]);

impl Default for Calibrator {
    fn default() -> Self {
        Self([1.0, 0.0, 0.0, 0.0])
    }
}

impl Calibrator {
    pub fn confidence(&self, evidence: Evidence) -> f32 {
        sigmoid(dot(&self.0, &evidence.0))
    }

    /// Coordinate descent on the log loss. A prior on the raw probability keeps a small dev set from swaying it.
    pub fn fit(outcomes: &[(Evidence, bool)]) -> Self {
        const PRIOR: f32 = 10.0;
        let mut fitted = Self::default();
        for round in 0..400 * FEATURES {
            let feature = round % FEATURES;
            let mut slope = PRIOR * (fitted.0[feature] - Self::default().0[feature]);
            let mut curvature = PRIOR;
            for &(evidence, correct) in outcomes {
                let (confidence, value) = (fitted.confidence(evidence), evidence.0[feature]);
                slope += (confidence - f32::from(correct)) * value;
                curvature += confidence * (1.0 - confidence) * value * value;
            }
            fitted.0[feature] -= (slope / curvature).clamp(-0.1, 0.1);
        }
        fitted
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Calibration {
    pub arguments: Calibrator,
    pub predicates: Calibrator,
    /// Marginal decoding keeps arguments from this confidence up. F1 peaks near half its own value.
    pub threshold: f32,
}

impl Default for Calibration {
    fn default() -> Self {
        Self {
            arguments: Calibrator::default(),
            predicates: Calibrator::default(),
            threshold: 0.4,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overconfidence_is_undone() {
        let mut random = fastrand::Rng::with_seed(3);
        let outcomes: Vec<_> = (0..3000)
            .map(|_| {
                let logit = random.f32() * 12.0 - 3.0;
                (
                    Evidence::of_predicate(logit),
                    random.f32() < sigmoid(logit / 3.0),
                )
            })
            .collect();
        let confidence = Calibrator::fit(&outcomes).confidence(Evidence::of_predicate(3.0));
        assert!((confidence - sigmoid(1.0)).abs() < 0.03, "{confidence}");
    }
}
