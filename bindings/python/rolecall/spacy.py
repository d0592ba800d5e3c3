"""A spaCy component: `nlp.add_pipe("rolecall")` sets `doc._.frames`."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from ._errors import InputError
from ._labeler import Decode, Engine, Labeler, Predicates, load
from ._record import Kind
from ._sentences import sentences_of
from ._stream import label_now, make_job, stream_groups

__all__ = ["Argument", "Component", "Frame", "Predicate", "register_extension"]

# Under this key, `doc.user_data` has the frames as plain data with character offsets. So they
# survive `DocBin`, several processes and merged tokens, as spans would not.
_STORED = "rolecall"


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
    head: Token
    confidence: float
    description: str | None


@dataclass(frozen=True)
class Frame:
    predicate: Predicate
    arguments: list[Argument]


class Component:
    """Labels a document's own tokens, and its own sentences if it has them."""

    def __init__(self, labeler: Labeler, options: dict[str, object]) -> None:
        make_job(options)
        self.labeler = labeler
        self._options = options

    def __call__(self, doc: Doc) -> Doc:
        sentences = sentences_of(doc)
        lines = label_now(self.labeler._native, _inputs(sentences), make_job(self._options))
        return _store(doc, sentences, lines)

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 0) -> Iterator[Doc]:
        """Ignores `batch_size`: sentences are packed into batches of the size that is fastest."""
        split = ((doc, sentences_of(doc)) for doc in docs)
        groups = (((doc, sentences), _inputs(sentences)) for doc, sentences in split)
        job = make_job(self._options)
        for (doc, sentences), lines in stream_groups(self.labeler._native, groups, job):
            yield _store(doc, sentences, lines)


@Language.factory("rolecall", assigns=["doc._.frames"])
def make_component(
    nlp: Language,
    name: str,
    model: str | None = None,
    engine: Engine | None = None,
    threads: int | None = None,
    frames: str | None = None,
    predicates: Predicates | None = None,
    decode: Decode | None = None,
    min_confidence: float | None = None,
) -> Component:
    # spaCy imports this module for every pipeline, so the name is taken only when it is wanted.
    register_extension()
    labeler = load(model, engine=engine, threads=threads, frames=frames)
    options = {"predicates": predicates, "decode": decode, "min_confidence": min_confidence}
    return Component(labeler, dict(options))


def register_extension() -> None:
    """Makes `doc._.frames` readable on stored documents in a process without the component."""
    Doc.set_extension("frames", getter=_frames, force=True)


def _inputs(sentences: list[list[Token]]) -> list[list[str]]:
    return [[token.text for token in sentence] for sentence in sentences]


def _store(doc: Doc, sentences: list[list[Token]], lines: list[str]) -> Doc:
    stored = []
    for words, line in zip(sentences, lines, strict=True):
        record = json.loads(line)
        if "error" in record:
            raise InputError(record["error"], record["code"])
        stored += [_placed(frame, words) for frame in record["sentences"][0]["frames"]]
    doc.user_data[_STORED] = stored
    return doc


def _placed(frame: dict[str, Any], words: list[Token]) -> dict[str, Any]:
    """Turns indices into `words` into offsets into the document."""

    def offsets(start: int, end: int) -> dict[str, int]:
        return {"start": words[start].idx, "end": words[end - 1].idx + len(words[end - 1])}

    predicate = frame["predicate"]
    token = predicate.pop("token")
    predicate |= offsets(token, token + 1)
    predicate["particles"] = [words[word["token"]].idx for word in predicate.get("particles", ())]
    for argument in frame["arguments"]:
        argument |= offsets(*argument.pop("tokens"))
        argument["head"] = words[argument["head"]].idx
    return frame


def _frames(doc: Doc) -> list[Frame] | None:
    if _STORED not in doc.user_data:
        return None
    starts = [token.idx for token in doc]

    def token_at(offset: int) -> Token:
        return doc[bisect_right(starts, offset) - 1]

    def bounds(stored: dict[str, Any]) -> tuple[int, int]:
        return token_at(stored["start"]).i, token_at(stored["end"] - 1).i + 1

    def predicate(stored: dict[str, Any]) -> Predicate:
        span = Predicate(doc, *bounds(stored), label=stored["roleset"])
        span.roleset, span.lemma, span.kind = stored["roleset"], stored["lemma"], stored["kind"]
        span.particles = [token_at(offset) for offset in stored["particles"]]
        span.confidence, span.description = stored["confidence"], stored.get("description")
        return span

    def argument(stored: dict[str, Any]) -> Argument:
        span = Argument(doc, *bounds(stored), label=stored["role"])
        span.role, span.head = stored["role"], token_at(stored["head"])
        span.confidence, span.description = stored["confidence"], stored.get("description")
        return span

    return [
        Frame(predicate(frame["predicate"]), [argument(stored) for stored in frame["arguments"]])
        for frame in doc.user_data[_STORED]
    ]
