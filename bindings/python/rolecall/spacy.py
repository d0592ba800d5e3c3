"""A spaCy component: `nlp.add_pipe("rolecall")` sets `doc._.frames` and `doc._.statements`."""

import json
from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc, Token

from ._errors import InputError
from ._given import Given
from ._labeler import Decode, Engine, Labeler, Predicates, load
from ._sentences import sentences_of
from ._spans import Argument, Frame, Predicate, frames_on, plain_frames
from ._statement import Statement, statements_of
from ._stored import Json, extension_value, store, stored_record
from ._stream import label_now, make_job, stream_groups

__all__ = ["Argument", "Component", "Frame", "Predicate", "register_extension"]

# Where documents that version 0.1 stored have their plain frames.
_FIRST_KEY = "rolecall"


class Component:
    """Labels a document's own tokens, and its own sentences if it has them."""

    def __init__(self, labeler: Labeler, options: dict[str, object]) -> None:
        make_job(options)
        self.labeler = labeler
        self._options = options

    def __call__(self, doc: Doc) -> Doc:
        sentences = self._sentences(doc)
        lines = label_now(self.labeler._native, _inputs(sentences), make_job(self._options))
        return _store(doc, sentences, lines)

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 0) -> Iterator[Doc]:
        """Ignores `batch_size`: sentences are packed into batches of the size that is fastest."""
        split = ((doc, self._sentences(doc)) for doc in docs)
        groups = (((doc, sentences), _inputs(sentences)) for doc, sentences in split)
        job = make_job(self._options)
        for (doc, sentences), lines in stream_groups(self.labeler._native, groups, job):
            yield _store(doc, sentences, lines)

    def _sentences(self, doc: Doc) -> list[list[Token]]:
        return sentences_of(doc, self.labeler._abbreviations)


@Language.factory("rolecall", assigns=["doc._.frames", "doc._.statements"])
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
    abbreviations: list[str] | str | None = None,
) -> Component:
    # spaCy imports this module for every pipeline, so the names are taken only when wanted.
    register_extension()
    labeler = load(
        model, engine=engine, threads=threads, frames=frames, abbreviations=abbreviations
    )
    options = {"predicates": predicates, "decode": decode, "min_confidence": min_confidence}
    return Component(labeler, dict(options))


def register_extension() -> None:
    """Makes the results readable on stored documents in a process without the component."""
    Doc.set_extension("frames", getter=_frames, force=True)
    # A program's own extension of this name stays its own.
    if not Doc.has_extension("statements"):
        Doc.set_extension("statements", getter=_statements)


def _inputs(sentences: list[list[Token]]) -> list[Json]:
    def text(words: list[Token]) -> str:
        return words[0].doc[words[0].i : words[-1].i + 1].text

    return [{"text": text(words), "tokens": [word.text for word in words]} for words in sentences]


def _store(doc: Doc, sentences: list[list[Token]], lines: list[str]) -> Doc:
    records = [json.loads(line) for line in lines]
    for record in records:
        if "error" in record:
            raise InputError(record["error"], record["code"])
    doc.user_data.pop(_FIRST_KEY, None)
    store(doc, zip((words[0].idx for words in sentences), records, strict=True))
    return doc


def _frames(doc: Doc) -> list[Frame] | None:
    record = stored_record(doc)
    if record is not None:
        return frames_on(doc, plain_frames(record))
    frames = doc.user_data.get(_FIRST_KEY, extension_value(doc, "frames"))
    return None if frames is None else frames_on(doc, frames)


def _statements(doc: Doc) -> list[Statement] | None:
    record = stored_record(doc)
    if record is not None:
        return statements_of(record, Given(None, {}))
    rows = extension_value(doc, "statements")
    return None if rows is None else [Statement(row) for row in rows]
