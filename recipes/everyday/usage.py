"""How labelled text uses each roleset: the shapes of its clauses, and what fills their roles."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from .corpus import Frame, Sentence
from .inflection import IRREGULAR
from .rolesets import Roleset
from .words import DETERMINERS, PREPOSITIONS, PRONOUNS

# A role and what marks it: a preposition, or one of the next four.
Slot = tuple[str, str]
NOUN, INFINITIVE, CLAUSE, OTHER = "noun", "infinitive", "clause", "other"
# The subject's role, and the slots after the verb.
Pattern = tuple[str, tuple[Slot, ...]]

GOLD_WEIGHT = 3
_BE = {"be", "is", "are", "was", "were", "been", "being", "am", "get", "got", "gets", "getting"}
_HAVE = {"have", "has", "had", "'ve", "'d"}
_PARTICIPLES = {form for forms in IRREGULAR.values() for form in forms[1].split("/")}
_NO_NOUN = {
    "what",
    "which",
    "who",
    "whom",
    "how",
    "that",
    "there",
    "here",
    "and",
    "or",
    "not",
    "so",
}


@dataclass
class Usage:
    count: int = 0
    patterns: Counter[Pattern] = field(default_factory=Counter)
    fillers: dict[Slot, list[str]] = field(default_factory=lambda: defaultdict(list))


class Survey:
    def __init__(self, rolesets: dict[str, Roleset]) -> None:
        self.rolesets = rolesets
        self.usages: dict[str, Usage] = defaultdict(Usage)
        self.words: Counter[str] = Counter()
        # Words that have ended a phrase that began with an article.
        self.nouns: Counter[str] = Counter()

    def add(self, sentence: Sentence, weight: int) -> None:
        self.words.update(sentence.words[1:])
        verbs = {frame.predicate for frame in sentence.frames if frame.tag.startswith("VB")}
        for frame in sentence.frames:
            if frame.predicate in verbs and frame.roleset in self.rolesets:
                self._add_frame(sentence.words, verbs, frame, weight)

    def _marker(self, words: list[str], verbs: set[int], start: int, end: int) -> str:
        first = words[start].lower()
        if first == "to" and start + 1 in verbs:
            return INFINITIVE
        if first in PREPOSITIONS and end > start + 1:
            return first
        if verbs.intersection(range(start, min(end, start + 4))):
            return CLAUSE if first == "that" or first in PRONOUNS else OTHER
        is_noun = first in DETERMINERS or first in PRONOUNS or words[start][0].isupper()
        last = words[end - 1]
        return NOUN if is_noun or self.nouns[last] > 1 or last.endswith("s") else OTHER

    def _filler(self, phrase: list[str]) -> str | None:
        """The phrase, if it is simple enough to stand in another sentence."""
        lower = [word.lower() for word in phrase]
        if not 0 < len(phrase) <= 4 or not all(word.isalpha() for word in phrase):
            return None
        if _NO_NOUN.intersection(lower) or PREPOSITIONS.intersection(lower) - {"of"}:
            return None
        if lower[-1].endswith(("self", "selves")) or lower[-1] in PREPOSITIONS:
            return None
        if len(phrase) > 1 and lower[0] in ("a", "an", "the"):
            self.nouns[phrase[-1]] += 1
        first = lower[0] if self.words[lower[0]] > self.words[phrase[0]] else phrase[0]
        return " ".join([first, *phrase[1:]])

    def _add_frame(self, words: list[str], verbs: set[int], frame: Frame, weight: int) -> None:
        usage, at = self.usages[frame.roleset], frame.predicate
        usage.count += 1
        before: list[str] = []
        after: list[Slot] = []
        for role, start, end in frame.arguments:
            if role[:2] in ("R-", "C-"):
                return
            if role not in self.rolesets[frame.roleset].roles:
                continue
            marker = self._marker(words, verbs, start, end)
            filler = self._filler(words[start + (marker in PREPOSITIONS) : end])
            if filler and not verbs.intersection(range(start, end)):
                usage.fillers[role, marker].append(filler)
            if start > at:
                after.append((role, marker))
            else:
                before.append(role if marker == NOUN else "")
        pattern = self._pattern(words, frame, before, after)
        if pattern:
            usage.patterns[pattern] += weight

    def _pattern(
        self, words: list[str], frame: Frame, before: list[str], after: list[Slot]
    ) -> Pattern | None:
        """The clause as an active one, unless its order is unusual."""
        at, roles = frame.predicate, self.rolesets[frame.roleset].roles
        verb, near = words[at].lower(), {word.lower() for word in words[max(at - 3, 0) : at]}
        may_be_passive = verb.endswith("ed") or verb in _PARTICIPLES
        default = "ARG0" if "ARG0" in roles else ""
        if len(before) > 1 or "" in before:
            return None
        if may_be_passive and near & _BE and before:
            subject = next((role for role, marker in after if marker == "by"), default)
            after = [(before[0], NOUN), *(slot for slot in after if slot[1] != "by")]
        elif may_be_passive and not near & _HAVE and default and before != [default]:
            return None
        else:
            subject = before[0] if before else default
        used = [subject, *(role for role, _ in after)]
        if not subject or len(set(used)) < len(used) or "ARG0" in used[1:] or len(used) > 4:
            return None
        return subject, tuple(after)
