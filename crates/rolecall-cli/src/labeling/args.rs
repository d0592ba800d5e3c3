//! The options that the commands which label have in common.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rolecall::internal::{describe, engine_of, read_abbreviations};
use rolecall::{Decode, EngineKind, Labeler, Options, Predicates};
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::progress;

/// Parses one of `names` as the library's type spells it in JSON.
pub fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub struct ModelArgs {
    /// embedded, fast, accurate, large, constituent, or the path of a model file [default: embedded]
    #[arg(long, value_name = "NAME|PATH")]
    pub model: Option<String>,
    /// constituent reads or makes Penn trees, and finds verbs only [default: the model's]
    #[arg(long, value_parser = one_of::<EngineKind>(&["lexical", "constituent"]))]
    engine: Option<EngineKind>,
    /// Threads that label [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Describe senses and roles, from this folder of PropBank's frame files
    #[arg(long, value_name = "DIR")]
    pub frames: Option<PathBuf>,
    /// Label a repeated sentence again instead of remembering it
    #[arg(long)]
    no_cache: bool,
}

impl ModelArgs {
    pub fn load(&self) -> Result<Labeler> {
        let mut builder = Labeler::builder().cache(!self.no_cache);
        if let Some(model) = &self.model {
            builder = builder.model(model);
        }
        if let Some(engine) = self.engine {
            builder = builder.engine(engine);
        }
        if let Some(threads) = self.threads {
            builder = builder.threads(threads);
        }
        if let Some(folder) = &self.frames {
            builder = builder.frames(folder);
        }
        let labeler = builder.on_download(progress::download()).build()?;
        for warning in labeler.warnings() {
            progress::note(format_args!("warning: {warning}"));
        }
        Ok(labeler)
    }

    /// A labeler of the engine that `first` is not, for the server: from `model`, or else from
    /// the built-in one, if there is one and no engine was named.
    pub fn load_other(&self, first: &Labeler, model: Option<String>) -> Result<Option<Labeler>> {
        let (engine, built_in) = match engine_of(first) {
            EngineKind::Constituent => (EngineKind::Lexical, "embedded"),
            _ => (EngineKind::Constituent, "constituent"),
        };
        if model.is_none() && (self.engine.is_some() || describe(Some(built_in)).is_err()) {
            return Ok(None);
        }
        let builder = Labeler::builder().engine(engine).cache(!self.no_cache);
        let mut builder = builder.model(model.unwrap_or(built_in.into()));
        if let Some(folder) = &self.frames {
            builder = builder.frames(folder);
        }
        Ok(Some(builder.on_download(progress::download()).build()?))
    }

    /// What is read, as far as these are paths.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.model
            .iter()
            .map(Path::new)
            .chain(self.frames.as_deref())
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Labelling")]
pub struct OptionArgs {
    /// Label the predicates that a corpus file marks, instead of finding them
    #[arg(long)]
    pub gold_predicates: bool,
    /// Which predicates to keep: verbs includes auxiliaries, and content is all but those
    #[arg(long, default_value = "all", value_parser = one_of::<Predicates>(&["all", "verbs", "content"]))]
    predicates: Predicates,
    /// Take the most probable spans, or those of the best tree
    #[arg(long, default_value = "marginal", value_parser = one_of::<Decode>(&["marginal", "viterbi"]))]
    decode: Decode,
    /// Drop arguments below this confidence, from 0 to 1
    #[arg(long, value_name = "P", default_value_t = Options::default().min_confidence)]
    min_confidence: f64,
    /// Show why each role was chosen, in pretty and jsonl output; needs --engine constituent
    #[arg(long)]
    explain: bool,
    /// Take each record as one sentence
    #[arg(long)]
    no_split: bool,
    /// A file of your own abbreviations, one a line, whose periods do not end a sentence
    #[arg(long, value_name = "FILE")]
    pub abbreviations: Option<PathBuf>,
    /// Leave the lists of tokens out of JSON records
    #[arg(long)]
    no_tokens: bool,
    /// Label a longer sentence in pieces, with a warning
    #[arg(long, value_name = "N", default_value_t = Options::default().max_words)]
    max_words: usize,
    /// Take only records I, I+N, I+2N and so on; I runs from 1 to N, and 0 means N
    #[arg(
        long,
        value_name = "I/N",
        default_value = "1/1",
        hide_default_value = true
    )]
    pub shard: Shard,
}

impl OptionArgs {
    pub fn options(&self) -> Result<Options> {
        let mut options = Options::default();
        options.predicates = self.predicates;
        options.decode = self.decode;
        options.min_confidence = self.min_confidence;
        options.split = !self.no_split;
        if let Some(path) = &self.abbreviations {
            options.abbreviations = read_abbreviations(path)?;
        }
        options.tokens = !self.no_tokens;
        options.max_words = self.max_words;
        options.explain = self.explain;
        options.validate()?;
        Ok(options)
    }
}

/// One of several equal shares of the records. Job arrays may count from 0 or from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    remainder: u64,
    count: u64,
}

impl Shard {
    /// `position` counts from 1.
    pub fn holds(self, position: u64) -> bool {
        position % self.count == self.remainder
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let number = |text: &str| text.parse::<u64>().ok();
        match text
            .split_once('/')
            .and_then(|(index, count)| number(index).zip(number(count)))
        {
            Some((index, count)) if count > 0 && index <= count => Ok(Self {
                remainder: index % count,
                count,
            }),
            _ => Err("expected a share and the number of shares, such as 1/4 to 4/4"),
        }
    }
}
