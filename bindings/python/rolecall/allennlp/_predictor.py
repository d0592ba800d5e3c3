"""AllenNLP's `SemanticRoleLabelerPredictor`."""

from __future__ import annotations

import functools
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from .. import _native
from .._errors import InputError
from .._labeler import Path
from .._sentences import sentences_of
from .._stream import label_now, make_job, stream_groups
from ._archive import Archive, Model, load_archive
from ._notices import warn_once

Json = dict[str, Any]

# Each verb has a tag for every word of the input, so a book would exhaust the memory.
_MAX_TAGS = 10_000_000


class Predictor:
    """Each result has `words`, and `verbs` with each one's `verb`, `description` and `tags`.

    Arguments that only mean something to AllenNLP are accepted and ignored.
    """

    def __init__(
        self, model: Model, dataset_reader: object = None, *args: object, **kwargs: object
    ) -> None:
        self._model = model

    @classmethod
    def from_path(
        cls,
        archive_path: Path,
        predictor_name: str | None = None,
        cuda_device: int = -1,
        *args: object,
        **kwargs: object,
    ) -> Predictor:
        """Takes one of rolecall's models, or any name or URL with `srl` or `openie` in it."""
        return cls.from_archive(load_archive(archive_path, cuda_device))

    @classmethod
    def from_archive(
        cls, archive: Archive, predictor_name: str | None = None, *args: object, **kwargs: object
    ) -> Predictor:
        return cls(archive.model)

    def predict(self, sentence: str) -> Json:
        return self._predict(_split(sentence))

    def predict_json(self, inputs: Mapping[str, Any]) -> Json:
        return self.predict(inputs["sentence"])

    def predict_tokenized(self, tokenized_sentence: Sequence[str]) -> Json:
        return self._predict([{"tokens": tokenized_sentence}])

    def predict_batch_json(self, inputs: Iterable[Mapping[str, Any]]) -> list[Json]:
        groups = ((None, _split(item["sentence"])) for item in inputs)
        results = stream_groups(self._model.labeler._native, groups, _job())
        return [_join(lines) for _, lines in results]

    def tokens_to_instances(self, tokens: Iterable[Any]) -> list[Json]:
        """An instance for each verb among spaCy's tokens, or among strings.

        Tokens with parts of speech say which are verbs; otherwise the model finds them.
        """
        tokens = list(tokens)
        words = [getattr(token, "text", token) for token in tokens]
        if any(getattr(token, "pos_", None) for token in tokens):
            verbs = [index for index, token in enumerate(tokens) if _is_verb(token)]
        else:
            record = self._model.labeler(tokens=words, predicates="verbs")
            verbs = [frame.predicate.token for frame in record.frames]
        return [
            {"metadata": {"words": words, "verb": words[index], "verb_index": index}}
            for index in verbs
        ]

    def predict_instances(self, instances: Iterable[Mapping[str, Any]]) -> Json:
        """One result with a verb for each instance, and the words of the first."""
        metadata = [instance["metadata"] for instance in instances]
        verbs = []
        for words, group in groupby(metadata, lambda instance: instance["words"]):
            predicates = [instance["verb_index"] for instance in group]
            verbs += self._predict([{"tokens": words, "predicates": predicates}])["verbs"]
        return {"verbs": verbs, "words": list(metadata[0]["words"]) if metadata else []}

    @staticmethod
    def make_srl_string(words: Sequence[str], tags: Sequence[str]) -> str:
        """Brackets the spans of BIO tags: `[ARG0: Ana] [V: fed] [ARG1: the cat] .`"""
        return _native.srl_string([str(word) for word in words], list(tags))

    def _predict(self, sentences: Sequence[object]) -> Json:
        return _join(label_now(self._model.labeler._native, sentences, _job()))


def _job() -> _native.Job:
    return make_job({"predicates": "verbs"}, allennlp=True)


def _is_verb(token: Any) -> bool:
    """PropBank gives modals no frame: they are arguments of the next verb."""
    return token.pos_ in ("VERB", "AUX") and getattr(token, "tag_", None) != "MD"


def _split(text: str) -> Sequence[object]:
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


def _join(lines: Iterable[str]) -> Json:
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
