"""What a sentence will say: a verb, and a phrase for each of its roles."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from . import words
from .rolesets import Roleset
from .usage import CLAUSE, GOLD_WEIGHT, INFINITIVE, NOUN, OTHER, Pattern, Slot, Survey

# Its number depends on the roleset, which the teacher may change.
INSTRUMENT = "INSTRUMENT"


@dataclass
class Phrase:
    role: str
    text: str
    marker: str = NOUN
    is_person: bool = False


@dataclass
class Clause:
    roleset: str
    verb: str
    particles: list[str]
    subject: Phrase
    rest: list[Phrase] = field(default_factory=list)

    @property
    def object(self) -> Phrase | None:
        return self.rest[0] if self.rest and self.rest[0].marker == NOUN else None


class Clauses:
    def __init__(self, survey: Survey, random: Random) -> None:
        self.survey, self.random = survey, random
        lines = Path(__file__).with_name("actions.txt").read_text().splitlines()
        rows = [line.split("|") for line in lines if not line.startswith("#")]
        self.actions = [
            (survey.rolesets[name], things.split(","), tools.split(","))
            for names, things, tools in rows
            for name in names.split()
        ]

    def _owned(self, nouns: list[str]) -> str:
        return f"{self.random.choice(words.OWNERS)} {self.random.choice(nouns).strip()}"

    def person(self) -> str:
        choice = self.random.choice
        name, pronoun = choice(words.NAMES), choice(["me", "you", "him", "her", "us", "them"])
        kinds = [name, pronoun, self._owned(words.PEOPLE), f"the {choice(words.GROUPS)}"]
        pair = f"{name} and {choice(words.NAMES)}"
        owned = f"{name} 's {choice(words.PEOPLE)}"
        return self.random.choices([*kinds, pair, owned], [30, 20, 38, 8, 2, 2])[0]

    def _patterns(self, roleset: Roleset) -> Counter[Pattern]:
        """Those that are no slip of the teacher's, and one for each role that they lack."""
        seen = self.survey.usages[roleset.name].patterns
        least = max(GOLD_WEIGHT, seen.total() // 50)
        patterns = Counter({it: count for it, count in seen.items() if count >= least})
        numbers = sorted(roleset.roles)
        if not patterns and numbers[:2] == ["ARG0", "ARG1"]:
            patterns["ARG0", (("ARG1", NOUN),)] = GOLD_WEIGHT
        if ("ARG0", (("ARG1", NOUN),)) in patterns:
            used = {role for _, slots in patterns for role, _ in slots}
            for role, marker in roleset.likely_markers().items():
                if role not in used:
                    patterns["ARG0", (("ARG1", NOUN), (role, marker))] = 1
        return patterns

    def _phrase(self, roleset: Roleset, slot: Slot, any_noun: bool) -> Phrase | None:
        (role, marker), random = slot, self.random
        if marker in (INFINITIVE, CLAUSE):
            texts = words.CLAUSES if marker == CLAUSE else words.INFINITIVES
            return Phrase(role, random.choice(texts), marker)
        seen = self.survey.usages[roleset.name].fillers[slot]
        people = sum(it.lower() in words.PERSONAL or it.istitle() for it in seen)
        is_given_to = marker in ("to", "for") and roleset.likely_markers().get(role) == marker
        is_person = people > len(seen) / 4 if seen else is_given_to
        is_person |= role == "ARG0" and len(seen) < 4
        if marker == "with" and role == roleset.instrument and (not seen or random.random() < 0.5):
            return Phrase(INSTRUMENT, random.choice(words.TOOLS), marker)
        if marker != OTHER and is_person and (not seen or random.random() < 0.8):
            return Phrase(role, self.person(), marker, True)
        is_open = random.random() < 0.3 if seen else role <= "ARG1"
        if marker == NOUN and is_open and (any_noun or not seen):
            nouns = random.choice([words.PEOPLE, words.ANIMALS, words.THINGS, words.THINGS])
            return Phrase(role, self._owned(nouns), marker, nouns is words.PEOPLE)
        if seen:
            return Phrase(role, random.choice(sorted(set(seen))), marker)
        is_likely = roleset.likely_markers().get(role) == marker
        return Phrase(role, self._owned(words.THINGS), marker) if is_likely else None

    def of(self, roleset: Roleset) -> Clause | None:
        patterns = self._patterns(roleset)
        if not patterns:
            return None
        # Rare shapes come up more often than in text, and so do those with more roles.
        weights = [count**0.5 * (1 + len(slots)) for (_, slots), count in patterns.items()]
        role, slots = self.random.choices(list(patterns), weights)[0]
        # Where a lone object has one role whatever it is, it may be anything.
        objects = {it[0][0] for _, it in patterns if len(it) == 1 and it[0][1] == NOUN}
        subject = self._phrase(roleset, (role, NOUN), False)
        found = [self._phrase(roleset, it, objects == {it[0]} == {"ARG1"}) for it in slots]
        rest = [phrase for phrase in found if phrase]
        if not subject or len(rest) < len(slots):
            return None
        return Clause(roleset.name, *self._alias(roleset), subject, rest)

    def _alias(self, roleset: Roleset) -> tuple[str, list[str]]:
        stem = roleset.name.rpartition(".")[0].replace("_", "")
        weights = [8 if "".join(it).replace("-", "") == stem else 1 for it in roleset.aliases]
        verb, *particles = self.random.choices(roleset.aliases, weights)[0]
        return verb, particles

    def action(self) -> Clause:
        """Someone does something ordinary, often with a tool."""
        roleset, things, tools = self.random.choice(self.actions)
        rest = [Phrase("ARG1", self._owned(things))]
        if tools[0].strip() and self.random.random() < 0.55:
            rest.append(Phrase(INSTRUMENT, self.random.choice(tools).strip(), "with"))
        subject = Phrase("ARG0", self.person(), is_person=True)
        return Clause(roleset.name, roleset.name.rpartition(".")[0], [], subject, rest)

    def light_verb(self) -> Clause:
        """It has no roleset, since the teacher alone labels it."""
        verb, noun = self.random.choice(words.LIGHT_VERBS).split(" ", 1)
        subject = Phrase("ARG0", self.person(), is_person=True)
        return Clause("", verb, [], subject, [Phrase("ARG1", noun, OTHER)])

    def news(self, roleset: Roleset) -> Clause | None:
        clause, choice = self.of(roleset), self.random.choice
        if not clause or clause.subject.role != "ARG0" or not clause.object:
            return None
        clause.subject.text = f"the {choice(words.BODIES)}"
        if clause.object.role == "ARG1":
            topic = choice(words.TOPICS) if self.random.random() < 0.7 else ""
            clause.object.text = f"the {topic} {choice(words.MATTERS)}"
        return clause
