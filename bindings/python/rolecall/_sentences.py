"""spaCy's tokens, grouped into sentences for the model."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from . import _native

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token


def sentences_of(doc: Doc, abbreviations: Sequence[str] = ()) -> list[list[Token]]:
    """The document's own sentences if it has them, else rolecall's; without white space."""
    if doc.has_annotation("SENT_START"):
        starts = [sentence.start_char for sentence in doc.sents]
    else:
        starts = _native.sentence_starts(doc.text, abbreviations)
    words = (token for token in doc if not token.is_space)
    groups = groupby(words, lambda token: max(bisect_right(starts, token.idx), 1))
    return [list(sentence) for _, sentence in groups]
