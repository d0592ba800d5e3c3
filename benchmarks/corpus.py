"""The sentences that every program gets."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .processes import BenchmarkError

WORD, TAG = 3, 4
LONG_SENTENCES = 250


@dataclass(frozen=True)
class Sentence:
    words: tuple[str, ...]
    verbs: int
    conll: str

    @property
    def text(self) -> str:
        return " ".join(self.words)


def read(path: Path) -> Iterator[Sentence]:
    try:
        with path.open(encoding="utf-8") as file:
            for blank, group in itertools.groupby(file, str.isspace):
                lines = [line for line in group if not blank and not line.startswith("#")]
                rows = [line.split() for line in lines]
                if rows:
                    verbs = sum(row[TAG].startswith("VB") for row in rows)
                    yield Sentence(tuple(row[WORD] for row in rows), verbs, "".join(lines))
    except (OSError, UnicodeError, IndexError) as error:
        advice = "give --data the folder that `rolecall data ewt` wrote"
        raise BenchmarkError(f"cannot read {path} ({error}); {advice}") from error


class Corpus:
    def __init__(self, folder: Path, scale: float) -> None:
        self.folder, self.scale = folder, scale
        self.test = list(read(folder / "test.conll"))[:: max(1, round(1 / scale))]
        # The test set alone has too few long sentences to time.
        names = ("test.conll", "dev.conll", "train.conll")
        everything = itertools.chain.from_iterable(read(folder / name) for name in names)
        long = (sentence for sentence in everything if 40 <= len(sentence.words) <= 80)
        self.long = list(itertools.islice(long, self.scaled(LONG_SENTENCES)))
        if not self.test or not self.long:
            raise BenchmarkError(f"{folder} has too few sentences")

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))

    def training(self, words: int) -> list[Sentence]:
        """An even sample of the training set, with about this many words."""
        usable = [s for s in read(self.folder / "train.conll") if len(s.words) <= 128]
        return usable[:: max(1, sum(len(sentence.words) for sentence in usable) // words)]

    def of_length(self, length: int, count: int) -> list[str]:
        """The long sentences laid end to end, and cut every `length` words."""
        words = itertools.cycle([word for sentence in self.long for word in sentence.words])
        return [" ".join(itertools.islice(words, length)) for _ in range(self.scaled(count))]

    def distinct(self, count: int) -> Iterator[str]:
        """The test set, then its shortest sentences with a serial number, which fill the cache."""
        short = sorted(self.test, key=lambda sentence: len(sentence.text))[
            : len(self.test) // 6 + 1
        ]
        unique = dict.fromkeys(sentence.text for sentence in short)
        numbered = (f"{text} {number}" for number in itertools.count() for text in unique)
        texts = itertools.chain((sentence.text for sentence in self.test), numbered)
        return itertools.islice(texts, self.scaled(count))
