"""How a spaCy document holds its results.

`doc.user_data` has each sentence's record, as plain data with offsets from the sentence's start.
So it survives `DocBin`, several processes and merged tokens, as spans would not. The keys have
the shape of a token's extension, which `Span.as_doc` and `Doc.from_docs` move with the text.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.tokens import Doc

Json = dict[str, Any]

_EXTENSION = "._."
_PREFIX = "rolecall:"


def store(doc: Doc, records: Iterable[tuple[int, Json]]) -> None:
    """Replaces the results with these records of one sentence, each with its offset in `doc`."""
    for key in _keys(doc):
        del _data(doc)[key]
    # Marks a document as labelled, even if it has no sentence.
    _data(doc)[_EXTENSION, _PREFIX, 0, None] = {"text": "", "sentences": []}
    for start, record in records:
        # A slice keeps the keys of its neighbours, which must not replace another document's.
        name = f"{_PREFIX}{zlib.crc32(record['text'].encode()):x}"
        _data(doc)[_EXTENSION, name, start, None] = record


def stored_record(doc: Doc) -> Json | None:
    """The whole document as a JSON record, or None if it was not labelled."""
    keys = _keys(doc)
    if not keys:
        return None
    text = doc.text
    sentences: list[Json] = []
    for key in sorted(keys, key=lambda key: key[2]):
        start, record = key[2], _data(doc)[key]
        inside = record["text"][max(-start, 0) : max(len(text) - start, 0)]
        if not text.startswith(inside, max(start, 0)):
            continue
        for sentence in record["sentences"]:
            free = sentences[-1]["end"] if sentences else 0
            sentences += _within(sentence, start, range(free, len(text) + 1))
    # fastcoref's component sets this extension.
    clusters = doc._.coref_clusters if doc.has_extension("coref_clusters") else None
    return {"text": text, "sentences": sentences, "meta": {"clusters": clusters}}


def extension_value(doc: Doc, name: str) -> Any:
    """What `Doc.from_json` found for one of the document's extensions."""
    return _data(doc).get((_EXTENSION, name, None, None))


def _data(doc: Doc) -> dict[Any, Any]:
    """spaCy's stubs allow only strings as keys, though its own extensions have tuples."""
    return doc.user_data


def _keys(doc: Doc) -> list[Any]:
    return [
        key
        for key in _data(doc)
        if isinstance(key, tuple) and key[:1] == (_EXTENSION,) and str(key[1]).startswith(_PREFIX)
    ]


def _within(sentence: Json, shift: int, offsets: range) -> list[Json]:
    """The sentence moved by `shift`, less what then lies outside `offsets`; nothing if all does."""

    def moved(spans: Iterable[Json]) -> list[Json]:
        spans = (
            span | {"start": span["start"] + shift, "end": span["end"] + shift} for span in spans
        )
        return [span for span in spans if span["start"] in offsets and span["end"] in offsets]

    tokens = moved(sentence["tokens"])
    if not tokens:
        return []
    cut = sum(token["start"] + shift < offsets.start for token in sentence["tokens"])
    frames = []
    for frame in sentence["frames"]:
        for predicate in moved([frame["predicate"]]):
            predicate["particles"] = moved(predicate.get("particles", ()))
            for word in (predicate, *predicate["particles"]):
                word["token"] -= cut
            arguments = moved(frame["arguments"])
            for argument in arguments:
                argument["tokens"] = [index - cut for index in argument["tokens"]]
                argument["head"] -= cut
            frames.append({"predicate": predicate, "arguments": arguments})
    return [
        {"start": tokens[0]["start"], "end": tokens[-1]["end"], "tokens": tokens, "frames": frames}
    ]
