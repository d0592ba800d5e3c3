"""Tells the texts, tokens and rows that `pipe` is given apart, whichever library made them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ._inputs import CONTENT_KEYS, Unreadable, is_missing, unwrapped
from ._notices import warn

# A token may be a merged name such as "New York City"; more words suggest a text.
_MOST_WORDS_OF_A_TOKEN = 3


def read_items(items: Iterable[object]) -> Iterator[object]:
    """Each item as a string, a dict or a list of tokens, if it is one of these."""
    warned = False
    for position, given in enumerate(items, 1):
        try:
            item = _read(given)
        except (TypeError, ValueError) as error:
            item = Unreadable(f"the item cannot be read: {error!a}")
        if not warned and isinstance(item, list) and any(map(_looks_like_a_text, item)):
            warned = True
            warn(
                f"item {position} is taken for the tokens of one sentence, but looks like a row of "
                'a table; pass the text column alone, or dicts with "text" (or with "tokens")'
            )
        yield item


def _read(item: object) -> object:
    if hasattr(item, "as_py"):
        item = item.as_py()
    if isinstance(item, str | bytes | bytearray | Mapping):
        return item
    if named := _named_cells(item):
        return _named_row(named)
    item = unwrapped(item)
    if isinstance(item, str | bytes) or not isinstance(item, Sequence):
        return item
    cells = [unwrapped(cell) for cell in item]
    return _only_cell(cells[0]) if len(cells) == 1 and not _is_a_token(cells[0]) else cells


def _named_cells(row: Any) -> dict[Any, object]:
    """Those of a row of a database, Spark, pandas or NumPy; none if its cells have only numbers."""
    for method in ("_asdict", "asDict"):
        if hasattr(row, method):
            return dict(getattr(row, method)())
    fields = getattr(getattr(row, "dtype", None), "names", None)
    names = list(row.keys() if hasattr(row, "keys") else fields or ())
    return {name: row[name] for name in names} if any(isinstance(n, str) for n in names) else {}


def _named_row(cells: dict[Any, object]) -> object:
    if any(key in cells for key in CONTENT_KEYS):
        return cells
    if len(cells) == 1:
        return _only_cell(*cells.values())
    return Unreadable(f'the row has no column "text"; rename or select one of {list(cells)!a}')


def _only_cell(cell: object) -> dict[str, object]:
    return {"tokens" if isinstance(unwrapped(cell), list | tuple) else "text": cell}


def _is_a_token(cell: object) -> bool:
    if isinstance(cell, str):
        return cell.split() == [cell]
    return not is_missing(cell) and not isinstance(cell, list | tuple)


def _looks_like_a_text(cell: object) -> bool:
    if not isinstance(cell, str) or " " not in cell:
        return False
    return len(cell.split()) > _MOST_WORDS_OF_A_TOKEN or cell.rstrip().endswith((".", "!", "?"))
