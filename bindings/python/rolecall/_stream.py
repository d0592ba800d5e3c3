"""Keeps the native threads supplied with batches while the caller reads the results."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from . import _native
from ._inputs import encode

Context = TypeVar("Context")


def make_job(options: Mapping[str, object], *, allennlp: bool = False) -> _native.Job:
    """Checks the options, less those that are None. A job serves one call or stream."""
    given = {name: value for name, value in options.items() if value is not None}
    return _native.Job(json.dumps(given, default=_number), allennlp)


def _number(value: object) -> object:
    return value.item() if hasattr(value, "item") else repr(value)


def label_now(labeler: _native.Labeler, items: Iterable[object], job: _native.Job) -> list[str]:
    """A line of JSON for each item. All threads share the work, even if there is little."""
    return labeler.start([encode(item) for item in items], job, 1, True).wait()


def stream(labeler: _native.Labeler, items: Iterable[object], job: _native.Job) -> Iterator[str]:
    """A line of JSON for each item, with a batch at hand and one waiting for each thread."""
    wanted = (2 * labeler.threads + 1) * labeler.batch_size
    running: deque[tuple[_native.Batch, int]] = deque()
    position, under_way = 1, 0
    failures: list[Exception] = []
    for inputs, size in _batches(items, labeler.batch_size, failures):
        running.append((labeler.start(inputs, job, position, False), size))
        position += len(inputs)
        under_way += size
        while under_way >= wanted:
            batch, size = running.popleft()
            under_way -= size
            yield from batch.wait()
    for batch, _ in running:
        yield from batch.wait()
    if failures:
        raise failures.pop()


def _batches(
    items: Iterable[object], batch_size: int, failures: list[Exception]
) -> Iterator[tuple[list[bytes | str], int]]:
    """Sets aside an exception of the iterable, so that the items before it get their results."""
    inputs: list[bytes | str] = []
    size = 0
    try:
        for item in items:
            inputs.append(encode(item))
            size += _size(item, inputs[-1])
            if size >= batch_size:
                yield inputs, size
                inputs, size = [], 0
    except Exception as error:  # noqa: BLE001
        failures.append(error)
    if inputs:
        yield inputs, size


def _size(item: object, encoded: bytes | str) -> int:
    """Roughly the characters to label. A dict's other keys take memory, but hardly any work."""
    text = item.get("text") if isinstance(item, Mapping) else item
    return 1 + len(text) + len(encoded) // 32 if isinstance(text, str) else len(encoded)


def stream_groups(
    labeler: _native.Labeler, groups: Iterable[tuple[Context, Sequence[object]]], job: _native.Job
) -> Iterator[tuple[Context, list[str]]]:
    """Like `stream` for groups of items, whose results come back with the group's context."""
    waiting: deque[tuple[Context, int]] = deque()

    def items() -> Iterator[object]:
        for context, group in groups:
            waiting.append((context, len(group)))
            # An empty group needs a place in the queue as well.
            yield from group or [""]

    lines = stream(labeler, items(), job)
    for first in lines:
        context, count = waiting.popleft()
        yield context, [first, *islice(lines, count - 1)] if count else []
