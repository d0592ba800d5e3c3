//! `rolecall train --engine constituent`

use std::path::Path;

use rolecall::internal::constituent::{Recipe, train};

use super::train::RecipeArgs;
use crate::error::{Error, Result};
use crate::outputs::{check_outputs, model_files};
use crate::progress;

pub fn is_chosen(engine: Option<&str>, args: &RecipeArgs) -> bool {
    match engine {
        Some(engine) => engine == "constituent",
        None => args.config.as_deref().is_some_and(Recipe::is_in),
    }
}

/// It takes minutes, on one thread, so it keeps no checkpoint and `--resume` starts afresh.
pub fn run(args: RecipeArgs, output: &Path) -> Result<()> {
    if args.max_steps.is_some() {
        return Err(Error::Usage(
            "--max-steps is for the lexical engine; --epochs limits the parser's training".into(),
        ));
    }
    let mut recipe = args
        .config
        .as_deref()
        .map(Recipe::read)
        .transpose()?
        .unwrap_or_default();
    if !args.train.is_empty() {
        recipe.train = args.train;
    }
    if !args.dev.is_empty() {
        recipe.dev = args.dev;
    }
    recipe.encoder = args.encoder.unwrap_or(recipe.encoder);
    recipe.init = args.init.or(recipe.init);
    recipe.seed = args.seed.unwrap_or(recipe.seed);
    recipe.parser.epochs = args.epochs.unwrap_or(recipe.parser.epochs);
    let corpora = recipe.train.iter().chain(&recipe.dev);
    let paths = corpora.chain(&recipe.frames).chain(&args.config);
    let models = recipe.init.iter().chain([&recipe.encoder]).map(Path::new);
    let [model, _] = model_files(output);
    check_outputs(models.chain(paths.map(|path| &**path)), [model])?;
    for (measure, value) in train(&recipe, output, &|line| progress::note(line))?.scores {
        progress::note(format_args!("{measure}: {value:.2}"));
    }
    progress::note(format_args!("wrote {}", output.display()));
    Ok(())
}
