//! `rolecall ablate`: does the full model beat the first-order one by more than seeds differ?

use std::fmt::Write;
use std::path::{Path, PathBuf};

use rolecall::internal::training::Recipe;
use rolecall::internal::{read_corpus, to_corpus};
use rolecall::{Input, Options};
use rolecall_corpus::Sentence;
use rolecall_corpus::score::score;

use super::train::{CheckpointArgs, MachineArgs, RecipeArgs, files_of};
use crate::error::{Error, Result};
use crate::labeling::files::digest_contents;
use crate::outputs::{check_outputs, model_files, save};
use crate::progress;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    recipe: RecipeArgs,
    /// The corpus on which the models are compared
    #[arg(long, value_name = "FILE")]
    test: PathBuf,
    /// Runs of each model, with seeds counting up from the recipe's
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(2..=100))]
    seeds: u64,
    /// The folder for the models; --resume keeps those that are finished
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

/// What a finished model was trained from. Files may move, so their contents stand for their names.
#[derive(PartialEq, serde::Serialize, serde::Deserialize)]
struct Origin {
    recipe: Recipe,
    data: Option<String>,
}

impl Origin {
    fn new(recipe: &Recipe, data: Option<String>) -> Self {
        let mut recipe = Recipe {
            dev: vec![PathBuf::new(); recipe.dev.len()],
            frames: None,
            ..recipe.clone()
        };
        recipe.train.iter_mut().for_each(|it| it.path.clear());
        Self { recipe, data }
    }

    /// Models of the first release have no note, and pass.
    fn check(&self, noted: &Path, model: &Path) -> Result<()> {
        let saved = std::fs::read(noted).ok();
        match saved.and_then(|json| serde_json::from_slice::<Self>(&json).ok()) {
            Some(saved) if saved != *self => Err(Error::Usage(format!(
                "{} was trained with another recipe or other data; leave out --resume, or choose another folder",
                model.display()
            ))),
            _ => Ok(()),
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let base = args.recipe.into_recipe()?;
    if base.init.is_some() {
        return Err(Error::Usage(
            "an ablation starts from --encoder, since --init fixes the model's order".into(),
        ));
    }
    let gold = read_corpus(&args.test)?;
    std::fs::create_dir_all(&args.output).map_err(Error::io(&args.output))?;
    let corpora = base.train.iter().map(|corpus| &corpus.path);
    let data = digest_contents(&Vec::from_iter(corpora.chain(&base.dev).cloned()))?;
    let mut table = String::from("| model | end to end | predicates given |\n|---|---|---|\n");
    for (name, first_order) in [("first-order", true), ("full", false)] {
        let mut settings = [Vec::new(), Vec::new()];
        for seed in (0..args.seeds).map(|run| base.seed.saturating_add(run)) {
            let mut recipe = Recipe {
                name: format!("{name}-{seed}"),
                seed,
                ..base.clone()
            };
            recipe.model.first_order = first_order;
            let path = args.output.join(format!("{}.rolecall", recipe.name));
            let [path, checkpoint] = model_files(&path);
            let finished = path.exists() && !checkpoint.exists();
            let origin = Origin::new(&recipe, data.clone());
            let noted = path.with_extension("origin");
            if args.checkpoint.resume && finished {
                origin.check(&noted, &path)?;
            } else {
                check_outputs(
                    files_of(&recipe).chain([args.test.clone()]),
                    [&path, &checkpoint],
                )?;
                progress::note(format_args!("training {}", recipe.name));
                args.machine.train(&recipe, path.clone(), args.checkpoint)?;
                save(
                    Some(&noted),
                    &serde_json::to_vec(&origin).map_err(Error::failed)?,
                )?;
            }
            for (scores, given) in settings.iter_mut().zip([false, true]) {
                scores.push(f1(&path, &recipe, &args.machine, &gold, given)?);
            }
        }
        let [end_to_end, given] = settings.map(|scores| summary(&scores));
        writeln!(table, "| {name} | {end_to_end} | {given} |").map_err(Error::failed)?;
    }
    table += "\nF1: mean ± standard deviation (each seed).\n";
    save(None, table.as_bytes())
}

fn f1(
    model: &Path,
    recipe: &Recipe,
    machine: &MachineArgs,
    gold: &[Sentence],
    given: bool,
) -> Result<f64> {
    let labeler = machine.labeler(&model.to_string_lossy())?;
    let mut options = Options::default();
    options.decode = recipe.decode;
    let inputs = gold
        .iter()
        .map(|sentence| Input::from_corpus(sentence.clone(), given));
    let mut predicted = Vec::new();
    for record in labeler.stream(inputs, &options) {
        predicted.extend(to_corpus(&record?));
    }
    Ok(score(gold, &predicted).map_err(Error::failed)?.overall.f1())
}

fn summary(scores: &[f64]) -> String {
    let mean = scores.iter().sum::<f64>() / scores.len() as f64;
    let squares: f64 = scores.iter().map(|score| (score - mean).powi(2)).sum();
    let each: Vec<_> = scores.iter().map(|score| format!("{score:.2}")).collect();
    format!(
        "{mean:.2} ± {:.2} ({})",
        (squares / (scores.len() - 1) as f64).sqrt(),
        each.join(", ")
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_spread_is_the_sample_standard_deviation() {
        assert_eq!(
            super::summary(&[80.0, 81.0, 82.0]),
            "81.00 ± 1.00 (80.00, 81.00, 82.00)"
        );
    }
}
