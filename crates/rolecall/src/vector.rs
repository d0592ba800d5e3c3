//! Arithmetic on short vectors.

pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `sum += scale·values`
pub(crate) fn add_scaled(sum: &mut [f32], scale: f32, values: &[f32]) {
    sum.iter_mut()
        .zip(values)
        .for_each(|(sum, value)| *sum += scale * value);
}

/// `sum += a∘b`
pub(crate) fn add_product(sum: &mut [f32], a: &[f32], b: &[f32]) {
    sum.iter_mut()
        .zip(a.iter().zip(b))
        .for_each(|(sum, (a, b))| *sum += a * b);
}

/// Empties `values` and fills it with `length` zeros.
pub(crate) fn reset(values: &mut Vec<f32>, length: usize) {
    values.clear();
    values.resize(length, 0.0);
}

/// The first of the largest.
pub(crate) fn argmax(values: &[f32]) -> usize {
    (0..values.len()).fold(0, |best, index| {
        if values[index] > values[best] {
            index
        } else {
            best
        }
    })
}

pub(crate) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Turns logits into probabilities, and returns the log of their normaliser.
pub(crate) fn softmax(logits: &mut [f32]) -> f32 {
    let top = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    logits
        .iter_mut()
        .for_each(|logit| *logit = (*logit - top).exp());
    let sum: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|weight| *weight /= sum);
    top + sum.ln()
}

/// Returns the loss, and leaves its gradient in `logits`.
pub(crate) fn cross_entropy(logits: &mut [f32], gold: usize) -> f32 {
    let gold_logit = logits[gold];
    let loss = softmax(logits) - gold_logit;
    logits[gold] -= 1.0;
    loss
}

/// The loss of one yes-or-no logit, and its gradient.
pub(crate) fn logistic_loss(logit: f32, gold: bool) -> (f32, f32) {
    let margin = if gold { logit } else { -logit };
    (
        (-margin).max(0.0) + (-margin.abs()).exp().ln_1p(),
        sigmoid(logit) - f32::from(gold),
    )
}
