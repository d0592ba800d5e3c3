"""AllenNLP's predictor for semantic roles, so that its scripts need only another import.

>>> from rolecall.allennlp import Predictor
>>> predictor = Predictor.from_path("embedded")
>>> predictor.predict(sentence="Ana fed the cat.")["verbs"][0]["description"]
'[ARG0: Ana] [V: fed] [ARG1: the cat] .'
"""

from . import pretrained
from ._archive import Archive, load_archive
from ._predictor import Predictor
from .pretrained import load_predictor

SemanticRoleLabelerPredictor = Predictor

__all__ = [
    "Archive",
    "Predictor",
    "SemanticRoleLabelerPredictor",
    "load_archive",
    "load_predictor",
    "pretrained",
]
