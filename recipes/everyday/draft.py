"""A sentence as it is put together, with the frames that its parts were chosen for."""

import re
from random import Random

from . import words
from .clauses import Clause, Phrase
from .corpus import Frame, Sentence
from .inflection import Inflector

# The tokenizer leaves a hyphen after these.
_JOINED = re.compile("(co|counter|cross|de|multi|over|pre|re|un)-")
_SEPARABLE = {"up", "down", "off", "out", "away", "back", "over", "apart", "aside"}


def is_plural(phrase: Phrase) -> bool:
    head = phrase.text.split(" of ")[0].split()[-1]
    if head in ("I", "me", "you", "we", "us", "they", "them", *words.GROUPS):
        return True
    return " and " in phrase.text or bool(re.fullmatch("[a-z]+[^isu]s", head))


class Draft:
    def __init__(self, inflector: Inflector, random: Random) -> None:
        self.inflector, self.random = inflector, random
        self.words: list[str] = []
        self.frames: dict[int, Frame] = {}

    def _frame(self, clause: Clause) -> Frame:
        return self.frames.setdefault(id(clause), Frame(0, clause.roleset))

    def say(self, text: str, role: str = "", *clauses: Clause) -> None:
        start = len(self.words)
        self.words += text.split()
        for clause in clauses:
            self._frame(clause).arguments.append((role, start, len(self.words)))

    def subject(self, phrase: Phrase, *clauses: Clause) -> None:
        self.say(words.SUBJECT_FORMS.get(phrase.text, phrase.text), phrase.role, *clauses)

    def phrase(self, phrase: Phrase, clause: Clause) -> None:
        marker = phrase.marker if phrase.marker in words.PREPOSITIONS else ""
        text = words.OBJECT_FORMS.get(phrase.text, phrase.text)
        self.say(f"{marker} {text}", phrase.role, clause)

    def predicate(self, clause: Clause, form: str, without: Phrase | None = None) -> None:
        """The verb and all that follows it, but for a phrase that has moved."""
        verb = self.inflector.inflect(clause.verb, form)
        self.say(verb if _JOINED.match(verb) else verb.replace("-", " - "))
        frame = self._frame(clause)
        frame.predicate = len(self.words) - 1
        rest = [phrase for phrase in clause.rest if phrase is not without]
        can_part = " ".join(clause.particles) in _SEPARABLE
        first = rest[0] if rest and rest[0] is clause.object else None
        if first and can_part and (first.text in words.PRONOUNS or self.random.random() < 0.4):
            self.phrase(rest.pop(0), clause)
        for particle in clause.particles:
            frame.particles.append(len(self.words))
            self.say(particle)
        for phrase in rest:
            self.phrase(phrase, clause)

    def finish(self, document: str) -> Sentence:
        first, *others = self.words
        frames = [frame for frame in self.frames.values() if frame.roleset]
        return Sentence(document, [first[0].upper() + first[1:], *others], frames)
