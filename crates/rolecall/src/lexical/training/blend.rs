//! The mean of the weights of models that were trained from one start.

use rolecall_nn::Tensor;

use super::start::open_lexical;
use crate::encoder::file::NETWORK;
use crate::lexical::file::{LABELS, LexicalModel, Settings};
use crate::store::container::Container;
use crate::{Error, Result};

/// Makes `model`, which was read from `own`, the mean of itself and the models `others`.
/// Returns their checksums, joined.
pub(super) fn blend(
    model: &mut LexicalModel,
    own: &Container,
    others: &[String],
) -> Result<String> {
    let mut checksums = String::new();
    for (index, name) in others.iter().enumerate() {
        let (other, _) = open_lexical(name, "`blend` needs")?;
        let settings = Settings::read(&other)?;
        let (heads, weights) = (settings.read_heads(&other)?, other.weights(NETWORK)?);
        let base = |settings: &Settings| settings.base.clone().map(|it| it.checksum);
        let is_alike = settings.architecture == model.settings.architecture
            && base(&settings) == base(&model.settings)
            && other.bytes(LABELS)? == own.bytes(LABELS)?
            && other.shapes(NETWORK) == own.shapes(NETWORK);
        if !is_alike {
            return Err(Error::Options(format!(
                "{name} has other labels or sizes than {}; `blend` takes models that were trained on from one start with the same labels",
                own.source()
            )));
        }
        // A running mean: this is model number `index + 2`.
        let share = 1.0 / (index + 2) as f32;
        let mix = |mean: &mut Tensor, next: &Tensor| {
            let pairs = mean.values.iter_mut().zip(&next.values);
            pairs.for_each(|(mean, next)| *mean += share * (next - *mean));
        };
        mix(&mut model.heads.role_weights, &heads.role_weights);
        mix(&mut model.heads.sense_vectors, &heads.sense_vectors);
        for (name, mean) in &mut model.weights {
            if let Some(next) = weights.get(name) {
                mix(mean, next);
            }
        }
        checksums += &other.checksum();
    }
    Ok(checksums)
}
