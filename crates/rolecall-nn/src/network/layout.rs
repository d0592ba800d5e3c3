//! Where each parameter lies in the network's flat buffers.

use std::ops::Range;

use super::Tuning;
use crate::NetworkConfig;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Store {
    /// Gradients and moments lie at the same offsets.
    Trained,
    Frozen,
    /// Frozen weights with their adapters added, renewed after every update.
    Merged,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub store: Store,
    start: usize,
    length: usize,
}

impl Span {
    pub(super) fn range(self) -> Range<usize> {
        self.start..self.start + self.length
    }
}

pub(super) struct Entry {
    pub name: String,
    pub shape: Vec<usize>,
    pub span: Span,
}

/// The frozen weight beneath an adapter.
#[derive(Clone, Copy)]
pub(super) enum Base {
    /// Copied to the map's `weight`, with the adapter added.
    Float(Span),
    /// Its number in the back end. The map's `weight` is empty, and the adapter is a detour.
    Int8(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Adapter {
    pub base: Base,
    /// `[rank, inputs]`
    pub down: Span,
    /// `[outputs, rank]`
    pub up: Span,
    pub rank: usize,
}

/// A linear map without its bias, which the next operation adds.
#[derive(Clone, Copy)]
pub(super) struct Linear {
    /// `[outputs, inputs]`
    pub weight: Span,
    pub inputs: usize,
    pub outputs: usize,
    pub adapter: Option<Adapter>,
}

#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub qkv: Linear,
    pub attention_output: Linear,
    pub expand: Linear,
    pub contract: Linear,
    pub qkv_bias: Span,
    pub expand_bias: Span,
    /// Gain, shift and the bias of `attention_output`.
    pub attention_norm: Span,
    /// Gain, shift and the bias of `contract`.
    pub output_norm: Span,
}

/// All towers side by side: their hidden layers are one linear map.
pub(super) struct Towers {
    pub hidden: Linear,
    pub outputs: Vec<Linear>,
    pub hidden_bias: Span,
    pub output_bias: Span,
}

impl Towers {
    /// Each tower's output map, and where its inputs and its outputs start in their rows.
    pub(super) fn columns(&self) -> impl Iterator<Item = (Linear, usize, usize)> {
        self.outputs.iter().scan((0, 0), |next, &linear| {
            let (input, output) = *next;
            *next = (input + linear.inputs, output + linear.outputs);
            Some((linear, input, output))
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rate {
    /// The encoder's rate times this factor.
    Encoder(f32),
    Tower,
}

/// A run of trained values that the optimiser treats alike.
pub(super) struct Group {
    pub range: Range<usize>,
    pub rate: Rate,
    pub decays: bool,
}

pub(super) struct Layout {
    pub words: Span,
    pub positions: Span,
    pub embedding_norm: Span,
    pub layers: Vec<Layer>,
    pub towers: Option<Towers>,
    pub entries: Vec<Entry>,
    pub groups: Vec<Group>,
    /// Values in each [`Store`].
    pub sizes: [usize; 3],
}

impl Layout {
    pub(super) fn new(config: &NetworkConfig, tuning: Option<&Tuning>) -> Self {
        let encoder = &config.encoder;
        let rank = tuning.map_or(0, |tuning| tuning.adapter_rank);
        let frozen = tuning.map_or(usize::MAX, |tuning| tuning.frozen_layers);
        let decay = tuning
            .map(|tuning| tuning.layer_decay)
            .filter(|&decay| decay > 0.0);
        let rate =
            |layers_above: usize| Rate::Encoder(decay.unwrap_or(1.0).powi(layers_above as i32));
        let store = |trained: bool| {
            if trained {
                Store::Trained
            } else {
                Store::Frozen
            }
        };
        let mut plan = Plan {
            shapes: config.shapes(),
            store: store(frozen == 0),
            rate: rate(encoder.layers),
            rank,
            int8_maps: tuning.filter(|tuning| tuning.int8_base).map(|_| 0),
            entries: Vec::new(),
            groups: Vec::new(),
            sizes: [0; 3],
        };
        let full = tuning.filter(|_| rank == 0 && frozen == 0);
        let train_words = full.is_some_and(|tuning| tuning.train_word_embeddings);
        let words = plan.place(store(train_words), ["embeddings.words".to_owned()]);
        let positions = plan.place(store(full.is_some()), ["embeddings.positions".to_owned()]);
        let embedding_norm = plan.joined("embeddings", &["norm.weight", "norm.bias"]);
        let layers = (0..encoder.layers).map(|index| {
            plan.rate = rate(encoder.layers - 1 - index);
            plan.store = store(index >= frozen);
            plan.layer(&format!("layers.{index}"))
        });
        let layers = layers.collect();
        plan.store = store(tuning.is_some());
        let towers = (!config.towers.is_empty()).then(|| plan.towers(config));
        let Plan {
            entries,
            groups,
            sizes,
            ..
        } = plan;
        Self {
            words,
            positions,
            embedding_norm,
            layers,
            towers,
            entries,
            groups,
            sizes,
        }
    }
}

struct Plan {
    shapes: Vec<(String, Vec<usize>)>,
    /// Of biases, norms and towers.
    store: Store,
    rate: Rate,
    rank: usize,
    /// How many are laid out so far, if the base is in int8.
    int8_maps: Option<usize>,
    entries: Vec<Entry>,
    groups: Vec<Group>,
    sizes: [usize; 3],
}

impl Plan {
    fn shape(&self, name: &str) -> Vec<usize> {
        let found = self.shapes.iter().find(|(known, _)| known == name);
        found
            .expect("the layout uses the configuration's names")
            .1
            .clone()
    }

    /// Starts a span where the widest loads can.
    fn reserve(&mut self, store: Store, length: usize) -> Span {
        let start = self.sizes[store as usize];
        self.sizes[store as usize] += length.next_multiple_of(64);
        Span {
            store,
            start,
            length,
        }
    }

    /// Lays tensors end to end.
    fn place(&mut self, store: Store, names: impl IntoIterator<Item = String>) -> Span {
        let start = self.sizes[store as usize];
        let (mut end, mut decays) = (start, false);
        for name in names {
            let shape = self.shape(&name);
            let span = Span {
                store,
                start: end,
                length: shape.iter().product(),
            };
            (end, decays) = (span.range().end, shape.len() > 1);
            self.entries.push(Entry { name, shape, span });
        }
        if store == Store::Trained {
            let rate = self.rate;
            match self.groups.last_mut() {
                Some(last) if (last.rate, last.decays) == (rate, decays) => last.range.end = end,
                _ => self.groups.push(Group {
                    range: start..end,
                    rate,
                    decays,
                }),
            }
        }
        self.reserve(store, end - start)
    }

    fn joined(&mut self, prefix: &str, names: &[&str]) -> Span {
        self.place(
            self.store,
            names.iter().map(|name| format!("{prefix}.{name}")),
        )
    }

    fn linear(&mut self, name: &str, rank: usize) -> Linear {
        let weight_name = format!("{name}.weight");
        let shape = self.shape(&weight_name);
        let (outputs, inputs) = (shape[0], shape[1]);
        let trains = self.store == Store::Trained;
        if rank == 0 || (!trains && self.int8_maps.is_none()) {
            let weight = self.place(self.store, [weight_name]);
            return Linear {
                weight,
                inputs,
                outputs,
                adapter: None,
            };
        }
        // A frozen int8 map is an adapter of rank 0.
        let rank = if trains { rank } else { 0 };
        let (base, merged) = match &mut self.int8_maps {
            Some(count) => (Base::Int8(std::mem::replace(count, *count + 1)), 0),
            None => (
                Base::Float(self.place(Store::Frozen, [weight_name])),
                outputs * inputs,
            ),
        };
        let parts = [("down", [rank, inputs]), ("up", [outputs, rank])];
        let [down, up] = parts.map(|(part, shape)| {
            let name = format!("{name}.adapter_{part}");
            self.shapes.push((name.clone(), shape.to_vec()));
            self.place(self.store, trains.then_some(name))
        });
        let adapter = Some(Adapter {
            base,
            down,
            up,
            rank,
        });
        let weight = self.reserve(Store::Merged, merged);
        Linear {
            weight,
            inputs,
            outputs,
            adapter,
        }
    }

    fn layer(&mut self, prefix: &str) -> Layer {
        let [qkv, attention_output, expand, contract] =
            ["qkv", "attention_output", "expand", "contract"]
                .map(|name| self.linear(&format!("{prefix}.{name}"), self.rank));
        Layer {
            qkv,
            attention_output,
            expand,
            contract,
            qkv_bias: self.joined(prefix, &["qkv.bias"]),
            expand_bias: self.joined(prefix, &["expand.bias"]),
            attention_norm: self.joined(
                prefix,
                &[
                    "attention_norm.weight",
                    "attention_norm.bias",
                    "attention_output.bias",
                ],
            ),
            output_norm: self.joined(
                prefix,
                &["output_norm.weight", "output_norm.bias", "contract.bias"],
            ),
        }
    }

    fn towers(&mut self, config: &NetworkConfig) -> Towers {
        self.rate = Rate::Tower;
        let each = |name: &'static str| {
            (0..config.towers.len()).map(move |index| format!("towers.{index}.{name}"))
        };
        Towers {
            hidden: Linear {
                weight: self.place(self.store, each("hidden.weight")),
                inputs: config.encoder.hidden,
                outputs: config.towers.iter().map(|tower| tower.hidden).sum(),
                adapter: None,
            },
            outputs: each("output").map(|name| self.linear(&name, 0)).collect(),
            hidden_bias: self.place(self.store, each("hidden.bias")),
            output_bias: self.place(self.store, each("output.bias")),
        }
    }
}
