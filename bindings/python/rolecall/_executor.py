"""What runs in the Python workers of Spark's executors."""

from __future__ import annotations

import functools
import json
import os
import typing
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from . import _native
from ._inputs import Unreadable
from ._labeler import Engine, Labeler, load
from ._statement import statement_columns
from ._stream import make_job, stream

if TYPE_CHECKING:
    import pandas

# Results are some twenty times the size of their texts, and Spark sends 10,000 texts at a time.
_CHARACTERS_PER_BATCH = 4_000_000


def iterator_udf(function: Any) -> Any:
    import pandas
    from pyspark.sql.pandas.functions import pandas_udf

    # Spark reads the kind of a function from these, and pandas is not imported at the top.
    batches = typing.Iterator[pandas.Series]
    function.__annotations__ = {"batches": batches, "return": batches}
    # PySpark's stubs know only the older form, which names the kind.
    udf = pandas_udf(function, "string")  # type: ignore[call-overload]
    # Otherwise Spark may label each text twice: once for a filter, and again for the result.
    return udf.asNondeterministic()


def task_cores() -> int:
    from pyspark import TaskContext

    task = TaskContext.get()
    return max(1, int(task.cpus())) if task else 1


@functools.lru_cache(maxsize=4)
def loaded_labeler(
    model: str | None, frames: str | None, engine: Engine | None, threads: int
) -> Labeler:
    """Spark keeps a worker's process from one task to the next, and with it this cache."""
    return load(_locate(model), engine=engine, threads=threads, frames=_locate(frames))


def _locate(path: str | None) -> str | None:
    from pyspark import SparkFiles

    if path is None or os.path.exists(path):
        return path
    sent = SparkFiles.get(os.path.basename(path))
    return sent if os.path.exists(sent) else path


def records_of_batches(
    batches: Iterable[pandas.Series[Any]], labeler: Labeler, options: dict[str, Any]
) -> Iterator[pandas.Series[Any]]:
    texts = (_decoded(value) for batch in batches for value in batch)
    return _in_batches(stream(labeler._native, texts, make_job(options)))


def statements_of_batches(
    batches: Iterable[pandas.Series[Any]], maker: _native.Statements
) -> Iterator[pandas.Series[Any]]:
    """An array of JSON objects for each JSON record."""
    names = statement_columns()
    tables = (maker.rows(record.decode(errors="replace")) for batch in batches for record in batch)
    return _in_batches(
        json.dumps([dict(zip(names, row, strict=True)) for row in rows]) for rows in tables
    )


def _in_batches(results: Iterable[str]) -> Iterator[pandas.Series[Any]]:
    import pandas

    lines: list[str] = []
    characters = 0
    for line in results:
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
