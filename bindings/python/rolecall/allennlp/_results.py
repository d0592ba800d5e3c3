"""From AllenNLP's inputs to items, and from the native module's lines to its results."""

from __future__ import annotations

import functools
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from .. import _native
from .._errors import InputError
from .._labeler import Predicates
from .._notices import warn_once
from .._sentences import sentences_of
from .._stream import label_now, make_job

Json = dict[str, Any]

# Each verb has a tag for every word of the input, so a book would exhaust the memory.
_MAX_TAGS = 10_000_000


def job(listed: Predicates = "verbs") -> _native.Job:
    return make_job({"predicates": listed}, allennlp=True)


def verbs_at(labeler: _native.Labeler, instances: Sequence[Mapping[str, Any]]) -> list[Json]:
    """The entry of `verbs` for the `words` and `verb_index` of each instance."""
    wanted = [(tuple(instance["words"]), instance["verb_index"]) for instance in instances]
    verbs: dict[tuple[tuple[str, ...], int], Json] = {}

    def label(sentences: Mapping[tuple[str, ...], list[int] | None], listed: Predicates) -> None:
        items = ({"tokens": words, "predicates": given} for words, given in sentences.items())
        for words, line in zip(sentences, label_now(labeler, items, job(listed)), strict=True):
            for verb in join([line])["verbs"]:
                verbs[words, verb["tags"].index("B-V")] = verb

    # The model's own predicates come first, since a light verb needs the frame of its noun.
    label({words: None for words, _ in wanted}, "verbs")
    missed: dict[tuple[str, ...], list[int]] = {}
    for words, index in wanted:
        if (words, index) not in verbs:
            missed.setdefault(words, []).append(index)
    label(missed, "all")
    return [verbs[key] for key in wanted]


def split(text: str) -> Sequence[object]:
    """The items to label for a text: spaCy's tokens for each sentence, or else the text."""
    if not isinstance(text, str):
        raise TypeError(f"the sentence must be a string, not {type(text).__name__}")
    tokenize = _spacy_tokenizer()
    if tokenize is None:
        return [text]
    # spaCy cannot hold half of a surrogate pair.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return [[token.text for token in sentence] for sentence in sentences_of(tokenize(text))]


@functools.cache
def _spacy_tokenizer() -> Callable[[str], Any] | None:
    try:
        import spacy
    except ImportError:
        warn_once(
            "spaCy is not installed, so `words` are rolecall's tokens, which differ from "
            "AllenNLP's in some sentences; `pip install spacy` is enough to get the same"
        )
        return None
    return spacy.blank("en").tokenizer


def join(lines: Iterable[str]) -> Json:
    """One result from those of consecutive sentences."""
    parts = [json.loads(line) for line in lines]
    for part in parts:
        if "error" in part:
            raise InputError(part["error"], part["code"])
    words = [word for part in parts for word in part["words"]]
    if len(words) * sum(len(part["verbs"]) for part in parts) > _MAX_TAGS:
        advice = "has too many words and verbs for AllenNLP's shape; split it into paragraphs"
        raise InputError(f"the text {advice}", "record_too_large")
    verbs, start = [], 0
    for part in parts:
        end = start + len(part["words"])
        for verb in part["verbs"]:
            tags = ["O"] * start + verb["tags"] + ["O"] * (len(words) - end)
            description = " ".join([*words[:start], verb["description"], *words[end:]])
            verbs.append({"verb": verb["verb"], "description": description, "tags": tags})
        start = end
    return {"verbs": verbs, "words": words}
