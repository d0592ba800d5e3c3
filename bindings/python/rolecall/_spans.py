"""Frames whose parts are spaCy's spans."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span, Token

from ._record import Kind
from ._stored import Json

_PREDICATE = ("roleset", "lemma", "kind", "confidence", "description")
_ARGUMENT = ("role", "function", "confidence", "description")


class Predicate(Span):
    """The predicate's token, as a span whose label is its roleset."""

    roleset: str
    lemma: str
    kind: Kind
    confidence: float
    particles: list[Token]
    description: str | None


class Argument(Span):
    """A span whose label is its role."""

    role: str
    function: str | None
    head: Token
    confidence: float
    description: str | None


@dataclass(frozen=True)
class Frame(dict[str, Any]):
    """A predicate with its arguments.

    It is also a dict of the same as plain data with character offsets, for `Doc.to_json`.
    """

    predicate: Predicate
    arguments: list[Argument]

    def __post_init__(self) -> None:
        particles = [token.idx for token in self.predicate.particles]
        self["predicate"] = _plain(self.predicate, _PREDICATE) | {"particles": particles}
        self["arguments"] = [
            _plain(span, _ARGUMENT) | {"head": span.head.idx} for span in self.arguments
        ]


def _plain(span: Span, names: Iterable[str]) -> Json:
    place = {"text": span.text, "start": span.start_char, "end": span.end_char}
    return place | {name: getattr(span, name) for name in names if getattr(span, name) is not None}


def plain_frames(record: Json) -> Iterator[Json]:
    """A record's frames with offsets in place of the indices of tokens, which merging changes."""
    for sentence in record["sentences"]:
        for frame in sentence["frames"]:
            particles = [word["start"] for word in frame["predicate"]["particles"]]
            yield {
                "predicate": frame["predicate"] | {"particles": particles},
                "arguments": [
                    argument | {"head": sentence["tokens"][argument["head"]]["start"]}
                    for argument in frame["arguments"]
                ],
            }


def frames_on(doc: Doc, frames: Iterable[Json]) -> list[Frame] | None:
    """Spans for plain frames; None if those were made for another text."""
    text, starts = doc.text, [token.idx for token in doc]

    def token_at(offset: int) -> Token:
        return doc[bisect_right(starts, offset) - 1]

    def span(kind: type[Span], plain: Json, names: tuple[str, ...]) -> Any:
        first, last = token_at(plain["start"]), token_at(plain["end"] - 1)
        made = kind(doc, first.i, last.i + 1, label=plain[names[0]])
        for name in names:
            setattr(made, name, plain.get(name))
        return made

    placed = []
    for frame in frames:
        word = frame["predicate"]
        if not text.startswith(word["text"], word["start"]):
            return None
        predicate = span(Predicate, word, _PREDICATE)
        predicate.particles = [token_at(offset) for offset in word["particles"]]
        arguments = [span(Argument, plain, _ARGUMENT) for plain in frame["arguments"]]
        for argument, plain in zip(arguments, frame["arguments"], strict=True):
            argument.head = token_at(plain["head"])
        placed.append(Frame(predicate, arguments))
    return placed
