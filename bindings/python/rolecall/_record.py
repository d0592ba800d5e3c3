"""What labelling returns. The attributes have the names of the JSON record's keys.

`start` and `end` count characters of the record's text, so `text[start:end]` is the span. Token
indices count from 0 within the sentence. Ends are exclusive.
"""

# Annotations are evaluated here: as strings they would be looked up in the public module.
import copy
import functools
import json
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from . import _native
from ._given import Given
from ._statement import Statement, statements_of

Kind = Literal["verb", "auxiliary", "noun", "adjective"]


@dataclass(slots=True)
class _Node:
    def to_dict(self) -> dict[str, Any]:
        """Plain dicts and lists, as `rolecall label --to jsonl` writes them."""
        return {name: _plain(value) for name, value in self._present()}

    def _present(self) -> list[tuple[str, Any]]:
        """The fields, less the optional ones that are empty."""
        kind: type = type(self)
        return [
            (name, value)
            for name, optional in _fields(kind)
            if (value := getattr(self, name)) is not None and (value or not optional)
        ]

    def __repr__(self) -> str:
        present = ", ".join(f"{name}={value!r}" for name, value in self._present())
        return f"{type(self).__name__}({present})"


@functools.cache
def _fields(kind: type) -> list[tuple[str, bool]]:
    return [(item.name, "optional" in item.metadata) for item in fields(kind)]


def _plain(value: object) -> object:
    if isinstance(value, _Node):
        return value.to_dict()
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return copy.deepcopy(value) if isinstance(value, dict) else value


@dataclass(slots=True, repr=False)
class Token(_Node):
    """A word or a punctuation mark."""

    text: str
    start: int
    end: int


@dataclass(slots=True, repr=False)
class Particle(_Node):
    """A further word of a predicate: *off* in *called the match off*."""

    text: str
    token: int
    start: int
    end: int


@dataclass(slots=True, repr=False)
class Predicate(_Node):
    """The word that names an event or state, and its PropBank sense, such as `give.01`."""

    text: str
    token: int
    start: int
    end: int
    lemma: str
    roleset: str
    kind: Kind
    confidence: float
    particles: list[Particle] = field(default_factory=list, metadata={"optional": True})
    description: str | None = None


@dataclass(slots=True, repr=False)
class Argument(_Node):
    """A phrase that plays a role. `tokens` holds its first token and the one after its last.

    `function` is a numbered role in plain words, such as `agent` or `recipient`.
    """

    role: str
    text: str
    tokens: list[int]
    start: int
    end: int
    head: int
    confidence: float
    description: str | None = None
    function: str | None = None

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        # A pickle from version 0.1 has no function.
        Argument.__init__(self, **state[1])


@dataclass(slots=True, repr=False)
class Frame(_Node):
    """A predicate with its arguments, which are in the order of the text."""

    predicate: Predicate
    arguments: list[Argument]
    explanation: dict[str, Any] | None = None


@dataclass(slots=True, repr=False)
class Sentence(_Node):
    start: int
    end: int
    tokens: list[Token]
    frames: list[Frame]


@dataclass(slots=True, repr=False)
class Problem(_Node):
    """What was repaired or cut. `code` is for programs, and `message` for people."""

    code: str
    message: str


class _WithInput(_Node):
    """Keeps the input's dates and the like for tables, where no field, and so no JSON, has them."""

    __slots__ = ("_typed",)
    _typed: dict[str, tuple[object, object]]


@dataclass(slots=True, repr=False)
class Record(_WithInput):
    """The result for one input. If that could not be read, `error` and `code` say why."""

    id: Any
    text: str = ""
    sentences: list[Sentence] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list, metadata={"optional": True})
    error: str | None = None
    code: str | None = None
    meta: dict[str, Any] = field(default_factory=dict, metadata={"optional": True})

    @property
    def frames(self) -> list[Frame]:
        """The frames of all sentences, in order."""
        return [frame for sentence in self.sentences for frame in sentence.frames]

    @property
    def statements(self) -> list[Statement]:
        """Who did what to whom. `rolecall.statements` gives the same as a table, with options."""
        return statements_of(self.to_dict(), self._given())

    def _remember(self, typed: dict[str, object]) -> None:
        if typed:
            plain = {**self.meta, "id": self.id}
            self._typed = {name: (plain.get(name), value) for name, value in typed.items()}

    def _given(self) -> Given:
        """The id and `meta`, with the types that they were given with unless they were changed."""
        remembered = getattr(self, "_typed", {})

        def typed(name: str, value: object) -> object:
            plain, given = remembered.get(name, (None, None))
            return given if value is not None and value == plain else value

        return Given(typed("id", self.id), {name: typed(name, v) for name, v in self.meta.items()})

    def _present(self) -> list[tuple[str, Any]]:
        absent = () if self.error is None else ("text", "sentences")
        return [(name, value) for name, value in _Node._present(self) if name not in absent]

    def _repr_html_(self) -> str | None:
        return _native.html(json.dumps(self.to_dict()))


def parse_record(line: str) -> Record:
    record = json.loads(line)
    record["sentences"] = [_sentence(sentence) for sentence in record.get("sentences", ())]
    record["warnings"] = [Problem(**warning) for warning in record.get("warnings", ())]
    return Record(**record)


def _sentence(sentence: dict[str, Any]) -> Sentence:
    sentence["tokens"] = [Token(**token) for token in sentence["tokens"]]
    sentence["frames"] = [_frame(frame) for frame in sentence["frames"]]
    return Sentence(**sentence)


def _frame(frame: dict[str, Any]) -> Frame:
    predicate = frame["predicate"]
    predicate["particles"] = [Particle(**particle) for particle in predicate.get("particles", ())]
    frame["predicate"] = Predicate(**predicate)
    frame["arguments"] = [Argument(**argument) for argument in frame["arguments"]]
    return Frame(**frame)
