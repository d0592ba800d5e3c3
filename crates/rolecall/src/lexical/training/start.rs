//! The model that a run starts from: a pretrained encoder, or a trained model.

use rolecall_nn::Pretrained;

use super::blend::blend;
use super::dither::dither;
use super::recipe::{Recipe, Shrink};
use crate::encoder::file::{Base, NETWORK};
use crate::lexical::calibration::Calibration;
use crate::lexical::file::{LexicalModel, Settings};
use crate::lexical::heads::Heads;
use crate::store::container::Container;
use crate::store::hub::{self, DownloadProgress, Hub};
use crate::store::{self, Card};
use crate::{Error, Result};

pub(super) struct Start {
    pub model: LexicalModel,
    pub card: Card,
    /// Of the models' files, or of the encoder's weights.
    pub checksum: String,
    /// The file of `init`, unless the run starts from a blend or a part of it.
    pub parent: Option<Container>,
}

/// Also brings the recipe in line with the model, and fills in its open values.
pub(super) fn starting_model(recipe: &mut Recipe, progress: DownloadProgress) -> Result<Start> {
    let mut card = Card::new("lexical");
    let (model, checksum, parent) = match recipe.init.clone() {
        Some(name) => from_model(&name, recipe, &mut card, progress)?,
        None => {
            card.encoder = recipe.encoder.clone().unwrap_or_default();
            let (mut model, checksum) = from_encoder(&card.encoder, recipe, progress)?;
            if let Some(teacher) = recipe
                .teachers
                .models
                .first()
                .filter(|_| recipe.teachers.hints > 0.0)
            {
                card.credits = take_heads(teacher, &mut model)?;
                recipe.model = model.settings.architecture.clone();
            }
            (model, checksum, None)
        }
    };
    recipe.shrink.check(&model)?;
    for name in recipe.teachers.models.iter_mut().chain(&mut recipe.blend) {
        *name = store::lasting_name(name).to_owned();
    }
    recipe.settle(model.settings.encoder.hidden);
    card.name.clone_from(&recipe.name);
    for credit in &recipe.credits {
        if !card.credits.contains(credit) {
            card.credits.push(credit.clone());
        }
    }
    card.recipe = recipe.to_toml();
    Ok(Start {
        model,
        card,
        checksum,
        parent,
    })
}

fn from_encoder(
    name: &str,
    recipe: &Recipe,
    progress: DownloadProgress,
) -> Result<(LexicalModel, String)> {
    let folder = Hub::from_environment().fetch(name, None, progress)?;
    let Pretrained { config, weights } = Pretrained::read(&folder)?;
    let checksum = hub::weights_checksum(&folder)?;
    let base = match recipe.optimizer.adapter_rank {
        0 => None,
        _ => Some(Base {
            name: name.to_owned(),
            checksum: checksum.clone(),
        }),
    };
    let path = folder.join(hub::TOKENIZER);
    let tokenizer = std::fs::read(&path).map_err(Error::io(&path))?;
    // Written again without its indentation, which is a third of some files.
    let tokenizer = serde_json::from_slice::<serde_json::Value>(&tokenizer)
        .map_err(|error| Error::Model(format!("{}: {error}", path.display())))?
        .to_string();
    let model = LexicalModel {
        settings: Settings {
            encoder: config,
            architecture: recipe.model.clone(),
            base,
            calibration: Calibration::default(),
        },
        tokenizer: tokenizer.into_bytes(),
        heads: Heads::empty(&recipe.model),
        weights,
    };
    Ok((model, checksum))
}

/// Puts a teacher's heads on a new encoder, all but the layer that meets it. Returns its credits.
fn take_heads(teacher: &str, model: &mut LexicalModel) -> Result<Vec<String>> {
    let (container, card) = open_lexical(teacher, "a teacher must be")?;
    let settings = Settings::read(&container)?;
    model.heads = settings.read_heads(&container)?;
    model.settings.architecture = settings.architecture;
    let towers = container.weights(&format!("{NETWORK}towers."))?.into_iter();
    let outputs = towers.filter(|(name, _)| name.contains(".output."));
    (model.weights).extend(outputs.map(|(name, it)| (format!("towers.{name}"), it)));
    Ok(card.credits)
}

/// `demand` says who needs a lexical model.
pub(super) fn open_lexical(name: &str, demand: &str) -> Result<(Container, Card)> {
    let container = store::open(Some(name))?;
    let card: Card = container.json(Card::ENTRY)?;
    if card.kind != "lexical" {
        return Err(Error::Model(format!(
            "{name}: a {} file; {demand} a lexical model",
            card.kind
        )));
    }
    Ok((container, card))
}

fn from_model(
    name: &str,
    recipe: &mut Recipe,
    card: &mut Card,
    progress: DownloadProgress,
) -> Result<(LexicalModel, String, Option<Container>)> {
    let (container, parent) = open_lexical(name, "--init needs")?;
    let mut model = LexicalModel::read(&container, progress)?;
    let checksum = container.checksum() + &blend(&mut model, &container, &recipe.blend)?;
    if recipe.takes_steps() {
        dither(&mut model.weights, &container, recipe.seed);
    }
    let adapter = model
        .weights
        .iter()
        .find(|(name, _)| name.ends_with(".adapter_down"));
    let rank = adapter
        .and_then(|(_, tensor)| tensor.shape.first().copied())
        .unwrap_or(0);
    if ![0, rank].contains(&recipe.optimizer.adapter_rank) {
        return Err(Error::Options(format!(
            "{name} has adapters of rank {rank}; leave adapter_rank out of the recipe"
        )));
    }
    if rank > 0 {
        let is_bare = |it: &usize| {
            !model
                .weights
                .contains_key(&format!("layers.{it}.qkv.adapter_down"))
        };
        let bare = (0..model.settings.encoder.layers)
            .take_while(is_bare)
            .count();
        if ![0, bare].contains(&recipe.optimizer.frozen_layers) {
            return Err(Error::Options(format!(
                "{name} has adapters from layer {} up; leave frozen_layers out of the recipe",
                bare + 1
            )));
        }
        recipe.optimizer.frozen_layers = bare;
    }
    recipe.init = Some(store::lasting_name(name).to_owned());
    recipe.optimizer.adapter_rank = rank;
    recipe.model = model.settings.architecture.clone();
    card.encoder = parent.encoder;
    card.credits = parent.credits;
    let is_whole = recipe.blend.is_empty() && recipe.shrink == Shrink::default();
    Ok((model, checksum, is_whole.then_some(container)))
}
