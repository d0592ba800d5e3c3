//! Semantic role labeling for English: who did what to whom, when and where.
//!
//! A [`Labeler`] finds the predicates of a text (verbs, and nouns and adjectives that act like
//! them), gives each its PropBank sense, and marks its arguments with their roles. The default
//! model is built in, so nothing is downloaded.
//!
//! ```no_run
//! let labeler = rolecall::Labeler::embedded()?;
//! let document = labeler.label("Ada gave Bob a book.")?;
//! for frame in document.frames() {
//!     for argument in frame.arguments() {
//!         println!("{} {} {}", frame.roleset(), argument.role(), argument.text());
//!     }
//! }
//! # Ok::<(), rolecall::Error>(())
//! ```
//!
//! # Results
//!
//! A [`Document`] has [`Sentence`]s, each with its [`Token`]s and [`Frame`]s. A frame is one
//! predicate with its [`Argument`]s. Each of these knows its place in the text, both in code
//! points (`chars`, as in the JSON record) and in bytes (`bytes`, for slicing a `&str`). The text
//! is never altered, whatever is normalised for the model.
//!
//! # Many texts
//!
//! [`Labeler::label_batch`] and [`Labeler::stream`] pack sentences into batches and use every
//! core. They return one [`Record`] for each input, in order. An input that cannot be used yields
//! a record with a [`Problem`], and the rest go on. Records implement `serde::Serialize`.
//!
//! ```no_run
//! use rolecall::{Labeler, Options};
//!
//! let labeler = Labeler::builder().threads(2).build()?;
//! let texts = ["Prices rose.", "Nobody was surprised."];
//! for record in labeler.stream(texts, &Options::default()) {
//!     match record?.document() {
//!         Ok(document) => println!("{} frames", document.frames().count()),
//!         Err(problem) => eprintln!("{problem}"),
//!     }
//! }
//! # Ok::<(), rolecall::Error>(())
//! ```
//!
//! # Your own tokens and predicates
//!
//! An [`Input`] may be prose, one sentence, or tokens, with or without the predicates to label.
//! [`Options`] choose the kinds of predicates, a least confidence and more, call by call.
//!
//! ```no_run
//! use rolecall::{Input, Labeler, Options};
//!
//! let input = Input::tokens(["Al", "co-wrote", "it"]).with_predicates([1]);
//! let document = Labeler::embedded()?.label_with(input, &Options::default())?;
//! assert_eq!(document.frames().count(), 1);
//! # Ok::<(), rolecall::Error>(())
//! ```
//!
//! # Features
//!
//! `builtin-models`, which is on by default, puts the models in the binary. Without it, give
//! [`LabelerBuilder::model`] a path.

mod constituent;
mod encoder;
mod engine;
mod error;
mod file;
mod input;
#[doc(hidden)]
pub mod internal;
mod labeler;
mod lexical;
mod read;
mod record;
mod senses;
mod statement;
mod store;
mod summary;
mod table;
mod text;
mod vector;
mod write;

pub use engine::{Decode, EngineKind, Explanation, Feature, Neighbour, Reason};
pub use error::{Error, Result};
pub use input::{Input, Options, Predicates};
pub use labeler::{Labeler, LabelerBuilder, Stream};
pub use record::{Argument, Document, Frame, Particle, Problem, Record, Sentence, Token};
pub use rolecall_corpus::PredicateKind;
pub use statement::{Statement, StatementOptions, Status};
pub use text::Abbreviations;
