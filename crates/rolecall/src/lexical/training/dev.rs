//! Dev data: scores for picking the best epoch, and outcomes for fitting confidences.

use std::path::Path;

use rayon::prelude::*;
use rolecall_corpus::score::{Scores, score};
use rolecall_corpus::{Frame, Sentence, Span};
use rolecall_nn::Batch;

use super::learner::Learner;
use crate::encoder::spares::Spares;
use crate::encoder::subwords::{Encoded, Subwords};
use crate::engine::{Analysis, Engine, FoundFrame, Query};
use crate::lexical::architecture::Rows;
use crate::lexical::calibration::{Calibration, Calibrator, Evidence};
use crate::lexical::decode::Decoder;
use crate::lexical::heads::Heads;
use crate::{Decode, Error, Result};

const BATCH_SENTENCES: usize = 128;
/// The labeler would cut a longer sentence into pieces.
const MOST_WORDS: usize = 256;
/// Confidences are fitted on a wider net than decoding keeps.
const FITTING_THRESHOLD: f32 = 0.2;
/// A fit on fewer arguments would be noise, and would move the threshold of decoding with it.
const FEWEST_OUTCOMES: usize = 200;

pub(super) struct DevSet {
    pub name: String,
    pub sentences: Vec<Sentence>,
    encoded: Vec<Encoded>,
    pub left_out: usize,
    decode: Decode,
}

/// A frame as the corpus formats and the scorer hold it.
pub(super) fn corpus_frame(found: &FoundFrame) -> Frame {
    let arguments = found.arguments.iter();
    Frame::new(
        found.predicate,
        &found.lemma,
        &found.roleset,
        found.particles.iter().copied(),
        arguments.map(|it| Span::new(&it.role, it.words.start, it.words.end)),
    )
}

/// What a query borrows from a sentence.
struct Question<'a> {
    words: Vec<&'a str>,
    predicates: Option<Vec<usize>>,
}

impl<'a> Question<'a> {
    fn new(sentence: &'a Sentence, given: bool) -> Self {
        let predicates = given.then(|| {
            sentence
                .frames
                .iter()
                .map(|frame| frame.predicate)
                .collect()
        });
        Self {
            words: sentence.words.iter().map(String::as_str).collect(),
            predicates,
        }
    }

    fn query(&self, decode: Decode) -> Query<'_> {
        let mut query = Query {
            words: &self.words,
            ..Query::default()
        };
        (query.predicates, query.decode) = (self.predicates.as_deref(), decode);
        query
    }
}

/// Labels sentences that fit the engine, on the current pool.
pub(super) fn analyse(
    engine: &dyn Engine,
    sentences: &[&Sentence],
    given: bool,
    decode: Decode,
) -> Result<Vec<Analysis>> {
    let batches = sentences
        .par_chunks(engine.batch_words().div_ceil(16))
        .map(|batch| {
            let questions: Vec<_> = batch
                .iter()
                .map(|sentence| Question::new(sentence, given))
                .collect();
            engine.analyse(
                &questions
                    .iter()
                    .map(|question| question.query(decode))
                    .collect::<Vec<_>>(),
            )
        });
    Ok(batches
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect())
}

impl DevSet {
    pub fn read(path: &Path, subwords: &Subwords, decode: Decode) -> Result<Self> {
        let mut set = Self {
            name: path.display().to_string(),
            sentences: Vec::new(),
            encoded: Vec::new(),
            left_out: 0,
            decode,
        };
        super::data::read(path, |sentence| {
            let mut encoded = Encoded::default();
            subwords.encode(&sentence.words, &mut encoded);
            if (1..=MOST_WORDS).contains(&sentence.words.len())
                && encoded.firsts.len() == sentence.words.len()
            {
                set.sentences.push(sentence);
                set.encoded.push(encoded);
            } else {
                set.left_out += 1;
            }
            Ok(())
        })?;
        Ok(set)
    }

    /// Whether every predicate is marked, so that end-to-end scores mean something.
    pub fn is_complete(&self) -> bool {
        self.sentences.iter().all(|sentence| !sentence.partial)
    }

    /// Runs the network over the set, and `each` on every sentence's rows.
    fn map<T: Send>(
        &self,
        learner: &mut Learner,
        each: impl Fn(&mut Decoder, &Heads, Rows, &Sentence) -> T + Sync,
    ) -> Result<Vec<T>> {
        let (mut batch, mut values, mut results) = (Batch::default(), Vec::new(), Vec::new());
        let decoders = Spares::default();
        for (sentences, encoded) in self
            .sentences
            .chunks(BATCH_SENTENCES)
            .zip(self.encoded.chunks(BATCH_SENTENCES))
        {
            batch.clear();
            encoded
                .iter()
                .for_each(|encoded| batch.push(&encoded.ids, &encoded.firsts));
            learner.network.forward(&batch, None, &mut values)?;
            let heads = &learner.heads;
            let rows = Rows::split(
                &values,
                heads.layout.width,
                sentences.iter().map(|sentence| sentence.words.len()),
            );
            let pairs = rows.into_par_iter().zip(sentences);
            results.par_extend(pairs.map(|(rows, sentence)| {
                decoders.with(|decoder| each(decoder, heads, rows, sentence))
            }));
        }
        Ok(results)
    }

    fn score(&self, analyses: Vec<Analysis>) -> Result<Scores> {
        let predicted: Vec<_> = (self.sentences.iter().zip(analyses))
            .map(|(gold, analysis)| Sentence {
                words: gold.words.clone(),
                frames: analysis.frames.iter().map(corpus_frame).collect(),
                ..Sentence::default()
            })
            .collect();
        score(&self.sentences, &predicted)
            .map_err(|error| Error::Input(format!("{}: {error}", self.name)))
    }

    /// In f32, with predicates given or end to end.
    pub fn score_learner(&self, learner: &mut Learner, given: bool) -> Result<Scores> {
        self.score(self.map(learner, |decoder, heads, rows, sentence| {
            decoder.decode(
                heads,
                rows,
                &Question::new(sentence, given).query(self.decode),
            )
        })?)
    }

    pub fn score_engine(&self, engine: &dyn Engine, given: bool) -> Result<Scores> {
        self.score(analyse(
            engine,
            &self.sentences.iter().collect::<Vec<_>>(),
            given,
            self.decode,
        )?)
    }
}

/// Fits the learner's confidences to how often it is right on `sets`, and returns whether they
/// were large enough for that.
pub(super) fn calibrate(learner: &mut Learner, sets: &[DevSet]) -> Result<bool> {
    let before = learner.heads.calibration;
    learner.heads.calibration = Calibration {
        threshold: FITTING_THRESHOLD,
        ..Calibration::default()
    };
    let (mut arguments, mut predicates) = (Vec::new(), Vec::new());
    for set in sets {
        let outcomes = set.map(learner, |decoder, heads, rows, sentence| {
            let frame_at = |word| sentence.frames.iter().find(|frame| frame.predicate == word);
            let mut arguments = Vec::new();
            decoder.decode_observed(
                heads,
                rows,
                &Question::new(sentence, true).query(Decode::Marginal),
                |choice| {
                    let span = Span::new(
                        &heads.labels.roles[choice.role],
                        choice.span.start,
                        choice.span.end + 1,
                    );
                    arguments.push((
                        choice.evidence,
                        frame_at(choice.span.predicate)
                            .is_some_and(|frame| frame.spans.contains(&span)),
                    ));
                },
            );
            let predicates: Vec<_> = (0..rows.len())
                .filter(|_| !sentence.partial)
                .map(|word| {
                    (
                        Evidence::of_predicate(rows.get(word, heads.layout.predicate)[0]),
                        frame_at(word).is_some(),
                    )
                })
                .collect();
            (arguments, predicates)
        })?;
        for outcome in outcomes {
            arguments.extend(outcome.0);
            predicates.extend(outcome.1);
        }
    }
    if arguments.len() < FEWEST_OUTCOMES {
        learner.heads.calibration = before;
        return Ok(false);
    }
    let (arguments, predicates) = rayon::join(
        || Calibrator::fit(&arguments),
        || Calibrator::fit(&predicates),
    );
    learner.heads.calibration = Calibration {
        arguments,
        predicates,
        ..Calibration::default()
    };
    Ok(true)
}
