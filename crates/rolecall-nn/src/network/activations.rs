//! Buffers that are reused from batch to batch.

use std::ops::{Deref, DerefMut};

use crate::Result;
use crate::backend::{Attention, Backend, Norm};
use crate::dropout::Dropout;

/// A device buffer that grows when asked, and is seen at the length last asked for.
pub(super) struct Scratch<B: Backend> {
    buffer: B::Buffer,
    capacity: usize,
    length: usize,
}

impl<B: Backend> Scratch<B> {
    pub(super) fn new(backend: &mut B) -> Result<Self> {
        Ok(Self {
            buffer: backend.zeros(0)?,
            capacity: 0,
            length: 0,
        })
    }

    /// The contents are arbitrary.
    pub(super) fn resize(&mut self, backend: &mut B, length: usize) -> Result<&mut B::Values> {
        if length > self.capacity {
            let capacity = length + length / 4;
            self.buffer = backend.zeros(capacity)?;
            self.capacity = capacity;
        }
        self.length = length;
        Ok(self)
    }
}

impl<B: Backend> Deref for Scratch<B> {
    type Target = B::Values;

    fn deref(&self) -> &B::Values {
        &self.buffer[0..self.length]
    }
}

impl<B: Backend> DerefMut for Scratch<B> {
    fn deref_mut(&mut self) -> &mut B::Values {
        &mut self.buffer[0..self.length]
    }
}

pub(super) struct NormActivations<B: Backend> {
    pub normalized: Scratch<B>,
    scales: Scratch<B>,
    dropout: Dropout,
}

impl<B: Backend> NormActivations<B> {
    pub(super) fn new(backend: &mut B) -> Result<Self> {
        Ok(Self {
            normalized: Scratch::new(backend)?,
            scales: Scratch::new(backend)?,
            dropout: Dropout::NONE,
        })
    }

    pub(super) fn start<'a>(
        &'a mut self,
        backend: &mut B,
        rows: usize,
        parameters: &'a B::Values,
        dropout: Dropout,
    ) -> Result<Norm<'a, B::Values, &'a mut B::Values>> {
        self.dropout = dropout;
        let scales = self.scales.resize(backend, rows)?;
        Ok(Norm {
            parameters,
            dropout,
            normalized: &mut *self.normalized,
            scales,
        })
    }

    pub(super) fn kept<'a>(
        &'a self,
        parameters: &'a B::Values,
    ) -> Norm<'a, B::Values, &'a B::Values> {
        Norm {
            parameters,
            dropout: self.dropout,
            normalized: &*self.normalized,
            scales: &*self.scales,
        }
    }
}

/// An input, widened by a linear map and GELU.
pub(super) struct Expansion<B: Backend> {
    pub input: Scratch<B>,
    pub slopes: Scratch<B>,
    pub output: Scratch<B>,
}

impl<B: Backend> Expansion<B> {
    pub(super) fn new(backend: &mut B) -> Result<Self> {
        Ok(Self {
            input: Scratch::new(backend)?,
            slopes: Scratch::new(backend)?,
            output: Scratch::new(backend)?,
        })
    }
}

pub(super) struct LayerActivations<B: Backend> {
    pub input: Scratch<B>,
    pub qkv: Scratch<B>,
    pub context: Scratch<B>,
    pub log_sums: Scratch<B>,
    pub attention_dropout: Dropout,
    pub attention_norm: NormActivations<B>,
    pub expansion: Expansion<B>,
    pub output_norm: NormActivations<B>,
}

impl<B: Backend> LayerActivations<B> {
    pub(super) fn new(backend: &mut B) -> Result<Self> {
        Ok(Self {
            input: Scratch::new(backend)?,
            qkv: Scratch::new(backend)?,
            context: Scratch::new(backend)?,
            log_sums: Scratch::new(backend)?,
            attention_dropout: Dropout::NONE,
            attention_norm: NormActivations::new(backend)?,
            expansion: Expansion::new(backend)?,
            output_norm: NormActivations::new(backend)?,
        })
    }

    pub(super) fn attention(&self) -> Attention<'_, B::Values, &B::Values> {
        Attention {
            qkv: &*self.qkv,
            dropout: self.attention_dropout,
            context: &*self.context,
            log_sums: &*self.log_sums,
        }
    }
}
