//! Bounds on input, far above real use. They keep one record from exhausting time or memory.

use crate::Problem;

/// The most bytes of one line, row, JSON value or text: three times *War and Peace*.
pub const MAX_RECORD_BYTES: usize = 10_000_000;

/// The most tokens of one record. Prose reaches the limit on bytes first.
pub const MAX_RECORD_TOKENS: usize = 2_500_000;

/// The model reads this many characters of a token; the output has them all.
pub const MAX_TOKEN_CHARS: usize = 1_000;

/// How deep the arrays and objects of a JSON input may nest.
pub const MAX_JSON_DEPTH: usize = 100;

pub(crate) fn record_too_large() -> Problem {
    let megabytes = MAX_RECORD_BYTES / 1_000_000;
    let message = format!(
        "the record is over the limit of {megabytes} MB or {MAX_RECORD_TOKENS} tokens; \
         split it into paragraphs or chapters"
    );
    Problem::new("record_too_large", message)
}
