"""Records as a table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from . import _native
from ._record import Record

if TYPE_CHECKING:
    import pandas

_INTEGERS = ("sentence", "frame", "predicate_start", "predicate_end", "start", "end")


def to_dataframe(records: Record | Iterable[Record]) -> pandas.DataFrame:
    """A row for each argument, and one for each frame, record or error that has none.

    The columns are those of `rolecall label --to csv`. It needs pandas.
    """
    try:
        import pandas
    except ImportError as error:
        raise ImportError("rolecall.to_dataframe needs pandas: pip install pandas") from error
    if isinstance(records, Record):
        records = [records]
    rows = [row for record in records for row in _rows(record)]
    described = any(row.get(name) for row in rows for name in _native.DESCRIPTION_COLUMNS)
    columns = _native.COLUMNS + (_native.DESCRIPTION_COLUMNS if described else [])
    table = pandas.DataFrame(rows, columns=columns)
    return table.astype({"confidence": "float64", **dict.fromkeys(_INTEGERS, "Int64")})


def _rows(record: Record) -> Iterator[dict[str, object]]:
    if not isinstance(record, Record):
        raise TypeError(f"expected the records of a labeler, not {type(record).__name__}")
    if not record.frames:
        yield {"id": record.id, "error": record.error}
    for sentence_index, sentence in enumerate(record.sentences):
        for frame_index, frame in enumerate(sentence.frames):
            predicate = frame.predicate
            row = {
                "id": record.id,
                "sentence": sentence_index,
                "frame": frame_index,
                "predicate": predicate.text,
                "predicate_start": predicate.start,
                "predicate_end": predicate.end,
                "roleset": predicate.roleset,
                "kind": predicate.kind,
                "confidence": predicate.confidence,
                "roleset_description": predicate.description,
            }
            if not frame.arguments:
                yield row
            for argument in frame.arguments:
                yield row | {
                    "role": argument.role,
                    "argument": argument.text,
                    "start": argument.start,
                    "end": argument.end,
                    "confidence": argument.confidence,
                    "role_description": argument.description,
                }
