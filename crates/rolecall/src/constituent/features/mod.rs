//! From a tree to features: attributes of a predicate and a candidate, and templates over them.

mod attribute;
mod candidate;
mod predicate;
mod template;

pub(super) use attribute::{Attribute, Values};
pub(super) use candidate::{describe_candidate, describe_slot};
pub(super) use predicate::{Predicate, describe_roleset, describe_verb};
pub(super) use template::Key;
pub use template::Templates;

/// The value of an attribute of something that is not there.
const ABSENT: &str = "-";

/// The most sisters or children that one attribute lists.
const MAX_LISTED: usize = 6;
