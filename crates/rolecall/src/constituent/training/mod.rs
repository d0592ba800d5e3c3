//! Training, and the experiments of the paper's section 7.

pub(super) mod corpus;
mod fit;
mod measure;
mod presets;
mod recipe;
mod tables;
mod traces;
mod tuning;

use std::path::Path;

use corpus::Corpus;
use fit::Trainer;
use measure::{Given, measure, measure_trees};
pub use recipe::Recipe;
pub use tables::tables;
pub use traces::trace_agreement;
pub use tuning::tune_neighbours;

use super::model::Model;
use super::parser::{self, Parser};
use crate::encoder::FrozenEncoder;
use crate::store::container::ContainerWriter;
use crate::store::{self, Card};
use crate::{Error, Result};

/// Receives a line about each finished step.
pub type Report<'a> = &'a dyn Fn(&str);

/// Trains a model and writes it to `output`.
pub fn train(recipe: &Recipe, output: &Path, report: Report) -> Result<Card> {
    recipe.check()?;
    let corpus = Corpus::read(&recipe.train)?;
    let dev = (!recipe.dev.is_empty())
        .then(|| Corpus::read(&recipe.dev))
        .transpose()?;
    let dev = dev.as_ref().map_or(&[][..], |dev| &dev.parsed);
    // Whatever can be refused is opened before the long work starts.
    let kept = recipe.init.as_deref().map(read_parser).transpose()?;
    let encoder = match &kept {
        Some(parser) => Some(parser.open_encoder()?),
        None => (recipe.parser.epochs > 0)
            .then(|| FrozenEncoder::open(&recipe.encoder))
            .transpose()?,
    };

    let trainer = Trainer::new(recipe, &corpus.parsed)?;
    let verbs = trainer.verbs(corpus.lexicon(recipe.frames.as_deref(), report)?)?;
    report("trained the roleset classifier");
    let identifier = trainer.identifier(&verbs)?;
    report("trained the identifier");
    let roles = trainer.roles(&verbs)?;
    report("trained the role classifiers");
    let model = Model {
        verbs,
        identifier,
        roles,
    };
    let parser = match (kept, &encoder) {
        (None, Some(encoder)) => Some(parser::train(
            encoder,
            &corpus.parsed,
            recipe.seed,
            &recipe.parser,
            report,
        )?),
        (kept, _) => kept,
    };

    let mut card = Card::new("constituent");
    (card.name, card.credits) = (recipe.name.clone(), recipe.credits.clone());
    card.recipe = toml::to_string(recipe)
        .map_err(|error| Error::Options(format!("the recipe cannot be stored: {error}")))?;
    let mut score = |name: &str, value: f64| {
        card.scores
            .push((format!("dev {name}"), (value * 100.0).round() / 100.0))
    };
    if !dev.is_empty() {
        let gold = measure(&model, dev, Given::GoldTrees);
        score("verb roleset accuracy", gold.rolesets.percent());
        score(
            "verb classification F1",
            measure(&model, dev, Given::SpansAndClasses).labelled.f1(),
        );
        score(
            "verb identification F1, gold trees",
            gold.identification.f1(),
        );
        score("verb F1, gold trees", gold.labelled.f1());
        if let Some((parser, encoder)) = parser.as_ref().zip(encoder.as_ref()) {
            let trees = parser.parse_corpus(encoder, dev)?;
            let (brackets, tags) = measure_trees(dev, &trees);
            score(
                "verb F1, automatic trees",
                measure(&model, dev, Given::Trees(&trees)).labelled.f1(),
            );
            score("bracket F1", brackets.f1());
            score("tag accuracy", tags.percent());
        }
    }
    card.encoder = parser
        .as_ref()
        .map(Parser::encoder_name)
        .unwrap_or_default();
    let mut file = ContainerWriter::default();
    file.json(Card::ENTRY, &card)?;
    model.write(parser.as_ref(), &mut file)?;
    file.save(output)?;
    Ok(card)
}

fn read_model(name: &str) -> Result<(Model, Option<Parser>)> {
    let file = store::open(Some(name))?;
    if file.json::<Card>(Card::ENTRY)?.kind != "constituent" {
        return Err(Error::Model(format!("{name}: not a constituent model")));
    }
    Model::read(&file)
}

fn read_parser(name: &str) -> Result<Parser> {
    read_model(name)?
        .1
        .ok_or_else(|| Error::Model(format!("{name}: this model has no parser to keep")))
}
