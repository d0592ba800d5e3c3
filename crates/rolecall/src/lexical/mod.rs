//! The default engine, after "Span-based Semantic Role Labeling as Lexicalized Constituency
//! Tree Parsing". Equation and section numbers are that paper's.

mod architecture;
mod calibration;
mod decode;
mod file;
mod heads;
mod predicates;
mod prior;
mod pruning;
mod roles;
mod skeleton;
#[cfg(feature = "training")]
pub(crate) mod training;

#[cfg(feature = "training")]
pub use architecture::Architecture;
use architecture::Rows;
use decode::Decoder;
use file::Settings;
use heads::Heads;
use rolecall_nn::Batch;
use rolecall_nn::inference::Scratch;

use crate::encoder::Encoder;
use crate::encoder::file::TOKENIZER;
use crate::encoder::spares::Spares;
use crate::encoder::subwords::{Encoded, Subwords};
use crate::engine::{Analysis, Engine, Query};
use crate::store::container::Container;
use crate::store::hub::DownloadProgress;
use crate::{Error, Result};

pub(crate) struct LexicalEngine {
    subwords: Subwords,
    encoder: Encoder,
    heads: Heads,
    workspaces: Spares<Workspace>,
}

#[derive(Default)]
struct Workspace {
    encoded: Encoded,
    batch: Batch,
    scratch: Scratch,
    rows: Vec<f32>,
    decoder: Decoder,
}

impl LexicalEngine {
    pub fn load(container: &Container, progress: DownloadProgress) -> Result<Self> {
        let settings = Settings::read(container)?;
        // Parsing the vocabulary takes about as long as packing the weights, so they overlap.
        let (vocabulary, encoder) = std::thread::scope(|scope| {
            let vocabulary = scope.spawn(|| -> Result<_> {
                let subwords =
                    Subwords::new(container.bytes(TOKENIZER)?, settings.encoder.positions);
                Ok((
                    subwords.map_err(|cause| container.damaged(cause))?,
                    settings.read_heads(container)?,
                ))
            });
            let encoder = Encoder::load(
                container,
                &settings.of_encoder(),
                settings.network().towers,
                progress,
            );
            (vocabulary.join(), encoder)
        });
        let (subwords, heads) =
            vocabulary.map_err(|_| container.damaged("its tokenizer cannot be read"))??;
        Ok(Self {
            subwords,
            encoder: encoder?,
            heads,
            workspaces: Spares::default(),
        })
    }

    /// Runs the network over `sentences`, and `read` on their rows.
    fn with_rows<T: Default>(
        &self,
        sentences: &[&[&str]],
        read: impl FnOnce(Vec<Rows>, &mut Decoder) -> T,
    ) -> Result<T> {
        if sentences.is_empty() {
            return Ok(T::default());
        }
        self.workspaces.with(|work| {
            work.batch.clear();
            for words in sentences {
                self.subwords.encode(words, &mut work.encoded);
                if work.encoded.firsts.len() < words.len() {
                    return Err(Error::Input(format!(
                        "a sentence of {} words does not fit the encoder",
                        words.len()
                    )));
                }
                work.batch.push(&work.encoded.ids, &work.encoded.firsts);
            }
            self.encoder
                .forward(&work.batch, &mut work.scratch, &mut work.rows)?;
            let lengths = sentences.iter().map(|words| words.len());
            let rows = Rows::split(&work.rows, self.heads.layout.width, lengths);
            Ok(read(rows, &mut work.decoder))
        })
    }
}

impl Engine for LexicalEngine {
    fn analyse(&self, queries: &[Query]) -> Result<Vec<Analysis>> {
        let sentences: Vec<_> = queries.iter().map(|query| query.words).collect();
        self.with_rows(&sentences, |rows, decoder| {
            (queries.iter().zip(rows))
                .map(|(query, rows)| decoder.decode(&self.heads, rows, query))
                .collect()
        })
    }

    fn words_that_fit(&self, words: &[&str]) -> usize {
        self.subwords.words_that_fit(words)
    }

    fn batch_words(&self) -> usize {
        self.encoder.batch_words()
    }
}
