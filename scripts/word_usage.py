"""Counts how words are used, for the sentence splitter; text/usage.rs explains the marks.

python scripts/word_usage.py LABELLED.conll.gz... > crates/rolecall/src/text/usage.txt
"""

import gzip
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

MIN_COUNT = 3
FREQUENT = 100
# Only so short a word may be taken for an abbreviation, so longer names need no entry.
MAX_SHORT = 6
# Each use in lower case counts as this much of a use at the start of a sentence, since the text
# is too small for most words to have started one.
START_SHARE = 0.03


@dataclass(slots=True)
class Uses:
    lower: int = 0
    first: int = 0
    capital: int = 0
    hyphenated: int = 0
    verb: int = 0
    before_period: int = 0
    before_inner_period: int = 0

    def marks(self, word: str) -> str:
        total = self.lower + self.first + self.capital
        is_short = len(word) <= MAX_SHORT
        if is_short and self.before_inner_period >= 2 and self.before_period >= 0.75 * total:
            return "a"
        starts = self.first + START_SHARE * self.lower
        odds = starts / (self.capital + 0.02)
        # `longterm` is no word, since `long-term` is the more usual.
        is_common = self.lower >= max(MIN_COUNT, self.hyphenated)
        holds = {
            "c": is_common,
            "f": is_short and self.lower >= FREQUENT,
            "n": is_short and self.capital >= max(2, self.lower / 4),
            "v": is_common and self.verb >= 0.3 * total and not word.endswith("ing"),
            "s": is_common and 0.7 <= odds < 3,
            "S": is_common and odds >= 3,
        }
        return "".join(mark for mark, true in holds.items() if true)


def sentences(path: str) -> Iterator[list[tuple[str, str]]]:
    """The words and tags of each sentence of a gzipped `conll` file."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for block in file.read().split("\n\n"):
            rows = (row.split(None, 5) for row in block.splitlines())
            yield [(row[3], row[4]) for row in rows if len(row) > 4]


def count(sentence: list[tuple[str, str]], usage: dict[str, Uses]) -> None:
    words = [word for word, _ in sentence]
    # The capitals of a title say nothing.
    if 2 * sum(word[0].islower() for word in words) < sum(word[0].isalpha() for word in words):
        return
    for at, (written, tag) in enumerate(sentence):
        if written == "-" and 0 < at < len(words) - 1:
            usage[words[at - 1] + words[at + 1]].hyphenated += 1
        word = written.removesuffix(".")
        if len(word) < 2 or not (word.isascii() and word.isalpha() and word[1:].islower()):
            continue
        uses = usage[word.lower()]
        if word[0].islower():
            uses.lower += 1
        elif at == 0:
            uses.first += 1
        elif words[at - 1][0].isalnum() or words[at - 1] == ",":
            uses.capital += 1
        else:
            continue
        uses.verb += tag.startswith("VB")
        if word != written or words[at + 1 : at + 2] == ["."]:
            uses.before_period += 1
            uses.before_inner_period += at + 4 < len(words)


def main() -> None:
    usage: dict[str, Uses] = defaultdict(Uses)
    for path in sys.argv[1:]:
        for sentence in sentences(path):
            count(sentence, usage)
    for word, uses in sorted(usage.items()):
        if marks := uses.marks(word):
            print(word, marks)


if __name__ == "__main__":
    main()
