"""The user's own abbreviations."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable

from . import _native

Abbreviations = str | os.PathLike[str] | Iterable[str]


def listed(abbreviations: Abbreviations | None) -> list[str]:
    """A string is the path of a file that has one on each line."""
    if isinstance(abbreviations, str | os.PathLike):
        return list(json.loads(_native.read_abbreviations(abbreviations)))
    entries = [] if abbreviations is None else list(abbreviations)
    for entry in entries:
        if not isinstance(entry, str):
            raise TypeError(f"an abbreviation must be a string, not {type(entry).__name__}")
    return entries
