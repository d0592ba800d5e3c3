"""Counts of statements."""

from __future__ import annotations

import csv
import io
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, cast

from . import _native
from ._inputs import present, to_json
from ._statement import Status, statement_columns
from ._table import import_pandas

if TYPE_CHECKING:
    import pandas

# Between chunks, memory is freed and Ctrl-C is noticed.
_ROWS_PER_CHUNK = 20_000


class Summary:
    """What `rolecall.summary` counted. A notebook shows it as a report, and `print` as text."""

    def __init__(self, counts: _native.Summary) -> None:
        self._counts = counts

    def to_html(self) -> str:
        """The report as a whole page, which makes no outside request."""
        return self._counts.render("html")

    def to_graphml(self) -> str:
        """The graph of who acts on whom, for `networkx.parse_graphml` or Gephi."""
        return self._counts.render("graphml")

    def to_dataframe(self) -> pandas.DataFrame:
        """The counts as edges from agent to patient, as `rolecall summary --to csv` gives them."""
        edges = [json.loads(line) for line in io.StringIO(self._counts.render("jsonl"))]
        names = edges[0] if edges else next(csv.reader(io.StringIO(self._counts.render("csv"))))
        table: pandas.DataFrame = import_pandas("summary").DataFrame(edges, columns=list(names))
        return table

    def _repr_html_(self) -> str:
        return self._counts.render("html_fragment")

    def __repr__(self) -> str:
        return self._counts.render("pretty")


def summary(
    table: object,
    *,
    by: str | None = None,
    about: str | None = None,
    status: Status | Iterable[Status] | None = None,
    min_confidence: float | None = None,
    top: int | None = None,
) -> Summary:
    """The most frequent agents, patients, verbs and statements, affirmed beside negated.

    Args:
        table: what `rolecall.statements` gives; the same as a table of Arrow, Polars or Spark; a
            list of statements; or the path of a file of them. All but a path need pandas.
        by: a column whose groups, or whose years if it holds dates, are compared.
        about: keeps the statements that have this key as their agent, patient or recipient.
        status: keeps the statements with this status, or with one of these.
        min_confidence: keeps the statements that are at least this sure.
        top: the length of the report's lists. The default is 15.
    """
    statuses = [status] if isinstance(status, str) else list(status or ())
    settings = {"by": by, "about": about, "status": statuses, "top": top}
    options = to_json(present(settings | {"min_confidence": min_confidence}))
    if isinstance(table, str | os.PathLike):
        return Summary(_native.Summary.of_file(options, table))
    frame = _as_dataframe(table)
    names = [str(name) for name in frame.columns]
    wanted = {name.strip().lower() for name in (*_native.SUMMARY_COLUMNS, by) if name}
    places = [place for place, name in enumerate(names) if name.strip().lower() in wanted]
    given = [names[place] for place in places]
    return Summary(_native.Summary.of_rows(options, names, given, _rows(frame, places)))


def _as_dataframe(table: Any) -> pandas.DataFrame:
    frame_type = import_pandas("summary").DataFrame
    if hasattr(type(table), "to_pandas"):
        table = table.to_pandas()
    elif hasattr(type(table), "toPandas"):
        table = table.toPandas()
    elif isinstance(table, Iterable) and not isinstance(table, frame_type):
        rows = list(table)
        if all(isinstance(row, Mapping) for row in rows):
            table = frame_type(rows, columns=None if rows else statement_columns())
    if not isinstance(table, frame_type):
        raise TypeError(
            f"expected a table of statements, not {type(table).__name__}; "
            "make one with rolecall.statements(records)"
        )
    return cast("pandas.DataFrame", table)


def _rows(frame: pandas.DataFrame, places: list[int]) -> Iterator[tuple[str, ...]]:
    """The texts of the columns at these places."""
    for start in range(0, len(frame), _ROWS_PER_CHUNK):
        chunk = frame.iloc[start : start + _ROWS_PER_CHUNK]
        yield from zip(*(_texts(chunk.iloc[:, place]) for place in places), strict=True)


def _texts(column: pandas.Series[Any]) -> list[str]:
    # One missing value turns a column of integers into floats, which this turns back.
    column = column.convert_dtypes()
    texts = column.astype("string").fillna("")
    return (texts.str.lower() if column.dtype.kind == "b" else texts).tolist()
