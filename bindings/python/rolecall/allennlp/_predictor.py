"""AllenNLP's `SemanticRoleLabelerPredictor`."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from .. import _native
from .._errors import ModelError
from .._labeler import Path
from .._stream import label_now, stream_groups
from ._archive import Archive, Model, load_archive
from ._results import Json, job, join, split, verbs_at


class Predictor:
    """Each result has `words`, and `verbs` with each one's `verb`, `description` and `tags`.

    Arguments that only mean something to AllenNLP are accepted and ignored.
    """

    cuda_device = -1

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

    @classmethod
    def by_name(cls, name: str) -> type[Predictor]:
        """This class, for any of the names under which AllenNLP registers a predictor of roles."""
        if name.replace("-", "_") not in cls.list_available():
            known = " or ".join(cls.list_available())
            raise ModelError(f"rolecall has no predictor {name!r}, only {known}")
        return cls

    @classmethod
    def list_available(cls) -> list[str]:
        return ["semantic_role_labeling", "open_information_extraction"]

    def predict(self, sentence: str) -> Json:
        return self._predict(split(sentence))

    def predict_json(self, inputs: Mapping[str, Any]) -> Json:
        return self.predict(inputs["sentence"])

    def predict_tokenized(self, tokenized_sentence: Sequence[str]) -> Json:
        return self._predict([{"tokens": tokenized_sentence}])

    def predict_batch_json(self, inputs: Iterable[Mapping[str, Any]]) -> list[Json]:
        groups = ((None, split(item["sentence"])) for item in inputs)
        results = stream_groups(self._model.labeler._native, groups, job())
        return [join(lines) for _, lines in results]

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
        return _instances(words, verbs)

    def predict_instances(self, instances: Iterable[Mapping[str, Any]]) -> Json:
        """One result with a verb for each instance, and the words of the first."""
        metadata = [instance["metadata"] for instance in instances]
        verbs = verbs_at(self._model.labeler._native, metadata)
        return {"verbs": verbs, "words": list(metadata[0]["words"]) if metadata else []}

    def predict_instance(self, instance: Mapping[str, Any]) -> Json:
        """The `words`, `verb` and `tags` of one instance."""
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: Iterable[Mapping[str, Any]]) -> list[Json]:
        """Like `predict_instance` for each. The instances may be of different sentences."""
        metadata = [instance["metadata"] for instance in instances]
        verbs = verbs_at(self._model.labeler._native, metadata)
        return [
            {"words": list(instance["words"]), "verb": verb["verb"], "tags": verb["tags"]}
            for instance, verb in zip(metadata, verbs, strict=True)
        ]

    def load_line(self, line: str) -> Any:
        return json.loads(line)

    def dump_line(self, outputs: Json) -> str:
        return json.dumps(outputs) + "\n"

    @staticmethod
    def make_srl_string(words: Sequence[str], tags: Sequence[str]) -> str:
        """Brackets the spans of BIO tags: `[ARG0: Ana] [V: fed] [ARG1: the cat] .`"""
        return _native.srl_string([str(word) for word in words], list(tags))

    @contextmanager
    def capture_model_internals(self, module_regex: str = ".*") -> Iterator[Json]:
        """Captures nothing, since there are no PyTorch modules."""
        yield {}

    def _needs_pytorch(self, *args: object, **kwargs: object) -> NoReturn:
        raise NotImplementedError(
            "AllenNLP's interpreters need a PyTorch model, and rolecall has none; for the reasons "
            'behind a role, use rolecall.load(engine="constituent") with explain=True'
        )

    get_gradients = _needs_pytorch
    get_interpretable_layer = _needs_pytorch
    get_interpretable_text_field_embedder = _needs_pytorch
    json_to_labeled_instances = _needs_pytorch
    predictions_to_labeled_instances = _needs_pytorch

    def _sentence_to_srl_instances(self, json_dict: Mapping[str, Any]) -> list[Json]:
        """Private in AllenNLP, but its only way from a string to instances."""
        result = self.predict_json(json_dict)
        return _instances(result["words"], [verb["tags"].index("B-V") for verb in result["verbs"]])

    def _predict(self, sentences: Sequence[object]) -> Json:
        return join(label_now(self._model.labeler._native, sentences, job()))


def _instances(words: list[str], verbs: Iterable[int]) -> list[Json]:
    return [
        {"metadata": {"words": words, "verb": words[index], "verb_index": index}} for index in verbs
    ]


def _is_verb(token: Any) -> bool:
    """PropBank gives modals no frame: they are arguments of the next verb."""
    return token.pos_ in ("VERB", "AUX") and getattr(token, "tag_", None) != "MD"
