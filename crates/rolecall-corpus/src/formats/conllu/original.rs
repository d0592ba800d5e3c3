//! All that a CoNLL-U sentence has besides its roles, so that it can be written as it came.

use std::sync::Arc;

use super::reader::{cells, is_word};
use crate::formats::table::{Block, PARTIAL_COMMENT};

/// It is no part of the annotation, so it takes no part in comparing sentences.
#[derive(Clone, Debug, Default)]
pub struct Original(Option<Arc<Lines>>);

#[derive(Debug)]
pub(super) struct Lines {
    pub comments: Vec<String>,
    /// Multiword tokens and empty nodes too.
    pub rows: Vec<String>,
    pub governors: Vec<Option<usize>>,
}

impl Original {
    pub(super) fn of(block: &Block, governors: &[Option<usize>]) -> Self {
        let comments = block
            .comments
            .iter()
            .filter(|it| it.trim() != PARTIAL_COMMENT);
        Self(Some(Arc::new(Lines {
            comments: comments.cloned().collect(),
            rows: block.rows.iter().map(|row| row.text.clone()).collect(),
            governors: governors.to_vec(),
        })))
    }

    /// The lines, if they are still those of these words.
    pub(super) fn of_words(&self, words: &[String]) -> Option<&Lines> {
        let lines = self.0.as_deref()?;
        let rows = lines.rows.iter().map(|row| cells(row));
        let forms = rows.filter_map(|mut row| is_word(row.next()?).then(|| row.next())?);
        forms.eq(words.iter().map(String::as_str)).then_some(lines)
    }
}

impl PartialEq for Original {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
