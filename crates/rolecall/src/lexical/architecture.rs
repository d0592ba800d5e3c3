//! The sizes of the heads, and where each vector lies in a word's row of tower outputs.

use rolecall_nn::{Matrix, TowerConfig};
use serde::{Deserialize, Serialize};

/// The `[model]` table of a recipe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Architecture {
    /// Hidden width of each MLP of equations 4, 5 and 7.
    pub mlp: usize,
    /// Width of the span and arc biaffines.
    pub biaffine: usize,
    pub headed_rank: usize,
    pub linked_rank: usize,
    pub role_rank: usize,
    /// Width of a hidden layer beside the role triaffine that also sees the inside of the span.
    pub role_context: usize,
    pub sense: usize,
    /// Leave out the headed and linked scores, as in the paper's ablation.
    pub first_order: bool,
}

impl Default for Architecture {
    fn default() -> Self {
        Self {
            mlp: 256,
            biaffine: 96,
            headed_rank: 32,
            linked_rank: 128,
            role_rank: 128,
            role_context: 128,
            sense: 48,
            first_order: false,
        }
    }
}

impl Architecture {
    pub(crate) fn check(&self) -> Result<(), String> {
        let widths = [
            self.mlp,
            self.biaffine,
            self.headed_rank,
            self.linked_rank,
            self.role_rank,
            self.sense,
        ];
        let fits =
            widths.iter().all(|width| (1..=4096).contains(width)) && self.role_context <= 4096;
        fits.then_some(())
            .ok_or_else(|| "the widths under [model] must be from 1 to 4096".to_owned())
    }
}

/// Columns `offset..offset + width` of a row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slot {
    pub offset: usize,
    pub width: usize,
}

/// The factors of Σ_d left[i,d]·right[j,d]·word[x,d].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Factors {
    pub left: Slot,
    pub right: Slot,
    pub word: Slot,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub towers: Vec<TowerConfig>,
    pub width: usize,
    pub first_order: bool,
    /// Left and right boundary.
    pub span: [Slot; 2],
    /// Head and dependent.
    pub arc: [Slot; 2],
    pub headed: Factors,
    pub linked: Factors,
    pub role: Factors,
    pub role_context: Factors,
    pub role_inside: Slot,
    pub predicate: Slot,
    pub root: Slot,
    pub kind: Slot,
    pub sense: Slot,
}

impl Layout {
    pub fn new(sizes: &Architecture) -> Self {
        let mut it = Self {
            first_order: sizes.first_order,
            ..Self::default()
        };
        let [headed, linked] = if sizes.first_order {
            [0, 0]
        } else {
            [sizes.headed_rank, sizes.linked_rank]
        };
        let Architecture {
            mlp,
            biaffine,
            role_rank,
            role_context,
            sense,
            ..
        } = *sizes;
        let boundary = [biaffine, headed, linked, role_rank, role_context];
        [
            it.span[0],
            it.headed.left,
            it.linked.left,
            it.role.left,
            it.role_context.left,
        ] = it.add_tower(mlp, boundary);
        [
            it.span[1],
            it.headed.right,
            it.linked.right,
            it.role.right,
            it.role_context.right,
        ] = it.add_tower(mlp, boundary);
        [it.arc[0], it.headed.word] = it.add_tower(mlp, [biaffine, headed]);
        [it.arc[1], it.role_inside] = it.add_tower(mlp, [biaffine, role_context]);
        [it.linked.word, it.role.word, it.role_context.word] =
            it.add_tower(mlp, [linked, role_rank, role_context]);
        [it.sense, it.kind, it.predicate, it.root] =
            it.add_tower(mlp, [sense, super::heads::KINDS.len(), 1, 1]);
        it
    }

    /// Appends a tower whose output is cut into slots of these widths.
    pub fn add_tower<const N: usize>(&mut self, hidden: usize, widths: [usize; N]) -> [Slot; N] {
        self.towers.push(TowerConfig {
            hidden,
            outputs: widths.iter().sum(),
        });
        widths.map(|width| {
            self.width += width;
            Slot {
                offset: self.width - width,
                width,
            }
        })
    }
}

/// One sentence's tower outputs, a row for each word.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    pub values: &'a [f32],
    pub width: usize,
}

impl<'a> Rows<'a> {
    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn get(&self, word: usize, slot: Slot) -> &'a [f32] {
        &self.values[word * self.width + slot.offset..][..slot.width]
    }

    /// `[words from first, slot.width]`
    pub fn matrix(&self, first: usize, slot: Slot) -> Matrix<'a> {
        Matrix::new(
            &self.values[first * self.width + slot.offset..],
            self.len() - first,
            slot.width,
            self.width,
        )
    }

    /// Cuts the rows of a batch into those of its sentences.
    pub fn split(
        values: &'a [f32],
        width: usize,
        lengths: impl Iterator<Item = usize>,
    ) -> Vec<Self> {
        let mut rest = values;
        lengths
            .map(|words| {
                let values;
                (values, rest) = rest.split_at(words * width);
                Self { values, width }
            })
            .collect()
    }
}

/// The loss's gradient for each value of [`Rows`].
pub(crate) struct RowGradients<'a> {
    pub values: &'a mut [f32],
    pub width: usize,
}

impl RowGradients<'_> {
    pub fn get(&mut self, word: usize, slot: Slot) -> &mut [f32] {
        &mut self.values[word * self.width + slot.offset..][..slot.width]
    }

    /// Adds `a·b` to the slot of the words from `first`.
    pub fn add_product(&mut self, first: usize, slot: Slot, a: Matrix, b: Matrix) {
        rolecall_nn::multiply(
            a,
            b,
            &mut self.values[first * self.width + slot.offset..],
            self.width,
            true,
        );
    }
}
