//! AdamW, with PyTorch's constants and rule.

use crate::kernels::Kernels;

const FIRST_DECAY: f64 = 0.9;
const SECOND_DECAY: f64 = 0.999;
const EPSILON: f32 = 1e-8;

/// The settings of one optimiser step.
#[derive(Clone, Copy, Debug)]
pub struct Update {
    /// Counts from 1.
    pub step: u64,
    pub encoder_rate: f32,
    pub tower_rate: f32,
    /// A network applies it to matrices, not to biases and norms.
    pub weight_decay: f32,
    /// Multiplies every gradient first, for clipping.
    pub gradient_scale: f32,
}

/// The coefficients of one step at one rate.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct AdamStep {
    gradient_scale: f32,
    first_share: f32,
    second_share: f32,
    second_correction: f32,
    epsilon: f32,
    shrink: f32,
    step_size: f32,
}

impl AdamStep {
    pub(crate) fn new(rate: f32, update: &Update) -> Self {
        let correction = |decay: f64| 1.0 / (1.0 - decay.powf(update.step.max(1) as f64));
        Self {
            gradient_scale: update.gradient_scale,
            first_share: (1.0 - FIRST_DECAY) as f32,
            second_share: (1.0 - SECOND_DECAY) as f32,
            second_correction: correction(SECOND_DECAY) as f32,
            epsilon: EPSILON,
            shrink: 1.0 - rate * update.weight_decay,
            step_size: rate * correction(FIRST_DECAY) as f32,
        }
    }

    pub(crate) fn apply(
        self,
        kernels: Kernels,
        values: &mut [f32],
        gradients: &[f32],
        [first, second]: [&mut [f32]; 2],
    ) {
        assert!([gradients.len(), first.len(), second.len()] == [values.len(); 3]);
        // The moments of unused rows decay towards subnormal numbers, which are slow.
        let flush = |value: f32| if value.abs() < 1e-30 { 0.0 } else { value };
        kernels.vectorized(
            #[inline(always)]
            move || {
                let moments = first.iter_mut().zip(second);
                for ((value, gradient), (first, second)) in
                    values.iter_mut().zip(gradients).zip(moments)
                {
                    let gradient = gradient * self.gradient_scale;
                    *first = flush(*first + self.first_share * (gradient - *first));
                    *second = flush(*second + self.second_share * (gradient * gradient - *second));
                    let spread = (*second * self.second_correction).sqrt() + self.epsilon;
                    *value = *value * self.shrink - self.step_size * *first / spread;
                }
            },
        );
    }
}

/// One AdamW step at `rate`, weight decay included, for a tensor outside a network.
///
/// # Panics
/// If the slices differ in length.
pub fn adamw(
    values: &mut [f32],
    gradients: &[f32],
    first: &mut [f32],
    second: &mut [f32],
    rate: f32,
    update: &Update,
) {
    AdamStep::new(rate, update).apply(Kernels::chosen(), values, gradients, [first, second]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_published_rule() {
        let (mut value, mut first, mut second) = ([0.5], [0.0], [0.0]);
        let (mut expected, mut m, mut v) = (0.5f64, 0.0, 0.0);
        for (step, gradient) in (1..).zip([0.3, -2.0, 0.01, 0.0]) {
            let update = Update {
                step,
                encoder_rate: 0.0,
                tower_rate: 0.0,
                weight_decay: 0.1,
                gradient_scale: 0.5,
            };
            adamw(
                &mut value,
                &[gradient as f32],
                &mut first,
                &mut second,
                0.01,
                &update,
            );
            m = 0.9 * m + 0.1 * (0.5 * gradient);
            v = 0.999 * v + 0.001 * (0.5f64 * gradient).powi(2);
            let (m, v) = (
                m / (1.0 - 0.9f64.powi(step as i32)),
                v / (1.0 - 0.999f64.powi(step as i32)),
            );
            expected -= 0.01 * (0.1 * expected + m / (v.sqrt() + 1e-8));
            assert!((f64::from(value[0]) - expected).abs() < 1e-6);
        }
    }
}
