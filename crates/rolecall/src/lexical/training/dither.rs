//! Takes a stored model's weights off their int8 grid before they train further.
//!
//! A short run moves a weight by less than half a step, so from the middle of its step it would
//! round back to where it began. From a random place in the step, rounding keeps the move on average.

use rolecall_nn::Weights;
use rolecall_nn::inference::Stored;

use super::schedule::{DITHER, random};
use crate::encoder::file::NETWORK;
use crate::store::container::Container;

/// `weights` are those of `container`, in f32.
pub(super) fn dither(weights: &mut Weights, container: &Container, seed: u64) {
    let mut random = random(seed, DITHER, 0);
    // Word embeddings are frozen by default, and would only gain noise.
    for (name, tensor) in weights
        .iter_mut()
        .filter(|(name, _)| *name != "embeddings.words")
    {
        let Some(Stored::Int8 { shape, scales, .. }) =
            container.stored(&format!("{NETWORK}{name}"))
        else {
            continue;
        };
        for (row, step) in tensor.values.chunks_mut(shape[1]).zip(&*scales) {
            for value in row {
                *value += step * (random.f32() - 0.5);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rolecall_nn::Tensor;

    use super::*;
    use crate::store::container::ContainerWriter;

    #[test]
    fn a_move_of_a_fifth_of_a_step_survives_rounding() {
        let (mut random, mut matrix) = (fastrand::Rng::with_seed(1), Tensor::zeros(&[40, 500]));
        matrix
            .values
            .fill_with(|| 127.0 * (2.0 * random.f32() - 1.0));
        let mut writer = ContainerWriter::default();
        writer.stored("network.w", &Stored::quantize(&matrix, 127));
        let container = Container::parse("m", writer.finish().unwrap().into()).unwrap();
        let before = container.weights(NETWORK).unwrap();

        // The step is about 1. Signs alternate, so that a new scale cannot mimic the move.
        let signs = || [1.0, -1.0].into_iter().cycle();
        let kept_move = |mut weights: Weights| {
            let moved = weights.get_mut("w").unwrap();
            for (value, sign) in moved.values.iter_mut().zip(signs()) {
                *value += 0.2 * sign;
            }
            let after = Stored::quantize(moved, 127).to_tensor().values;
            let moves = after.iter().zip(&before["w"].values).zip(signs());
            moves
                .map(|((new, old), sign)| (new - old) * sign)
                .sum::<f32>()
                / after.len() as f32
        };
        assert!(kept_move(before.clone()) < 0.1);
        let mut dithered = before.clone();
        dither(&mut dithered, &container, 1);
        assert!((kept_move(dithered) - 0.2).abs() < 0.02);
    }
}
