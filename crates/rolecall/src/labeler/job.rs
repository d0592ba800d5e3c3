//! Labelling step by step on the caller's threads, so that a server can mix, interleave and drop
//! calls. The records are those of [`Labeler::label_batch`].

use super::batch::{self, Piece};
use super::{Input, Labeler, Options};
use crate::{EngineKind, Predicates, Record, Result};

/// Inputs that are cut into pieces, each a sentence or part of a long one, and wait for answers.
pub struct Job {
    labeler: Labeler,
    options: Options,
    records: Vec<Record>,
    pieces: Vec<Piece>,
    given: Vec<Option<Vec<usize>>>,
}

/// What the engine made of one piece.
pub struct Answer(batch::Answer);

impl Job {
    /// Inputs keep the ids that they have.
    pub fn new(labeler: &Labeler, inputs: Vec<Input>, options: Options) -> Result<Self> {
        options.validate()?;
        batch::check_engine(&labeler.0, &options)?;
        let (mut records, mut pieces, mut given) = (Vec::new(), Vec::new(), Vec::new());
        for (index, input) in inputs.into_iter().enumerate() {
            let (record, its_pieces, predicates) = batch::plan(&labeler.0, index, input, &options);
            records.push(record);
            pieces.extend(its_pieces);
            given.push(predicates);
        }
        Ok(Self {
            labeler: labeler.clone(),
            options,
            records,
            pieces,
            given,
        })
    }

    pub fn pieces(&self) -> usize {
        self.pieces.len()
    }

    pub fn words(&self, piece: usize) -> usize {
        self.pieces[piece].tokens.len()
    }

    /// Takes an answer for each piece, in order.
    pub fn finish(mut self, answers: Vec<Answer>) -> Vec<Record> {
        let answers = answers.into_iter().map(|answer| answer.0);
        batch::place(
            &mut self.records,
            self.pieces.iter().zip(answers),
            &self.options,
        );
        batch::finish(&self.labeler.0, &mut self.records, self.given);
        self.records
    }
}

/// Labels pieces of this labeler's jobs as one batch, best of [`batch_words`].
pub fn answer_pieces(labeler: &Labeler, pieces: &[(&Job, usize)]) -> Result<Vec<Answer>> {
    let questions = pieces
        .iter()
        .map(|&(job, piece)| (&job.records[..], &job.pieces[piece], &job.options));
    let answers = batch::answer_each(&labeler.0, &Vec::from_iter(questions))?;
    Ok(answers.into_iter().map(Answer).collect())
}

pub fn batch_words(labeler: &Labeler) -> usize {
    labeler.0.engine.batch_words()
}

pub fn engine_of(labeler: &Labeler) -> EngineKind {
    labeler.0.engine.kind()
}

pub fn has_descriptions(labeler: &Labeler) -> bool {
    labeler.0.glossary.is_some()
}

/// Drops the frames of other kinds, for a caller who needed all of them first.
pub fn keep_predicates(record: &mut Record, kinds: Predicates) {
    for sentence in record.outcome.iter_mut().flat_map(|it| &mut it.sentences) {
        sentence.frames.retain(|frame| kinds.include(frame.kind()));
    }
}
