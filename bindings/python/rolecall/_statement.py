"""Statements, which the native module makes from a record."""

# Annotations are evaluated here: as strings they would be looked up in the public module.
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from . import _native
from ._given import Given, carried_names
from ._inputs import record_json, to_json

Aliases = Mapping[str, str] | str | os.PathLike[str]
Status = Literal["asserted", "reported", "conditional", "intended", "question", "command"]


class Statement(dict[str, Any]):
    """One event with one agent and one patient: a row of `rolecall statements`.

    Each column, those of the input too, is both an attribute and a key. A cell without a value is
    None, and so is all but `id` and `error` for a record that could not be read.
    """

    __slots__ = ()

    id: Any
    sentence: int | None
    statement: int | None
    agent: str | None
    patient: str | None
    recipient: str | None
    agent_key: str | None
    patient_key: str | None
    recipient_key: str | None
    verb: str | None
    roleset: str | None
    kind: str | None
    attribute: str | None
    time: str | None
    place: str | None
    manner: str | None
    cause: str | None
    purpose: str | None
    negated: bool | None
    modality: str | None
    status: Status | None
    reported_by: str | None
    parent: int | None
    confidence: float | None
    start: int | None
    end: int | None
    text: str | None
    error: str | None

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"a statement has no column {name!r}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        present = ", ".join(f"{name}={cell!r}" for name, cell in self.items() if cell is not None)
        return f"Statement({present})"

    def to_dict(self) -> dict[str, Any]:
        """A plain dict, with the keys that `rolecall statements --to jsonl` writes."""
        return dict(self)


def statement_options(nouns: bool, speaker_field: str | None, aliases: Aliases | None) -> str:
    """The options as JSON, for `_native.Statements`."""
    if isinstance(aliases, str | os.PathLike):
        aliases = _native.read_aliases(aliases)
    pairs = {} if aliases is None else dict(aliases)
    return to_json({"nouns": bool(nouns), "speaker_field": speaker_field, "aliases": pairs})


def carried_to_statements(names: Iterable[str]) -> dict[str, str]:
    """The column for each of an input's names, but for the clusters, which have done their job."""
    return carried_names((name for name in names if name != "clusters"), statement_columns())


def statement_columns() -> list[str]:
    """Those after the id."""
    return [name for name, _ in _native.Statements.columns]


def statements_of(record: Mapping[str, Any], given: Given) -> list[Statement]:
    """The statements of a JSON record."""
    own, names = statement_columns(), carried_to_statements(given.meta)
    carried = {column: given.meta[name] for name, column in names.items()}
    rows = _native.Statements("{}").rows(record_json(record))
    return [
        Statement({"id": given.id} | dict(zip(own, row, strict=True)) | carried) for row in rows
    ]
