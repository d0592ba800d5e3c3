//! Semantic role labeling for English: who did what to whom, when and where.
//!
//! A [`Labeler`] finds the predicates of a text (verbs, and nouns and adjectives that act like
//! them), gives each its PropBank sense, and marks its arguments with their roles. The default
//! model is built in, so nothing is downloaded.
//!
//! ```
//! let labeler = rolecall::Labeler::embedded()?;
//! let document = labeler.label("Ada gave Bob a book.")?;
//! let frame = document.frames().next().unwrap();
//! assert_eq!(frame.roleset(), "give.01");
//! let roles: Vec<_> = frame.arguments().iter().map(|it| (it.role(), it.text())).collect();
//! assert_eq!(roles, [("ARG0", "Ada"), ("ARG2", "Bob"), ("ARG1", "a book")]);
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
//! # Statements
//!
//! [`Document::statements`] turns frames into rows to count: who did what to whom, whether it is
//! negated, and who says so. [`StatementOptions`] add nouns, a speaker and aliases.
//!
//! ```
//! use rolecall::{Labeler, Status};
//!
//! let text = "The minister said that Congress refused to raise taxes.";
//! let statements = Labeler::embedded()?.label(text)?.statements();
//! let raise = statements.iter().find(|it| it.verb == "raise").unwrap();
//! assert_eq!(raise.agent_key.as_deref(), Some("congress"));
//! assert_eq!(raise.patient_key.as_deref(), Some("taxes"));
//! assert_eq!((raise.negated, raise.status), (true, Status::Reported));
//! assert_eq!(raise.reported_by.as_deref(), Some("minister"));
//! # Ok::<(), rolecall::Error>(())
//! ```
//!
//! # Many texts
//!
//! [`Labeler::label_batch`] and [`Labeler::stream`] pack sentences into batches and use every
//! core. They return one [`Record`] for each input, in order. An input that cannot be used yields
//! a record with a [`Problem`], and the rest go on. Records implement `serde::Serialize`.
//!
//! ```
//! use rolecall::{Input, Labeler, Options};
//!
//! let labeler = Labeler::builder().threads(2).build()?;
//! let lines = [r#"{"text": "Prices rose."}"#, "oops"];
//! let mut outcomes = Vec::new();
//! for record in labeler.stream(lines.map(Input::from_json), &Options::default()) {
//!     outcomes.push(match record?.document() {
//!         Ok(document) => Ok(document.sentences().len()),
//!         Err(problem) => Err(problem.code()),
//!     });
//! }
//! assert_eq!(outcomes, [Ok(1), Err("invalid_json")]);
//! # Ok::<(), rolecall::Error>(())
//! ```
//!
//! # Your own tokens and predicates
//!
//! An [`Input`] may be prose, one sentence, or tokens, with or without the predicates to label.
//! [`Options`] choose the kinds of predicates, a least confidence and more, call by call.
//!
//! ```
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

#![deny(missing_docs)]
// Without the trainers, the code that only they call is left for the linker to drop.
#![cfg_attr(not(feature = "training"), allow(dead_code))]

#[allow(missing_docs, reason = "only `internal` exports from it")]
mod constituent;
mod encoder;
mod engine;
mod error;
mod file;
mod input;
#[doc(hidden)]
pub mod internal;
mod labeler;
#[allow(missing_docs, reason = "only `internal` exports from it")]
mod lexical;
#[allow(missing_docs, reason = "only `internal` exports from it")]
mod read;
mod record;
mod senses;
mod statement;
#[allow(missing_docs, reason = "only `internal` exports from it")]
mod store;
#[allow(missing_docs, reason = "only `internal` exports from it")]
mod summary;
#[allow(missing_docs, reason = "only `internal` exports from it")]
mod table;
mod text;
mod vector;
#[allow(missing_docs, reason = "only `internal` exports from it")]
mod write;

pub use engine::{Decode, EngineKind, Explanation, Feature, Neighbour, Reason};
pub use error::{Error, Result};
pub use input::{Input, Options, Predicates};
pub use labeler::{Labeler, LabelerBuilder, Stream};
pub use record::{Argument, Document, Frame, Particle, Problem, Record, Sentence, Token};
pub use rolecall_corpus::PredicateKind;
pub use statement::{Statement, StatementOptions, Status};
pub use text::Abbreviations;
