//! The parser's loss and its gradient: a yes or no for every span, a label for every phrase, and a
//! tag for every word.

use rolecall_nn::{Weights, multiply};

use super::network::{LABEL, Network, Part, TAG, push_fenceposts, rectify, rows, width_bucket};
use crate::vector::{add_scaled, cross_entropy, logistic_loss, reset};

pub(super) struct Example {
    /// A row for each word.
    pub states: Vec<f32>,
    pub tags: Vec<usize>,
    /// First word, last word and label.
    pub phrases: Vec<(usize, usize, usize)>,
}

/// Scratch space for one step.
#[derive(Default)]
pub(super) struct Pass {
    inputs: Vec<f32>,
    hidden: Vec<f32>,
    outputs: Vec<f32>,
    hidden_slopes: Vec<f32>,
    output_slopes: Vec<f32>,
}

/// Zeroes values at random and scales up the others. Returns that scale.
fn drop_out(values: &mut [f32], rate: f32, rng: &mut fastrand::Rng) -> f32 {
    let threshold = (rate * 256.0) as u8;
    let scale = 256.0 / (256.0 - f32::from(threshold));
    let factors = [0.0, scale];
    for eight in values.chunks_mut(8) {
        for (value, byte) in eight.iter_mut().zip(rng.u64(..).to_le_bytes()) {
            *value *= factors[usize::from(byte >= threshold)];
        }
    }
    scale
}

/// Passes slopes back through a rectifier whose outputs were then scaled.
fn mask(slopes: &mut [f32], outputs: &[f32], scale: f32) {
    let factors = [0.0, scale];
    slopes
        .iter_mut()
        .zip(outputs)
        .for_each(|(slope, &output)| *slope *= factors[usize::from(output > 0.0)]);
}

fn gradient_of<'a>(gradients: &'a mut Weights, layer: &str, part: &str) -> &'a mut [f32] {
    &mut gradients
        .entry(format!("{layer}.{part}"))
        .or_default()
        .values
}

impl Network {
    /// The summed loss; adds its derivatives to `gradients`.
    pub fn loss(
        &self,
        batch: &[&Example],
        dropout: f32,
        rng: &mut fastrand::Rng,
        pass: &mut Pass,
        gradients: &mut Weights,
    ) -> f32 {
        pass.inputs.clear();
        batch.iter().for_each(|example| {
            push_fenceposts(&example.states, self.sizes.state, &mut pass.inputs)
        });
        drop_out(&mut pass.inputs, dropout, rng);
        self.apply("hidden", &pass.inputs, &mut pass.hidden);
        rectify(&mut pass.hidden);
        let scale = drop_out(&mut pass.hidden, dropout, rng);
        self.apply("output", &pass.hidden, &mut pass.outputs);

        reset(&mut pass.output_slopes, pass.outputs.len());
        let (mut loss, mut start) = (0.0, 0);
        for example in batch {
            let range = start..start + (example.tags.len() + 1) * self.sizes.row();
            start = range.end;
            let (posts, slopes) = (
                &mut pass.outputs[range.clone()],
                &mut pass.output_slopes[range],
            );
            self.rotate(posts, 1.0);
            loss += self.span_loss(example, posts, slopes, gradients);
            self.rotate(slopes, -1.0);
            loss += self.label_loss(example, posts, slopes, gradients)
                + self.tag_loss(example, posts, slopes);
        }
        self.back(
            "output",
            &pass.hidden,
            &pass.output_slopes,
            Some(&mut pass.hidden_slopes),
            gradients,
        );
        mask(&mut pass.hidden_slopes, &pass.hidden, scale);
        self.back("hidden", &pass.inputs, &pass.hidden_slopes, None, gradients);
        loss
    }

    /// [`Network::apply`] backwards.
    fn back(
        &self,
        layer: &str,
        inputs: &[f32],
        slopes: &[f32],
        input_slopes: Option<&mut Vec<f32>>,
        gradients: &mut Weights,
    ) {
        let weight = self.tensor(layer, "weight");
        let (outputs_wide, inputs_wide) = (weight.shape[0], weight.shape[1]);
        let by_output = rows(slopes, outputs_wide);
        multiply(
            by_output.transposed(),
            rows(inputs, inputs_wide),
            gradient_of(gradients, layer, "weight"),
            inputs_wide,
            true,
        );
        let ones = vec![1.0; slopes.len() / outputs_wide];
        multiply(
            rows(&ones, 1).transposed(),
            by_output,
            gradient_of(gradients, layer, "bias"),
            outputs_wide,
            true,
        );
        if let Some(input_slopes) = input_slopes {
            input_slopes.resize(inputs.len(), 0.0);
            multiply(
                by_output,
                rows(&weight.values, inputs_wide),
                input_slopes,
                inputs_wide,
                false,
            );
        }
    }

    fn span_loss(
        &self,
        example: &Example,
        posts: &[f32],
        slopes: &mut [f32],
        gradients: &mut Weights,
    ) -> f32 {
        let (n, mut logits, mut loss) = (example.tags.len(), Vec::new(), 0.0);
        self.span_logits(posts, &mut logits);
        let mut gold = vec![false; n * n];
        example
            .phrases
            .iter()
            .for_each(|&(i, j, _)| gold[i * n + j] = true);
        let widths = gradient_of(gradients, "width", "bias");
        for i in 0..n {
            logits[i * n..i * n + i].fill(0.0);
            for j in i..n {
                // Far below this, slopes would be subnormal, and slow.
                let (part, slope) = logistic_loss(logits[i * n + j].max(-30.0), gold[i * n + j]);
                loss += part;
                logits[i * n + j] = slope;
                widths[width_bucket(i, j)] += slope;
            }
        }
        let ([opens, closes], sizes, by_span) =
            (self.span_factors(posts), self.sizes, rows(&logits, n));
        multiply(
            by_span,
            closes,
            &mut slopes[sizes.part(0, Part::Opens).start..],
            sizes.row(),
            true,
        );
        multiply(
            by_span.transposed(),
            opens,
            &mut slopes[sizes.part(1, Part::Closes).start..],
            sizes.row(),
            true,
        );
        loss
    }

    fn label_loss(
        &self,
        example: &Example,
        posts: &[f32],
        slopes: &mut [f32],
        gradients: &mut Weights,
    ) -> f32 {
        let (mut sums, mut scores, mut sum_slopes) = (Vec::new(), Vec::new(), Vec::new());
        example
            .phrases
            .iter()
            .for_each(|&(i, j, _)| self.push_sum(posts, (i, j), LABEL, &mut sums));
        rectify(&mut sums);
        self.apply("label", &sums, &mut scores);
        let judged = scores
            .chunks_exact_mut(self.sizes.labels)
            .zip(&example.phrases);
        let loss = judged
            .map(|(scores, &(_, _, label))| cross_entropy(scores, label))
            .sum();
        self.back("label", &sums, &scores, Some(&mut sum_slopes), gradients);
        mask(&mut sum_slopes, &sums, 1.0);
        for (slope, &(i, j, _)) in sum_slopes
            .chunks_exact(self.sizes.label)
            .zip(&example.phrases)
        {
            self.share(slope, (i, j), LABEL, slopes);
        }
        loss
    }

    fn tag_loss(&self, example: &Example, posts: &[f32], slopes: &mut [f32]) -> f32 {
        let (mut scores, mut loss) = (Vec::new(), 0.0);
        for (word, &tag) in example.tags.iter().enumerate() {
            scores.clear();
            self.push_sum(posts, (word, word), TAG, &mut scores);
            loss += cross_entropy(&mut scores, tag);
            self.share(&scores, (word, word), TAG, slopes);
        }
        loss
    }

    /// [`Network::push_sum`] backwards.
    fn share(
        &self,
        slope: &[f32],
        (i, j): (usize, usize),
        [before, after]: [Part; 2],
        slopes: &mut [f32],
    ) {
        add_scaled(&mut slopes[self.sizes.part(i, before)], 1.0, slope);
        add_scaled(&mut slopes[self.sizes.part(j + 1, after)], 1.0, slope);
    }
}

#[cfg(test)]
mod tests {
    use super::super::network::Sizes;
    use super::super::training::{initial_network, zeros};
    use super::*;

    #[test]
    fn every_gradient_matches_finite_differences() {
        let sizes = Sizes {
            state: 3,
            hidden: 7,
            span: 8,
            label: 4,
            tags: 3,
            labels: 3,
        };
        let mut rng = fastrand::Rng::with_seed(5);
        let mut network = initial_network(sizes, &mut rng);
        network
            .weights
            .values_mut()
            .flat_map(|tensor| &mut tensor.values)
            .for_each(|value| *value = rng.f32() - 0.4);
        let states = Vec::from_iter((0..12).map(|_| rng.f32() - 0.5));
        let example = Example {
            states,
            tags: vec![0, 2, 1, 1],
            phrases: vec![(0, 3, 0), (1, 3, 2), (2, 2, 1)],
        };
        let run = |network: &Network| {
            let mut gradients = zeros(sizes);
            let loss = network.loss(
                &[&example, &example],
                0.25,
                &mut fastrand::Rng::with_seed(1),
                &mut Pass::default(),
                &mut gradients,
            );
            (loss, gradients)
        };
        for (name, gradient) in run(&network).1 {
            for (index, expected) in gradient.values.into_iter().enumerate() {
                let [above, below, _] = [1e-3, -2e-3, 1e-3].map(|step| {
                    network.weights.get_mut(&name).unwrap().values[index] += step;
                    run(&network).0
                });
                let found = (above - below) / 2e-3;
                assert!(
                    (found - expected).abs() < 0.02 + 0.01 * expected.abs(),
                    "{name}[{index}]: {found} {expected}"
                );
            }
        }
    }
}
