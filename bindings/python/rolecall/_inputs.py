"""From Python's values to the JSON input object, which the native module reads."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

CONTENT_KEYS = ("text", "sentence", "tokens", "predicates")


@dataclass(frozen=True)
class Unreadable:
    """Stands in for an item, and yields an error record with this message."""

    message: str


def encode(item: object) -> bytes | str:
    """An item as JSON, or else the reason why it cannot be labelled."""
    try:
        value = item if isinstance(item, str) else _as_object(item)
        if isinstance(value, Unreadable):
            return value.message
        # Half of a surrogate pair becomes its JSON escape, which the reader repairs and reports.
        return _ENCODER.encode(value).encode("utf-8", "backslashreplace")
    except (TypeError, ValueError, RecursionError) as error:
        return f"the item cannot be written as JSON: {error!a}"


def to_json(value: object) -> str:
    """ASCII, in which what JSON has no type for is written as an id or `meta` would be."""
    return json.dumps(value, default=_passed_on)


def record_json(record: Mapping[str, object]) -> str:
    """Less the missing values that a table leaves in a record or its `meta`: JSON has no NaN."""
    meta = record.get("meta")
    return to_json(
        present({**record, "meta": present(meta) if isinstance(meta, Mapping) else None})
    )


def present(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if not is_missing(value)}


def _as_object(item: object) -> object:
    if isinstance(item, Unreadable):
        return item
    if isinstance(item, Mapping):
        return {key: _content(v) if key in CONTENT_KEYS else v for key, v in item.items()}
    content = _content(item)
    if content is None:
        return {"text": None}
    if isinstance(content, list):
        return {"tokens": content}
    return Unreadable(f"expected a string, a list of tokens or a dict, not {type(item).__name__}")


def _content(value: object) -> object:
    """Unlike an id or `meta`, a value to label is never turned into a string."""
    if isinstance(value, str):
        return value
    value = unwrapped(value)
    if is_missing(value):
        return None
    if isinstance(value, list | tuple | range):
        return [_content(item) for item in value]
    # The reader refuses an object in any of these places, and says what belongs there.
    return value if isinstance(value, str | int | float) else {}


def _passed_on(value: object) -> object:
    """What an id or `meta` that JSON has no type for comes back as."""
    if is_missing(value):
        return None
    plain = unwrapped(value)
    return str(value) if plain is value else plain


def unwrapped(value: object) -> object:
    """Python's own value for an array or a scalar of NumPy or Arrow."""
    if hasattr(value, "as_py"):
        return value.as_py()
    return value.tolist() if hasattr(value, "tolist") else value


def is_missing(value: object) -> bool:
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_passed_on)
