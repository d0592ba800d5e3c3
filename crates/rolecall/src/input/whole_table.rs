//! A whole data frame as one JSON value, which pandas writes unless it is told otherwise.

use serde_json::value::RawValue;

use crate::Problem;
use crate::table::object::Object;

/// Adds what to do about it to the problem of a record that `is_table`.
pub(super) fn explain(problem: Problem, is_table: bool) -> Problem {
    if !is_table {
        return problem;
    }
    let message = format!(
        "{problem}. This looks like a whole table rather than one of its rows; write an object \
         for each row, in pandas with to_json(orient=\"records\", lines=True)"
    );
    Problem::new(problem.code(), message)
}

/// Whether it has columns or rows for values, or keeps its rows in a list beside other keys.
pub(super) fn is_one(object: &Object) -> bool {
    let is_nested = |(_, value): (&str, &RawValue)| value.get().starts_with(['{', '[']);
    let has_rows = |(_, value): (&str, &RawValue)| value.get().starts_with("[{");
    let is_tokens = ["tokens", "predicates"]
        .iter()
        .any(|key| object.get(key).is_some());
    let is_nested = !object.0.is_empty() && object.entries().all(is_nested);
    !is_tokens && (is_nested || object.entries().any(has_rows))
}

/// The same for an object that is too large to parse, by its first value.
pub(super) fn starts_like_one(json: &str) -> bool {
    let first = json.split_once(':').filter(|_| json.starts_with('{'));
    first.is_some_and(|(_, value)| value.trim_start().starts_with(['{', '[']))
}
