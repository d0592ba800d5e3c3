//! A network on one back end.

use super::activations::{Expansion, LayerActivations, NormActivations, Scratch};
use super::layout::Layout;
use super::parameters::Parameters;
use super::{AnyModel, Tuning};
use crate::backend::Backend;
use crate::dropout::Dropout;
use crate::{Batch, NetworkConfig, Result, Update, Weights};

/// One forward pass: its sizes, and its seed if it trains.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    pub rows: usize,
    pub outputs: usize,
    pub seed: Option<u64>,
}

/// The places where dropout applies.
#[derive(Clone, Copy)]
pub(super) enum Site {
    TowerInput,
    TowerHidden,
    Embeddings,
    AttentionWeights(usize),
    AttentionOutput(usize),
    LayerOutput(usize),
}

pub(super) struct Model<B: Backend> {
    pub config: NetworkConfig,
    tuning: Tuning,
    pub parameters: Parameters<B>,
    pub embedding_norm: NormActivations<B>,
    /// A pass that does not train reuses the first for every layer.
    pub layers: Vec<LayerActivations<B>>,
    pub towers: Expansion<B>,
    /// `[rows, hidden]`: the hidden state going up, and its gradient coming down.
    pub state: Scratch<B>,
    /// The output, and then its gradient.
    pub output: Scratch<B>,
    /// Short-lived values: as wide as the hidden state, wider, and as wide as an adapter.
    pub narrow: [Scratch<B>; 2],
    pub wide: Scratch<B>,
    pub low_rank: Scratch<B>,
    pub backend: B,
}

impl<B: Backend> Model<B> {
    pub(super) fn new(
        mut backend: B,
        config: &NetworkConfig,
        weights: &Weights,
        tuning: Option<&Tuning>,
    ) -> Result<Self> {
        let layout = Layout::new(config, tuning);
        let tuning = tuning.cloned().unwrap_or_default();
        let layers = (0..config.encoder.layers).map(|_| LayerActivations::new(&mut backend));
        Ok(Self {
            layers: layers.collect::<Result<_>>()?,
            config: config.clone(),
            parameters: Parameters::new(&mut backend, layout, weights, &tuning)?,
            tuning,
            embedding_norm: NormActivations::new(&mut backend)?,
            towers: Expansion::new(&mut backend)?,
            state: Scratch::new(&mut backend)?,
            output: Scratch::new(&mut backend)?,
            narrow: [Scratch::new(&mut backend)?, Scratch::new(&mut backend)?],
            wide: Scratch::new(&mut backend)?,
            low_rank: Scratch::new(&mut backend)?,
            backend,
        })
    }

    pub(super) fn dropout(&self, pass: Pass, site: Site) -> Dropout {
        let Tuning {
            encoder_dropout,
            tower_dropout,
            ..
        } = self.tuning;
        let (rate, site) = match site {
            Site::TowerInput => (tower_dropout, 0),
            Site::TowerHidden => (tower_dropout, 1),
            Site::Embeddings => (encoder_dropout, 2),
            Site::AttentionWeights(layer) => (encoder_dropout, 3 * layer + 3),
            Site::AttentionOutput(layer) => (encoder_dropout, 3 * layer + 4),
            Site::LayerOutput(layer) => (encoder_dropout, 3 * layer + 5),
        };
        pass.seed
            .map_or(Dropout::NONE, |seed| Dropout::new(rate, seed, site))
    }
}

impl<B: Backend> AnyModel for Model<B> {
    fn forward(&mut self, batch: &Batch, pass: Pass, output: &mut [f32]) -> Result<()> {
        self.backend.load(batch)?;
        self.embed(pass)?;
        for index in 0..self.config.encoder.layers {
            self.encode_layer(pass, index)?;
        }
        self.project(pass)?;
        self.backend.read(&self.output, output)
    }

    fn backward(&mut self, pass: Pass, output_gradient: &[f32]) -> Result<()> {
        self.backend.write(output_gradient, &mut self.output)?;
        self.project_backward(pass)?;
        for index in (self.tuning.frozen_layers..self.config.encoder.layers).rev() {
            self.encode_layer_backward(pass, index)?;
        }
        if self.tuning.frozen_layers == 0 {
            self.embed_backward(pass)?;
        }
        self.backend.status()
    }

    fn clear_gradients(&mut self) -> Result<()> {
        self.parameters.gradients = self.backend.zeros(self.parameters.layout.sizes[0])?;
        Ok(())
    }

    fn gradient_square_sum(&mut self) -> Result<f64> {
        self.backend.square_sum(&self.parameters.gradients)
    }

    fn gradients(&mut self) -> Result<Weights> {
        self.parameters
            .export(&mut self.backend, &self.parameters.gradients, "")
    }

    fn update(&mut self, update: &Update) -> Result<()> {
        self.parameters.update(&mut self.backend, update)
    }

    fn trained(&mut self) -> Result<Weights> {
        self.parameters.trained(&mut self.backend)
    }

    fn set_trained(&mut self, weights: &Weights) -> Result<()> {
        self.parameters.set_trained(&mut self.backend, weights)
    }

    fn moments(&mut self) -> Result<Weights> {
        self.parameters.moments(&mut self.backend)
    }

    fn set_moments(&mut self, moments: &Weights) -> Result<()> {
        self.parameters.set_moments(&mut self.backend, moments)
    }
}
