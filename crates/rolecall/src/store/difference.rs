//! A superseded model, stored as its exact difference from its successor.
//!
//! The difference is the model's file, deflated, after each entry has lost what the successor
//! predicts for it. Further training moves a weight by a few steps, so little is left.

use std::io::Read;

use miniz_oxide::DataFormat;
use miniz_oxide::deflate::core::{
    CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output,
};
use rolecall_nn::inference::Stored;

use super::container::Container;
use crate::Result;

/// The successor's bytes for an entry. Its int8 weights are put on `file`'s own scales.
fn prediction(file: &Container, successor: &Container, name: &str) -> Option<Vec<u8>> {
    let Some(Stored::Int8 { shape, scales, .. }) = file.stored(name) else {
        return successor.bytes(name).ok().map(<[u8]>::to_vec);
    };
    let weights = successor.tensor(name).ok()?;
    let rows = weights.values.chunks(shape[1]).zip(&*scales);
    let steps = rows.flat_map(|(row, scale)| row.iter().map(move |it| (it / scale).round() as i8));
    Some(steps.map(i8::cast_unsigned).collect())
}

/// Combines each byte with its prediction. Scales stay as they are, since predictions need them.
fn shift(
    source: &str,
    bytes: Vec<u8>,
    successor: &Container,
    combine: fn(u8, u8) -> u8,
) -> Result<Vec<u8>> {
    let mut shifted = bytes.clone();
    let file = Container::unchecked(source, bytes.into())?;
    for (name, range) in file.places().filter(|(name, _)| !name.ends_with(".scales")) {
        let is_text = file.stored(name).is_none();
        // Text that has grown is out of step with its successor, and deflates better alone.
        let predicted =
            prediction(&file, successor, name).filter(|it| !is_text || it.len() == range.len());
        for (byte, predicted) in shifted[range]
            .iter_mut()
            .zip(predicted.into_iter().flatten())
        {
            *byte = combine(*byte, predicted);
        }
    }
    Ok(shifted)
}

/// The difference of the model `old` from the model `successor`, each a name or a path.
pub fn model_difference(old: &str, successor: &str) -> Result<Vec<u8>> {
    let successor = super::open(Some(successor))?;
    let bytes = super::open(Some(old))?.into_bytes();
    Ok(deflate(&shift(old, bytes, &successor, u8::wrapping_sub)?))
}

/// Small random steps repeat by chance, and deflate's matches code them a fifth worse than Huffman
/// codes alone. Text and zeros need the matches, so each piece takes the better way.
fn deflate(bytes: &[u8]) -> Vec<u8> {
    const PIECE: usize = 1 << 17;
    let blocks = |piece, strategy, flush| {
        let mut compressor = CompressorOxide::with_params(DataFormat::Raw, 9, strategy, 15);
        let mut blocks = Vec::new();
        compress_to_output(&mut compressor, piece, flush, |more| {
            blocks.extend_from_slice(more);
            true
        });
        blocks
    };
    let pieces = bytes.chunks(PIECE).flat_map(|piece| {
        let [matched, plain] = [
            CompressionStrategy::Default,
            CompressionStrategy::HuffmanOnly,
        ]
        .map(|strategy| blocks(piece, strategy, TDEFLFlush::Sync));
        std::cmp::min_by_key(matched, plain, Vec::len)
    });
    let end = blocks(&[], CompressionStrategy::Default, TDEFLFlush::Finish);
    pieces.chain(end).collect()
}

/// The checksum of the result is verified.
pub(super) fn restore(name: &str, difference: &[u8], successor: &Container) -> Result<Container> {
    let mut shifted = Vec::with_capacity(successor.size());
    flate2::bufread::DeflateDecoder::new(difference)
        .read_to_end(&mut shifted)
        .map_err(|cause| successor.damaged(cause))?;
    Container::parse(
        name,
        shift(name, shifted, successor, u8::wrapping_add)?.into(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::open;

    const OLD: &str = "tests/fixtures/format-1/lexical.rolecall";

    #[test]
    fn a_model_comes_back_byte_for_byte_from_its_own_successor_alone() {
        let successor = "tests/fixtures/format-2/adapter.rolecall";
        let difference = model_difference(OLD, successor).unwrap();
        let restored = |from| restore("old", &difference, &open(Some(from)).unwrap());
        assert!(restored(successor).unwrap().into_bytes() == std::fs::read(OLD).unwrap());
        assert!(restored(OLD).is_err());
    }

    #[test]
    fn random_steps_and_zeros_both_deflate_to_near_their_entropy() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut bytes = Vec::from_iter((0..400_000).map(|_| random.u8(..8)));
        bytes.resize(800_000, 0);
        let (deflated, mut inflated) = (deflate(&bytes), Vec::new());
        let mut decoder = flate2::bufread::DeflateDecoder::new(&deflated[..]);
        decoder.read_to_end(&mut inflated).unwrap();
        assert!(inflated == bytes);
        // Three bits a step are 150,000 bytes.
        assert!(deflated.len() < 162_000, "{}", deflated.len());
    }
}
