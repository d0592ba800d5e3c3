"""Labels a column of a Spark DataFrame, and turns it into statements."""

from __future__ import annotations

import dataclasses
import os
import types
import typing
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from . import _native
from ._abbreviations import Abbreviations, listed
from ._errors import OptionsError
from ._executor import (
    iterator_udf,
    loaded_labeler,
    records_of_batches,
    statements_of_batches,
    task_cores,
)
from ._labeler import Decode, Engine, Path, Predicates
from ._record import Frame, Record
from ._statement import Aliases, carried_to_statements, statement_options
from ._stream import make_job

if TYPE_CHECKING:
    import pandas
    from pyspark.sql import Column, DataFrame

__all__ = ["label", "statements"]

# A row has its own id, text and other columns, and `label` has no option to explain.
_LEFT_OUT = {Record: ("id", "text", "meta"), Frame: ("explanation",)}
_TYPES = {"boolean": "boolean", "float": "double", "integer": "bigint", "text": "string"}


def label(
    df: DataFrame,
    column: str | Column = "text",
    *,
    output: str = "roles",
    model: Path | None = None,
    engine: Engine | None = None,
    frames: Path | None = None,
    predicates: Predicates | None = None,
    decode: Decode | None = None,
    min_confidence: float | None = None,
    split: bool | None = None,
    max_words: int | None = None,
    tokens: bool | None = None,
    abbreviations: Abbreviations | None = None,
) -> DataFrame:
    """Adds the column `output`: a struct of a record's `sentences`, `warnings`, `error` and `code`.

    A null or unreadable text gets an `error`, and the job goes on. `tokens=False` leaves out the
    lists of tokens. The other options are those of `rolecall.load` and `Labeler.pipe`; `model` and
    `frames` are paths on the executors, or the names of what was sent with `--files`, while
    a file of `abbreviations` is read on the driver.
    """
    from pyspark.sql import functions

    texts = _column(column)
    kind = df.select(texts).schema[0].dataType.simpleString()
    if kind not in ("string", "void") and not kind.startswith("string "):
        raise TypeError(f"expected a column of strings, not {kind}")
    options: dict[str, object] = {
        "predicates": predicates,
        "decode": decode,
        "min_confidence": min_confidence,
    }
    options |= {"split": split, "max_words": max_words, "tokens": tokens}
    options |= {"abbreviations": listed(abbreviations)}
    # Wrong options should fail here and now, not in every task.
    make_job(options)
    paths = [None if path is None else os.fspath(path) for path in (model, frames)]

    def label_batches(batches: Iterable[pandas.Series[Any]]) -> Iterator[pandas.Series[Any]]:
        return records_of_batches(batches, loaded_labeler(*paths, engine, task_cores()), options)

    udf = iterator_udf(label_batches)
    # As bytes, since one string that is not UTF-8 would otherwise fail its whole task in Arrow.
    return df.withColumn(output, functions.from_json(udf(texts.cast("binary")), _sql_type(Record)))


def statements(
    df: DataFrame,
    column: str | Column = "text",
    *,
    roles: str = "roles",
    id_field: str | None = None,
    nouns: bool = False,
    speaker_field: str | None = None,
    aliases: Aliases | None = None,
    **options: Any,
) -> DataFrame:
    """A row for each statement and each error, with the other columns of `df` as they are.

    If `df` has the column `roles` from `label`, nothing is labelled again; otherwise `options` go
    to `label`. `id` is the column `id_field`, or else `id`, or else a distinct number. The rest is
    as in `rolecall.statements`; a file of `aliases` is read on the driver.
    """
    from pyspark.sql import functions

    if id_field is None and _has(df, "id"):
        id_field = "id"
    ids = functions.monotonically_increasing_id() if id_field is None else _named(df, id_field)
    meta = [_named(df, "clusters").alias("clusters")] if _has(df, "clusters") else []
    if speaker_field is not None:
        meta.append(_named(df, speaker_field).cast("string").alias("speaker"))
    rules = statement_options(nouns, speaker_field and "speaker", aliases)
    # Wrong options should fail here and now, not in every task.
    _native.Statements(rules)

    is_labelled = dict(df.dtypes).get(roles, "").startswith("struct<sentences:")
    if is_labelled and options:
        raise OptionsError(f"{roles!r} is labelled already; drop it to use {', '.join(options)}")
    used = [column, id_field, roles if is_labelled else None]
    gone = {name.lower() for name in used if isinstance(name, str)}
    others = carried_to_statements(name for name in df.columns if name.lower() not in gone)
    carried = [_named(df, name).alias(alias) for name, alias in others.items()]
    if not is_labelled:
        roles = "rolecall_roles"
        df = label(df, column, output=roles, **options)

    parts = [_named(df, roles)[name].alias(name) for name in ("sentences", "error")]
    parts += [functions.struct(*meta).alias("meta")] if meta else []
    records = functions.struct(_column(column).alias("text"), *parts)
    # The ids are made before the rows are spread, since a record's rows share one.
    df = df.withColumns({"rolecall_id": ids, "rolecall_rows": _statement_rows(records, rules)})
    return df.select(df["rolecall_id"].alias("id"), functions.inline("rolecall_rows"), *carried)


def _statement_rows(records: Column, rules: str) -> Column:
    """An array of structs for each record."""
    from pyspark.sql import functions

    def statement_batches(batches: Iterable[pandas.Series[Any]]) -> Iterator[pandas.Series[Any]]:
        return statements_of_batches(batches, _native.Statements(rules))

    rows = iterator_udf(statement_batches)(functions.to_json(records).cast("binary"))
    row = ",".join(f"{name}:{_TYPES[kind]}" for name, kind in _native.Statements.columns)
    return functions.from_json(rows, f"array<struct<{row}>>")


def _sql_type(hint: Any) -> str:
    """Spark's name for the type of one of the record's classes or fields."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is types.UnionType:
        return _sql_type(arguments[0])
    if origin is list:
        return f"array<{_sql_type(arguments[0])}>"
    if origin is typing.Literal:
        return "string"
    if hint in (int, float, str):
        return {int: "int", float: "double", str: "string"}[hint]
    hints = typing.get_type_hints(hint)
    names = (field.name for field in dataclasses.fields(hint))
    kept = (name for name in names if name not in _LEFT_OUT.get(hint, ()))
    return "struct<" + ",".join(f"{name}:{_sql_type(hints[name])}" for name in kept) + ">"


def _column(column: str | Column) -> Column:
    from pyspark.sql import functions

    return functions.col(column) if isinstance(column, str) else column


def _has(df: DataFrame, name: str) -> bool:
    return name.lower() in (column.lower() for column in df.columns)


def _named(df: DataFrame, name: str) -> Column:
    """The column of this very name, in which a period does not mean a field."""
    if not _has(df, name):
        raise OptionsError(f"there is no column {name!r}; the columns are {df.columns}")
    return _column("`" + name.replace("`", "``") + "`")
