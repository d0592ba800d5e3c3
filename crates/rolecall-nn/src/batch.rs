//! Sentences packed end to end, without padding.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Batch {
    /// Subword ids of all sentences, their special tokens included.
    pub ids: Vec<u32>,
    /// Subwords in each sentence.
    pub lengths: Vec<usize>,
    /// Strictly rising indices into `ids`: the subwords that the towers read.
    pub outputs: Vec<u32>,
}

impl Batch {
    pub fn clear(&mut self) {
        self.ids.clear();
        self.lengths.clear();
        self.outputs.clear();
    }

    /// Appends a sentence; `outputs` count from its first subword.
    pub fn push(&mut self, ids: &[u32], outputs: &[u32]) {
        let offset = self.ids.len() as u32;
        self.ids.extend_from_slice(ids);
        self.lengths.push(ids.len());
        self.outputs.extend(outputs.iter().map(|row| row + offset));
    }
}
