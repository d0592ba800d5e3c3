//! Chooses k and the feature weights of KNN on dev data.

use super::Report;
use super::corpus::Corpus;
use super::fit::Trainer;
use super::measure::{Given, measure};
use super::presets::{FeatureSets, Preset};
use super::recipe::{Learner, Recipe};
use crate::constituent::model::Model;
use crate::{Error, Result};

type Setter = fn(&mut Recipe, f32);

/// Each setting, with the values to try.
const SETTINGS: [(Setter, &[f32]); 4] = [
    (
        |it, value| it.weighting.information = value,
        &[0.0, 0.5, 1.0, 1.5],
    ),
    (|it, value| it.weighting.rarity = value, &[0.0, 0.5, 1.0]),
    (
        |it, value| it.neighbours = value as usize,
        &[7.0, 15.0, 30.0, 60.0],
    ),
    (|it, value| it.weighting.sharpness = value, &[2.0, 4.0, 8.0]),
];

fn as_toml(recipe: &Recipe) -> String {
    let (k, it) = (recipe.neighbours, recipe.weighting);
    format!(
        "neighbours = {k}\nweighting = {{ rarity = {:?}, information = {:?}, sharpness = {:?} }}",
        it.rarity, it.information, it.sharpness
    )
}

/// Varies one setting at a time from the recipe's, by the F1 of the paper's whole system on gold
/// trees. Returns the best as lines for a recipe.
pub fn tune_neighbours(recipe: &Recipe, report: Report) -> Result<String> {
    recipe.check()?;
    if recipe.dev.is_empty() {
        return Err(Error::Options("the recipe names no `dev` data".to_owned()));
    }
    let (corpus, dev) = (Corpus::read(&recipe.train)?, Corpus::read(&recipe.dev)?);
    let mut best = Recipe {
        features: Preset::LevelTwo,
        classifier: Learner::Knn,
        nominals: false,
        templates: FeatureSets::default(),
        ..recipe.clone()
    };
    let trainer = Trainer::new(&best, &corpus.parsed)?;
    let verbs = trainer.verbs(corpus.lexicon(recipe.frames.as_deref(), report)?)?;
    let mut model = Model {
        identifier: trainer.identifier(&verbs)?,
        roles: trainer.roles(&verbs)?,
        verbs,
    };
    let mut score = |recipe: &Recipe| -> Result<f64> {
        model.roles = Trainer::new(recipe, &corpus.parsed)?.roles(&model.verbs)?;
        let f1 = measure(&model, &dev.parsed, Given::GoldTrees).labelled.f1();
        report(&format!("{f1:.2}: {}", as_toml(recipe).replace('\n', ", ")));
        Ok(f1)
    };
    let mut best_f1 = score(&best)?;
    for (set, values) in SETTINGS {
        let before = best.clone();
        for &value in values {
            let mut tried = before.clone();
            set(&mut tried, value);
            if tried != before {
                let f1 = score(&tried)?;
                if f1 > best_f1 {
                    (best, best_f1) = (tried, f1);
                }
            }
        }
    }
    Ok(format!("# dev F1 {best_f1:.2}\n{}\n", as_toml(&best)))
}
