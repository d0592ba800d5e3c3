//! Chooses the model and the threads.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, thread};

use super::load::load_engine;
use super::workers::Workers;
use super::{Glossary, Labeler, Shared};
use crate::engine::Engine;
use crate::{EngineKind, Error, Result};

/// More threads than any machine has cores, and fewer than would exhaust one.
const MAX_THREADS: usize = 1024;

/// Builds a [`Labeler`]; see [`Labeler::builder`].
#[derive(Default)]
#[must_use]
pub struct LabelerBuilder {
    model: Option<String>,
    engine: Option<EngineKind>,
    threads: Option<usize>,
    uncached: bool,
    frames: Option<PathBuf>,
    glossary: Option<Arc<Glossary>>,
    on_download: Option<Box<dyn Fn(u64, u64) + Send + Sync>>,
}

impl LabelerBuilder {
    /// `embedded` (the default), `fast`, `accurate`, `large`, `constituent`, or the path of a model
    /// file. `accurate` and `large` fetch their encoders, of 500 MB and 1.4 GB, when first loaded.
    pub fn model(mut self, name_or_path: impl Into<String>) -> Self {
        self.model = Some(name_or_path.into());
        self
    }

    /// Takes this engine's built-in model, or refuses a given model of another engine.
    pub fn engine(mut self, engine: EngineKind) -> Self {
        self.engine = Some(engine);
        self
    }

    /// By default, one for each core that the process may use.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Whether to remember a few thousand recent sentences, so that a repeated one costs almost
    /// nothing. It is on by default, and never changes a result.
    pub fn cache(mut self, enabled: bool) -> Self {
        self.uncached = !enabled;
        self
    }

    /// A folder of PropBank's frame files, or a checkout of `propbank-frames`. Predicates and
    /// arguments then have descriptions. A malformed file is skipped; see [`Labeler::warnings`].
    pub fn frames(mut self, folder: impl Into<PathBuf>) -> Self {
        self.frames = Some(folder.into());
        self
    }

    /// Called with the bytes done and their total while a pretrained encoder is fetched.
    pub fn on_download(mut self, progress: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        self.on_download = Some(Box::new(progress));
        self
    }

    /// Loads the model.
    pub fn build(mut self) -> Result<Labeler> {
        if let Some(folder) = &self.frames {
            self.glossary = Some(Arc::new(Glossary::read(folder)?));
        }
        if self
            .threads
            .is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads))
        {
            return Err(Error::Options(format!(
                "threads must be from 1 to {MAX_THREADS}"
            )));
        }
        let progress = self.on_download.as_deref().unwrap_or(&|_, _| {});
        let built_in = (self.engine == Some(EngineKind::Constituent)).then_some("constituent");
        let name = self.model.as_deref().or(built_in);
        let load = || load_engine(name, progress);
        // On threads that end with it, so that a process which only loads and then forks has none.
        let loaded = self.workers().pool()?.install(load)?;
        if self
            .engine
            .is_some_and(|engine| engine != loaded.engine.kind())
        {
            let (name, kind) = (
                name.unwrap_or_default(),
                format!("{:?}", loaded.engine.kind()).to_lowercase(),
            );
            return Err(Error::Options(format!(
                "{name} is a model of the {kind} engine; name that engine or none"
            )));
        }
        Ok(self.with_engine(loaded.engine, loaded.checksum))
    }

    fn workers(&self) -> Workers {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        Workers::new(self.threads.unwrap_or_else(cores))
    }

    pub(crate) fn with_engine(&self, engine: Box<dyn Engine>, checksum: String) -> Labeler {
        Labeler(Arc::new(Shared {
            engine,
            checksum,
            workers: self.workers(),
            cached: !self.uncached,
            glossary: self.glossary.clone(),
        }))
    }
}

impl fmt::Debug for LabelerBuilder {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("LabelerBuilder");
        fields
            .field("model", &self.model)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}
