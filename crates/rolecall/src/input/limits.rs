//! Bounds on input, far above real use. They keep one record from exhausting time or memory.

use crate::Problem;

/// The most bytes of one line, row, JSON value or text. A long novel has about three million.
pub const MAX_RECORD_BYTES: usize = 10_000_000;

/// The most bytes of a record that `label` wrote, which is far longer than its text.
pub const MAX_STORED_BYTES: usize = 40 * MAX_RECORD_BYTES;

/// A record's memory grows with its tokens and sentences; these keep it under 1 GB.
pub const MAX_RECORD_TOKENS: usize = 1_500_000;
pub const MAX_RECORD_SENTENCES: usize = 150_000;

/// The model reads this many characters of a token; the output has them all.
pub const MAX_TOKEN_CHARS: usize = 1_000;

/// How deep the arrays and objects of a JSON input may nest.
pub const MAX_JSON_DEPTH: usize = 100;

pub(crate) fn record_too_large() -> Problem {
    let megabytes = MAX_RECORD_BYTES / 1_000_000;
    let message = format!(
        "the record is over the limit of {megabytes} MB, {MAX_RECORD_TOKENS} tokens or \
         {MAX_RECORD_SENTENCES} sentences; split it into paragraphs or chapters"
    );
    Problem::new("record_too_large", message)
}
