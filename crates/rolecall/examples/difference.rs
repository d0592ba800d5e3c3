//! Writes a superseded model's difference from its successor, for the `models` crate.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [old, successor, output] = &arguments[..] else {
        return Err("usage: difference OLD SUCCESSOR OUTPUT".into());
    };
    let difference = rolecall::internal::training::model_difference(old, successor)?;
    Ok(std::fs::write(output, difference)?)
}
