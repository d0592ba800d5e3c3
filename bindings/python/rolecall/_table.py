"""Records as pandas tables. The native module makes the rows, and the input's columns join here."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._given import Given, carried_names
from ._inputs import present, record_json
from ._notices import warn
from ._record import Record
from ._statement import Aliases, carried_to_statements, statement_options
from ._stored import stored_record

if TYPE_CHECKING:
    import pandas

_DTYPES = {"boolean": "boolean", "float": "float64", "integer": "Int64"}
_RECORD_KEYS = {"line", *(field.name for field in dataclasses.fields(Record))}


def statements(
    records: Record | Iterable[object],
    *,
    nouns: bool = False,
    speaker_field: str | None = None,
    aliases: Aliases | None = None,
) -> pandas.DataFrame:
    """Who did what to whom: a row for each event, agent and patient, and one for each error.

    The columns are those of `rolecall statements`, and then the input's own. It needs pandas.

    Args:
        records: a labeler's records, the same as dicts from JSON, or labelled spaCy documents.
            An input's `clusters` of `[start, end]` give a pronoun the key of what it stands for.
        nouns: whether events that a noun names get rows too.
        speaker_field: the input's column that is the key of *I* and *me*.
        aliases: keys with the ones to use instead: a dict, or the path of a table of two columns.
    """
    import_pandas("statements")
    table = _Table(_native.Statements(statement_options(nouns, speaker_field, aliases)), records)
    # Not an error, which would throw away the labelling that a pipe has done by now.
    if table.inputs and speaker_field and speaker_field.lower() not in map(str.lower, table.names):
        warn(f"no record has the speaker's column {speaker_field!r}; they have {table.names}")
    return table.with_columns(carried_to_statements(table.names))


def to_dataframe(
    records: Record | Iterable[object], *, keep: str | Iterable[str] | None = None
) -> pandas.DataFrame:
    """A row for each argument, and one for each frame, record or error that has none.

    The columns are those of `rolecall label --to csv`. It needs pandas.

    Args:
        records: as for `rolecall.statements`.
        keep: further columns, among `lemma`, `particles`, `head`, `function`, `text` and the
            input's own; or `"all"`.
    """
    import_pandas("to_dataframe")
    asked = keep.split(",") if isinstance(keep, str) else [] if keep is None else list(keep)
    plain = {name.strip().lower() for name in asked}
    ours = [name for name in _native.OPTIONAL_COLUMNS if plain & {name, "all"}]
    table = _Table(_native.Arguments(True, ours, []), records)
    whole = table.with_columns({})
    described = bool(whole[_native.DESCRIPTION_COLUMNS].notna().any(axis=None))

    # The input's columns are known only now, and without any input nothing is known of them.
    own = [name for name, _ in _native.Arguments(described, ["all"], []).columns]
    chosen = _native.Arguments(described, asked if table.inputs else ours, table.names).columns
    names = ["id", *(name for name, _ in chosen)]
    for name, column in carried_names(table.names, own).items():
        if column in names:
            whole[column] = table.input_column(name)
    return whole[names]


def import_pandas(function: str) -> Any:
    try:
        import pandas
    except ImportError as error:
        raise ImportError(f"rolecall.{function} needs pandas: pip install pandas") from error
    return pandas


def _each(records: Any) -> Iterator[tuple[Mapping[str, Any], Given]]:
    """Each JSON record, with the id and the other columns of its input."""
    if isinstance(records, Record | Mapping) or hasattr(type(records), "user_data"):
        records = [records]
    for position, record in enumerate(records, 1):
        if isinstance(record, Record):
            yield record.to_dict(), record._given()
        elif isinstance(record, Mapping) and ("sentences" in record or "error" in record):
            record = present(record)
            added = {key: value for key, value in record.items() if key not in _RECORD_KEYS}
            yield record, Given(record.get("id"), {**record.get("meta", {}), **added})
        elif hasattr(record, "user_data") and (stored := stored_record(record)):
            yield stored, Given(position, {})
        else:
            raise TypeError(
                f"expected the records of a labeler, not {type(record).__name__}; "
                "label texts first, with labeler.pipe(texts)"
            )


class _Table:
    """The rows of some records, and the inputs that they came from."""

    def __init__(self, maker: _native.Statements | _native.Arguments, records: object) -> None:
        self._columns = maker.columns
        self._rows: list[Sequence[object]] = []
        self._input_of_row: list[int] = []
        self.inputs: list[Given] = []
        for record, given in _each(records):
            rows = maker.rows(record_json(record))
            self._rows += rows
            self._input_of_row += [len(self.inputs)] * len(rows)
            self.inputs.append(given)
        self.names = list(dict.fromkeys(name for given in self.inputs for name in given.meta))

    def with_columns(self, carried: Mapping[str, str]) -> pandas.DataFrame:
        """The id, the rows' own columns, and those of the input under the names given for them."""
        import pandas

        # `object` before pandas 3, and `str` since.
        text = pandas.Series(["text"]).dtype
        columns = {"id": self._spread([given.id for given in self.inputs])}
        for index, (name, kind) in enumerate(self._columns):
            cells = [row[index] for row in self._rows]
            columns[name] = pandas.Series(cells, dtype=_DTYPES.get(kind, text))
        columns |= {column: self.input_column(name) for name, column in carried.items()}
        return pandas.DataFrame(columns)

    def input_column(self, name: str) -> pandas.Series[Any]:
        return self._spread([given.meta.get(name) for given in self.inputs])

    def _spread(self, values: list[Any]) -> pandas.Series[Any]:
        """The type comes from all inputs, so that it does not depend on which of them have rows."""
        import pandas

        known = pandas.Series([value for value in values if value is not None])
        # A missing value would turn these into floats or objects.
        needs_nulls = len(known) < len(values) and known.dtype.kind in "biu"
        column = pandas.Series(values, dtype=known.convert_dtypes().dtype if needs_nulls else None)
        return column.take(self._input_of_row).reset_index(drop=True)
