"""The forms of a verb."""

import re
from collections import Counter
from pathlib import Path
from random import Random

_TABLE = Path(__file__).parents[2] / "crates/rolecall/src/senses/irregular.txt"
IRREGULAR = {line.split()[0]: line.split()[1:] for line in _TABLE.read_text().splitlines()}
_PREFIX = "(a|back|be|brow|for|fore|broad|in|inter|mis|off|out|over|par|re|sub|un|under|up|with)?"
_REGULAR = {"behave", "belie", "relay", "inhave", "bebeat", "relight", "belight", "alight"}


class Inflector:
    """`seen` counts the words of a text, which settle whether a consonant doubles."""

    def __init__(self, seen: Counter[str], random: Random) -> None:
        self.seen, self.random = seen, random

    def _stem(self, verb: str) -> str:
        if re.search("(^|[^aeiou]|qu)[aeiou][bdgklmnprtvz]$", verb):
            doubled = verb + verb[-1]
            single, double = (
                self.seen[it + "ed"] + self.seen[it + "ing"] for it in (verb, doubled)
            )
            if double > single or len(re.findall("[aeiouy]+", verb)) == 1:
                return doubled
        return verb + "k" if verb.endswith("ic") else verb

    def _past(self, verb: str, column: int) -> str:
        for cut in range(len(verb) - 1):
            prefix, root = verb[:cut], verb[cut:]
            if root in IRREGULAR and re.fullmatch(_PREFIX, prefix) and verb not in _REGULAR:
                forms = IRREGULAR[root][column].split("/")
                return prefix + self.random.choice(forms[:1] + forms)
        if re.search("[^aeiou]y$", verb):
            return verb[:-1] + "ied"
        return self._stem(verb).removesuffix("e") + "ed"

    def inflect(self, verb: str, form: str) -> str:
        """`form` is base, s, ing, past or participle."""
        first, hyphen, verb = verb.rpartition("-")
        if form == "s":
            ending = "es" if re.search("([sxz]|ch|sh|[^aeiou][oy])$", verb) else "s"
            verb = "has" if verb == "have" else re.sub("(?<=[^aeiou])y$", "i", verb) + ending
        elif form == "ing":
            verb = re.sub("(?<=[^eoy])e$", "", re.sub("ie$", "y", self._stem(verb))) + "ing"
        elif form != "base":
            verb = self._past(verb, form == "participle")
        return first + hyphen + verb
