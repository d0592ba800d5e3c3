//! Inputs that are labelled already, and what tables of results need to know of inputs.

use serde_json::value::to_raw_value;

use super::{Content, Input, Options, prepare};
use crate::record::stored;
use crate::table::object::{Object, object};
use crate::table::{Carried, Survey};
use crate::{Document, Problem, Record};

/// Keeps of a stored record what labelling with these options would have kept.
pub(super) fn document(json: &str, options: &Options) -> Result<Document, Problem> {
    let mut document = stored::outcome(json).map_err(|it| Problem::new("invalid_input", it))??;
    for sentence in &mut document.sentences {
        let frames = &mut sentence.frames;
        frames.retain(|frame| options.predicates.include(frame.kind()));
        for frame in frames {
            frame.drop_arguments_below(options.min_confidence);
        }
    }
    Ok(document)
}

/// Whether an input is a record that `label` wrote; `None` if it could not be read.
pub fn is_stored(input: &Input) -> Option<bool> {
    let content = input.content.as_ref().ok()?;
    Some(matches!(content, Content::Stored(_)))
}

/// The record of an input without a model. One that still needs labelling is an error.
pub fn restore(mut input: Input, options: &Options) -> Record {
    if is_stored(&input) == Some(false) {
        let message = "this has no \"sentences\" with their \"frames\", though the file starts with \
                       a record that `rolecall label` wrote; keep texts in a file of their own";
        input.content = Err(Problem::new("invalid_input", message));
    }
    prepare::record(input, options).0
}

/// Copies the name of an input's file into its `meta`, as a stored record's `source` is copied.
pub fn with_source_column(mut input: Input) -> Input {
    let meta = Object::of(input.header.meta.as_ref().map(|meta| meta.get()));
    let source = input.header.source.as_deref().map(to_raw_value);
    if let Some(Ok(source)) = source
        && meta.get("source").is_none()
        && is_stored(&input) != Some(true)
    {
        input.header.meta = object(meta.entries().chain([("source", &*source)]));
    }
    input
}

impl Survey {
    /// Takes in an input that has its id.
    pub fn note_input(&mut self, input: &Input) {
        let [id, meta] = [&input.header.id, &input.header.meta].map(|it| Some(it.as_ref()?.get()));
        self.note(id.unwrap_or("null"), meta);
    }
}

impl Carried {
    /// The columns of some records.
    pub fn of(records: &[Record]) -> Self {
        let mut survey = Survey::default();
        for record in records {
            survey.note(record.id_json(), record.meta_json());
        }
        survey.carried().clone()
    }
}
