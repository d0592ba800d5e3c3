"""Semantic role labeling for English: who did what to whom, when and where.

>>> import rolecall
>>> labeler = rolecall.load()
>>> for frame in labeler("Ada gave Bob a book.").frames:
...     print(frame.predicate.roleset, [argument.text for argument in frame.arguments])
give.01 ['Ada', 'Bob', 'a book']
"""

from . import allennlp, spark
from ._errors import DownloadError, Error, InputError, ModelError, OptionsError
from ._labeler import Labeler, load
from ._native import __version__
from ._record import Argument, Frame, Particle, Predicate, Problem, Record, Sentence, Token
from ._statement import Statement
from ._summary import Summary, summary
from ._table import statements, to_dataframe

__all__ = [
    "Argument",
    "DownloadError",
    "Error",
    "Frame",
    "InputError",
    "Labeler",
    "ModelError",
    "OptionsError",
    "Particle",
    "Predicate",
    "Problem",
    "Record",
    "Sentence",
    "Statement",
    "Summary",
    "Token",
    "__version__",
    "allennlp",
    "load",
    "spark",
    "statements",
    "summary",
    "to_dataframe",
]

# Pickles and tracebacks then name the public module, and the private ones are free to move.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
