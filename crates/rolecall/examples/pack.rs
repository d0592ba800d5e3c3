//! Makes a model smaller for the `models` crate, by leaving out what another model there has.

use std::error::Error;

use rolecall::internal::training::{model_difference, model_without_shared};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let (bytes, output) = match arguments[..] {
        ["difference", old, successor, output] => (model_difference(old, successor)?, output),
        ["part", model, donor, output] => (model_without_shared(model, donor)?, output),
        _ => return Err("usage: pack difference|part MODEL OTHER OUTPUT".into()),
    };
    Ok(std::fs::write(output, bytes)?)
}
