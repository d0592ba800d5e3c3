//! Training instances.

use crate::constituent::features::{Key, Templates, Values};
use crate::{Error, Result};

pub(in crate::constituent) struct Examples {
    pub(super) templates: Templates,
    /// In the order in which they were first seen.
    pub(super) labels: Vec<String>,
    pub(super) keys: Vec<Key>,
    /// Where each instance's keys start, and where the last one's end.
    pub(super) bounds: Vec<usize>,
    pub(super) answers: Vec<u8>,
    /// For nearest neighbours: how an explanation shows each instance.
    pub(super) notes: Vec<String>,
}

impl Examples {
    pub fn new(templates: Templates) -> Self {
        Self {
            templates,
            labels: Vec::new(),
            keys: Vec::new(),
            bounds: vec![0],
            answers: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn push(&mut self, values: &Values, label: &str) -> Result<()> {
        let index = self
            .labels
            .iter()
            .position(|known| known == label)
            .unwrap_or_else(|| {
                self.labels.push(label.to_owned());
                self.labels.len() - 1
            });
        let too_many = |_| {
            Error::Input(format!(
                "`{label}` is the 257th core or non-core role in the training data; merge some roles"
            ))
        };
        self.answers.push(index.try_into().map_err(too_many)?);
        self.templates.keys(values, &mut self.keys);
        self.bounds.push(self.keys.len());
        Ok(())
    }

    /// Describes the latest instance.
    pub fn note(&mut self, text: String) {
        self.notes.push(text);
    }
}
