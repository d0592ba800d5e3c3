"""Stands in for AllenNLP's archives, and for the PyTorch model inside them."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import Any

from .._errors import ModelError
from .._labeler import Path, load
from .._notices import warn_once

_MAGIC = b"ROLECALL"


class Model:
    """A labeler, with the methods that scripts call on a PyTorch module."""

    def __init__(self, name: str) -> None:
        self.labeler = load(name)

    def cuda(self, device: object = None) -> Model:
        """Only warns, since rolecall has no GPU back end."""
        warn_once("rolecall stays on the CPU: it has no GPU back end")
        return self

    def cpu(self) -> Model:
        return self

    def to(self, device: object = None, *args: object, **kwargs: object) -> Model:
        """Takes a device's name or number, or a `torch.device`, and ignores anything else."""
        name = str(device)
        return self.cuda() if name.startswith("cuda") or name.isdigit() else self

    def eval(self) -> Model:
        return self


@dataclass
class Archive:
    """What `load_archive` returns, for `Predictor.from_archive`."""

    model: Model
    config: dict[str, Any] = field(default_factory=dict)
    dataset_reader: None = None
    validation_dataset_reader: None = None


def load_archive(
    archive_file: Path, cuda_device: int = -1, overrides: object = "", weights_file: object = None
) -> Archive:
    """Loads one of rolecall's models, or the embedded one in place of one of AllenNLP's."""
    name = os.fspath(archive_file)
    if ("srl" in name.lower() or "openie" in name.lower()) and not _is_our_file(name):
        warn_once(
            "rolecall uses its embedded model in place of AllenNLP's archive, and fetches nothing; "
            'load "embedded" to say so yourself'
        )
        name = "embedded"
    try:
        model = Model(name)
    except (ModelError, FileNotFoundError, IsADirectoryError) as error:
        if _is_our_file(name):
            raise
        raise ModelError(
            f"{name!r} is neither a rolecall model nor one of AllenNLP's for semantic roles, "
            "whose names contain 'srl' or 'openie'; rolecall replaces no other AllenNLP model"
        ) from error
    return Archive(model.to(cuda_device))


def _is_our_file(name: str) -> bool:
    # By its name too, so that a missing or damaged file is an error and is never replaced.
    if name.endswith(".rolecall"):
        return True
    try:
        with open(name, "rb") as file:
            return file.read(len(_MAGIC)) == _MAGIC
    except OSError:
        return False
