"""What a table takes over from an input: its id and its other columns, with Python's types."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any, NamedTuple
from uuid import UUID

from . import _native
from ._inputs import CONTENT_KEYS


class Given(NamedTuple):
    id: Any
    meta: Mapping[str, Any]


def typed_values(item: object) -> dict[str, object]:
    """Those of a dict's values that a table has a type for, and that JSON would change."""
    if not isinstance(item, Mapping):
        return {}
    others = ((key, value) for key, value in item.items() if key not in CONTENT_KEYS)
    values = ((key, value.as_py() if hasattr(value, "as_py") else value) for key, value in others)
    return {key: value for key, value in values if _is_typed(value)}


def _is_typed(value: object) -> bool:
    if isinstance(value, str):
        return False
    is_numpy_scalar = type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0
    return is_numpy_scalar or isinstance(value, date | time | timedelta | Decimal | UUID | bytes)


def carried_names(names: Iterable[str], own: Iterable[str]) -> dict[str, str]:
    """The column for each of an input's names. One that clashes gets the prefix `meta_`."""
    names = list(names)
    return dict(zip(names, _native.carried_names(names, ["id", *own]), strict=True))
