"""Labels a column of a Spark DataFrame."""

from __future__ import annotations

import functools
import os
import typing
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ._inputs import Unreadable
from ._labeler import Decode, Engine, Labeler, Path, Predicates, load
from ._stream import make_job, stream

if TYPE_CHECKING:
    import pandas
    from pyspark.sql import Column, DataFrame

__all__ = ["label"]

# Results are some twenty times the size of their texts, and Spark sends 10,000 texts at a time.
_CHARACTERS_PER_BATCH = 4_000_000

_OFFSETS = "start: int, end: int"
_PARTICLE = f"struct<text: string, token: int, {_OFFSETS}>"
_PREDICATE = (
    f"struct<text: string, token: int, {_OFFSETS}, lemma: string, roleset: string, kind: string, "
    f"confidence: double, particles: array<{_PARTICLE}>, description: string>"
)
_ARGUMENT = (
    f"struct<role: string, text: string, tokens: array<int>, {_OFFSETS}, head: int, "
    "confidence: double, description: string>"
)
_SENTENCE = (
    f"struct<{_OFFSETS}, tokens: array<struct<text: string, {_OFFSETS}>>, "
    f"frames: array<struct<predicate: {_PREDICATE}, arguments: array<{_ARGUMENT}>>>>"
)
_RECORD = (
    f"struct<sentences: array<{_SENTENCE}>, warnings: array<struct<code: string, message: string>>,"
    " error: string, code: string>"
)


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
) -> DataFrame:
    """Adds the column `output`: a struct of a record's `sentences`, `warnings`, `error` and `code`.

    A null or unreadable text gets an `error`, and the job goes on. `tokens=False` leaves out the
    lists of tokens. The other options are those of `rolecall.load` and `Labeler.pipe`; `model` and
    `frames` are paths on the executors, or the names of what was sent with `--files`.
    """
    from pyspark.sql import functions

    texts = functions.col(column) if isinstance(column, str) else column
    kind = df.select(texts).schema[0].dataType.simpleString()
    if kind not in ("string", "void") and not kind.startswith("string "):
        raise TypeError(f"expected a column of strings, not {kind}")
    options = {"predicates": predicates, "decode": decode, "min_confidence": min_confidence}
    options |= {"split": split, "max_words": max_words, "tokens": tokens}
    # Wrong options should fail here and now, not in every task.
    make_job(options)
    paths = [None if path is None else os.fspath(path) for path in (model, frames)]

    def label_batches(batches: Iterable[pandas.Series[Any]]) -> Iterator[pandas.Series[Any]]:
        return _label_batches(batches, _labeler(*paths, engine, _task_cores()), options)

    udf = _iterator_udf(label_batches)
    # As bytes, since one string that is not UTF-8 would otherwise fail its whole task in Arrow.
    return df.withColumn(output, functions.from_json(udf(texts.cast("binary")), _RECORD))


def _iterator_udf(function: Any) -> Any:
    import pandas
    from pyspark.sql.pandas.functions import pandas_udf

    # Spark reads the kind of a function from these, and pandas is not imported at the top.
    batches = typing.Iterator[pandas.Series]
    function.__annotations__ = {"batches": batches, "return": batches}
    # PySpark's stubs know only the older form, which names the kind.
    udf = pandas_udf(function, "string")  # type: ignore[call-overload]
    # Otherwise Spark may label each text twice: once for a filter, and again for the result.
    return udf.asNondeterministic()


def _task_cores() -> int:
    from pyspark import TaskContext

    task = TaskContext.get()
    return max(1, int(task.cpus())) if task else 1


@functools.lru_cache(maxsize=4)
def _labeler(model: str | None, frames: str | None, engine: Engine | None, threads: int) -> Labeler:
    """Spark keeps a worker's process from one task to the next, and with it this cache."""
    return load(_locate(model), engine=engine, threads=threads, frames=_locate(frames))


def _locate(path: str | None) -> str | None:
    from pyspark import SparkFiles

    if path is None or os.path.exists(path):
        return path
    sent = SparkFiles.get(os.path.basename(path))
    return sent if os.path.exists(sent) else path


def _label_batches(
    batches: Iterable[pandas.Series[Any]], labeler: Labeler, options: dict[str, Any]
) -> Iterator[pandas.Series[Any]]:
    import pandas

    texts = (_decoded(value) for batch in batches for value in batch)
    lines: list[str] = []
    characters = 0
    for line in stream(labeler._native, texts, make_job(options)):
        lines.append(line)
        characters += len(line)
        if characters >= _CHARACTERS_PER_BATCH:
            yield pandas.Series(lines, dtype=object)
            lines, characters = [], 0
    if lines:
        yield pandas.Series(lines, dtype=object)


def _decoded(value: object) -> str | Unreadable | None:
    try:
        return value.decode() if isinstance(value, bytes | bytearray) else None
    except UnicodeDecodeError as error:
        return Unreadable(f"the text is not UTF-8: see its byte {error.start}")
