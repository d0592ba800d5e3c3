//! Checking, initialising and merging named weights.

use crate::{Error, Matrix, NetworkConfig, Result, Tensor, Weights, multiply};

fn missing(name: &str) -> Error {
    Error::Weights(format!("the tensor {name} is missing"))
}

/// The values of a tensor that must exist with this shape.
pub(crate) fn checked_values<'a>(
    tensor: Option<&'a Tensor>,
    name: &str,
    shape: &[usize],
) -> Result<&'a [f32]> {
    let tensor = tensor.ok_or_else(|| missing(name))?;
    if tensor.shape != shape || tensor.values.len() != shape.iter().product::<usize>() {
        let (found, count) = (&tensor.shape, tensor.values.len());
        return Err(Error::Weights(format!(
            "the tensor {name} has the shape {found:?} and {count} values, but needs the shape {shape:?}"
        )));
    }
    Ok(&tensor.values)
}

/// Adds random weights for every tensor that is absent. For layer-normed input, a new tower's
/// outputs have a standard deviation near 0.3.
pub fn initialize_missing(config: &NetworkConfig, weights: &mut Weights, seed: u64) {
    for (name, shape) in config.shapes() {
        weights
            .entry(name)
            .or_insert_with_key(|name| initial_tensor(name, &shape, seed));
    }
}

/// Depends on the name and the seed only, not on which other tensors exist.
pub(crate) fn initial_tensor(name: &str, shape: &[usize], seed: u64) -> Tensor {
    let mut tensor = Tensor::zeros(shape);
    if name.ends_with("norm.weight") {
        tensor.values.fill(1.0);
    } else if let (&[_, inputs], false) = (shape, name.ends_with(".adapter_up")) {
        // GELU of a unit normal has a root mean square of 0.65, and 0.65 · 0.46 = 0.3.
        let gain = if name.ends_with(".output.weight") {
            0.46
        } else {
            1.0
        };
        let bound = gain * (3.0 / inputs as f32).sqrt();
        let mix = |state: u64, byte: u8| fastrand::Rng::with_seed(state ^ u64::from(byte)).u64(..);
        let mut random = fastrand::Rng::with_seed(name.bytes().fold(mix(seed, 0), mix));
        tensor
            .values
            .fill_with(|| bound * (2.0 * random.f32() - 1.0));
    }
    tensor
}

/// The names of the two halves of the adapter of the weight `name`, if `weights` has either.
fn adapter_names(weights: &Weights, name: &str) -> Option<[String; 2]> {
    let map = name.strip_suffix(".weight")?;
    let names = [format!("{map}.adapter_down"), format!("{map}.adapter_up")];
    (names.iter().any(|name| weights.contains_key(name))).then_some(names)
}

/// W + up · down, if `name` is a weight with an adapter.
pub(crate) fn merged_weight(weights: &Weights, name: &str) -> Result<Option<Tensor>> {
    if adapter_names(weights, name).is_none() {
        return Ok(None);
    }
    let mut weight = weights.get(name).ok_or_else(|| missing(name))?.clone();
    add_adapter(weights, name, &mut weight)?;
    Ok(Some(weight))
}

/// W += up · down, if `adapters` has them for the weight `name`.
pub fn add_adapter(adapters: &Weights, name: &str, weight: &mut Tensor) -> Result<()> {
    let Some([down_name, up_name]) = adapter_names(adapters, name) else {
        return Ok(());
    };
    let (down, up) = (adapters.get(&down_name), adapters.get(&up_name));
    let side = |tensor: Option<&Tensor>, axis: usize| {
        tensor
            .and_then(|tensor| tensor.shape.get(axis))
            .map_or(0, |&side| side)
    };
    let (outputs, inputs, rank) = (side(Some(weight), 0), side(Some(weight), 1), side(down, 0));
    checked_values(Some(weight), name, &[outputs, inputs])?;
    let down = Matrix::dense(
        checked_values(down, &down_name, &[rank, inputs])?,
        rank,
        inputs,
    );
    let up = Matrix::dense(
        checked_values(up, &up_name, &[outputs, rank])?,
        outputs,
        rank,
    );
    multiply(up, down, &mut weight.values, inputs, true);
    Ok(())
}

/// Folds each `NAME.adapter_down` `[rank, inputs]` and `NAME.adapter_up` `[outputs, rank]` into
/// `NAME.weight`, as W += up · down, and removes them.
pub fn merge_adapters(weights: &mut Weights) -> Result<()> {
    let maps = weights.keys().filter_map(|name| {
        name.strip_suffix(".adapter_down")
            .or(name.strip_suffix(".adapter_up"))
    });
    for map in maps.map(str::to_owned).collect::<Vec<_>>() {
        let name = format!("{map}.weight");
        if let Some(merged) = merged_weight(weights, &name)? {
            weights.insert(name, merged);
            weights.remove(&format!("{map}.adapter_down"));
            weights.remove(&format!("{map}.adapter_up"));
        }
    }
    Ok(())
}
