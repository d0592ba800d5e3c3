"""A loaded model."""

from __future__ import annotations

import json
import operator
import os
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, TypedDict

from . import _native
from ._abbreviations import Abbreviations, listed
from ._errors import InputError, ModelError
from ._given import typed_values
from ._inputs import unwrapped
from ._items import read_items
from ._record import Record, parse_record
from ._stream import label_now, make_job, stream

Path = str | os.PathLike[str]
Engine = Literal["lexical", "constituent"]
Predicates = Literal["all", "verbs", "content"]
Decode = Literal["marginal", "viterbi"]


class _Pickled(TypedDict):
    settings: dict[str, Any]
    checksum: str


def load(
    model: Path | None = None,
    *,
    engine: Engine | None = None,
    threads: int | None = None,
    frames: Path | None = None,
    cache: bool = True,
    abbreviations: Abbreviations | None = None,
) -> Labeler:
    """Loads a model.

    Args:
        model: `"embedded"` (the default), `"fast"`, `"accurate"`, `"large"`, or the path of a
            model file. `"accurate"` and `"large"` fetch their encoders, of 500 MB and 1.4 GB, when
            first loaded.
        engine: chooses between the built-in models of the two engines.
        threads: by default, one for each core that the process may use.
        frames: a folder of PropBank frame files, which adds descriptions to the results.
        cache: whether to remember a few thousand recent sentences. It never changes a result.
        abbreviations: your own, for every call: a list, or a file that has one on each line.
    """
    labeler = Labeler(
        {
            "model": None if model is None else os.fspath(model),
            "engine": engine,
            "threads": None if threads is None else operator.index(threads),
            "frames": None if frames is None else os.path.abspath(frames),
            "cache": bool(cache),
            "abbreviations": listed(abbreviations),
        }
    )
    for message in labeler._native.warnings:
        warnings.warn(message, stacklevel=2)
    return labeler


class Labeler:
    """A model and the threads that run it; see `rolecall.load`.

    Any number of threads may call it, and it keeps working after `fork`. Its pickle holds the
    arguments of `load`, not the model.
    """

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._native = _native.Labeler(json.dumps(settings))
        self._settings = dict(settings)
        self._abbreviations: list[str] = settings.get("abbreviations", [])
        if os.path.isfile(settings["model"] or ""):
            self._settings["model"] = os.path.abspath(settings["model"])

    def __call__(
        self,
        text: str | None = None,
        *,
        tokens: Sequence[str] | None = None,
        predicates: Sequence[int] | Predicates | None = None,
        decode: Decode | None = None,
        min_confidence: float | None = None,
        split: bool | None = None,
        max_words: int | None = None,
        explain: bool | None = None,
        abbreviations: Abbreviations | None = None,
    ) -> Record:
        """Labels a text, or the tokens of one sentence. Raises `InputError` if it cannot.

        `predicates` is either the indices of the tokens to label, or a choice among the
        predicates that the model finds. `pipe` describes that and the other options.
        """
        if not isinstance(unwrapped(text), str) and (text is not None or tokens is None):
            raise TypeError(
                f"expected a string or tokens=[...], not {type(text).__name__}; "
                "for many texts, or missing ones, use labeler.pipe(items)"
            )
        kinds, given = (predicates, None) if isinstance(predicates, str) else (None, predicates)
        job = self._job(kinds, decode, min_confidence, split, max_words, explain, abbreviations)
        item = {"text": text, "tokens": tokens, "predicates": given}
        record = parse_record(label_now(self._native, [item], job)[0])
        if record.error is not None and record.code is not None:
            raise InputError(record.error, record.code)
        return record

    def pipe(
        self,
        items: Iterable[object],
        *,
        predicates: Predicates | None = None,
        decode: Decode | None = None,
        min_confidence: float | None = None,
        split: bool | None = None,
        max_words: int | None = None,
        explain: bool | None = None,
        abbreviations: Abbreviations | None = None,
    ) -> Iterator[Record]:
        """Yields a record for each item, in order, reading only a few batches ahead.

        An item that cannot be labelled, such as None or NaN, yields a record with an `error`.

        Args:
            items: texts, lists of tokens, or dicts with `text`, `sentence` or `tokens`, and
                optionally `predicates` and `id`. A dict's other keys come back under `meta`.
                A row of a database or an array is a text if that is its only cell, and like a
                dict if its cells have those names. Arrow's values count as Python's.
            predicates: `"all"` (the default), `"verbs"` with auxiliaries, or `"content"`, which
                is all but auxiliaries. Given predicates always get a frame.
            decode: the most probable spans (`"marginal"`, the default), or the best tree's.
            min_confidence: arguments below it are dropped. The default is 0.
            split: whether a text is split into sentences, as by default, or taken as one.
            max_words: a longer sentence is labelled in pieces. The default is 256.
            explain: whether each frame has an `explanation`; only the constituent engine can.
            abbreviations: as in `rolecall.load`, and in addition to those given there.
        """
        # These can be iterated, but give characters, keys or the names of columns.
        if hasattr(type(items), "columns"):
            raise TypeError(
                "expected many items, not a table; pass its column of texts, or its rows as dicts, "
                'such as table.to_dict("records")'
            )
        if isinstance(items, str | bytes | Mapping):
            raise TypeError(
                f"expected many items, such as a list or a column, not {type(items).__name__}; "
                "for one text, use labeler(text)"
            )
        job = self._job(
            predicates, decode, min_confidence, split, max_words, explain, abbreviations
        )
        return self._records(iter(items), job)

    def _records(self, items: Iterator[object], job: _native.Job) -> Iterator[Record]:
        waiting: deque[dict[str, object]] = deque()

        def noted() -> Iterator[object]:
            for item in read_items(items):
                waiting.append(typed_values(item))
                yield item

        for line in stream(self._native, noted(), job):
            record = parse_record(line)
            record._remember(waiting.popleft())
            yield record

    def _job(
        self,
        predicates: Predicates | None,
        decode: Decode | None,
        min_confidence: float | None,
        split: bool | None,
        max_words: int | None,
        explain: bool | None,
        abbreviations: Abbreviations | None,
    ) -> _native.Job:
        options = {"predicates": predicates, "decode": decode, "min_confidence": min_confidence}
        options |= {"split": split, "max_words": max_words, "explain": explain}
        return make_job({**options, "abbreviations": self._abbreviations + listed(abbreviations)})

    @property
    def threads(self) -> int:
        """The number of threads that label."""
        return self._native.threads

    @property
    def checksum(self) -> str:
        """Identifies the model."""
        return self._native.checksum

    def __repr__(self) -> str:
        name = self._settings["model"] or self._settings["engine"] or "embedded"
        return f"<rolecall.Labeler {name!r}, threads={self.threads}>"

    def __getstate__(self) -> _Pickled:
        return {"settings": self._settings, "checksum": self.checksum}

    def __setstate__(self, state: _Pickled) -> None:
        Labeler.__init__(self, state["settings"])
        model = self._settings["model"]
        # A built-in model may improve with a release, but a file is expected to stay as it was.
        if os.path.isabs(model or "") and self.checksum != state["checksum"]:
            raise ModelError(f"{model} has changed since the labeler was pickled; load it again")
