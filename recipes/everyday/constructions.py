"""The ways of saying a clause."""

from collections.abc import Callable
from dataclasses import replace

from . import words
from .clauses import Clause, Clauses, Phrase
from .corpus import Sentence
from .draft import Draft, is_plural
from .inflection import Inflector
from .usage import CLAUSE, INFINITIVE, OTHER

_MODALS = ["will", "will", "can", "could", "should", "must", "might", "may", "would"]


class Writer:
    """Writes one sentence."""

    def __init__(self, clauses: Clauses, inflector: Inflector, clause: Clause) -> None:
        self.clauses, self.clause, self.random = clauses, clause, clauses.random
        self.draft = Draft(inflector, self.random)
        self.say, self.choice = self.draft.say, self.random.choice
        self.is_past = self.chance(0.7)

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def write(self) -> Sentence:
        ways: dict[Callable[[], None], float] = {
            self.active: 44,
            self.question: 7,
            self.relative: 7,
            self.control: 6,
            self.gerund: 2,
            self.reported: 1.5,
            self.cleft: 1.5,
        }
        if self.clause.object:
            ways[self.passive] = 16
        if self.clause.subject.is_person and self.clause.subject.role == "ARG0":
            ways |= {self.command: 2, self.coordinated: 6}
        self.random.choices(list(ways), list(ways.values()))[0]()
        if self.draft.words[-1] != "?" and self.chance(0.93):
            self.say(".")
        return self.draft.finish("plain")

    def headline(self) -> Sentence:
        """A whole sentence in the present; it loses its articles once it is labelled."""
        self.draft.subject(self.clause.subject, self.clause)
        self.draft.predicate(self.clause, "base" if is_plural(self.clause.subject) else "s")
        self.say(".")
        return self.draft.finish("headline")

    def modifiers(self, share: float) -> list[tuple[str, str]]:
        kinds = {
            "TMP": (words.TIMES if self.is_past else words.ANY_TIMES, 10),
            "LOC": (words.PLACES, 9),
        }
        kinds["CAU"] = (words.CAUSES, 1)
        if self.clause.subject.is_person and self.clause.subject.role == "ARG0":
            kinds |= {"MNR": (words.MANNERS, 8), "PRP": (words.PURPOSES, 1)}
            kinds["COM"] = ([f"with {self.clauses.person()}"], 1)
        count = self.chance(share) * self.choice([1, 1, 1, 2, 2, 3])
        drawn = self.random.choices(list(kinds), [weight for _, weight in kinds.values()], k=count)
        order = ["MNR", "COM", *self.random.sample(["LOC", "LOC", "TMP"], 3), "PRP", "CAU"]
        ordered = sorted(set(drawn), key=order.index)
        return [(self.choice(kinds[kind][0]), f"ARGM-{kind}") for kind in ordered]

    def around(self, share: float, core: Callable[[], None], may_front: bool = True) -> None:
        """Says `core` with modifiers. After a clause they would belong to that clause's verb."""
        modifiers = self.modifiers(share)
        ends_open = any(it.marker in (CLAUSE, INFINITIVE) for it in self.clause.rest)
        if modifiers and may_front and (ends_open or self.chance(0.33)):
            self.say(*modifiers.pop(self.random.randrange(len(modifiers))), self.clause)
            self.say("," if self.chance(0.7) else "")
        core()
        for modifier in [] if ends_open else modifiers:
            self.say(*modifier, self.clause)

    def auxiliary(self, subject: Phrase, passive: bool, needed: bool) -> tuple[str, str, str]:
        """The first auxiliary, any others, and the form of the verb."""
        plural, is_me = is_plural(subject), subject.text in ("I", "me")
        if self.is_past:
            be, have, do = "were" if plural and not is_me else "was", "had", "did"
        else:
            be, have, do = ("are", "have", "do") if plural else ("is", "has", "does")
            be = "am" if is_me else be
        ways = [(have, "been", 1), (be, "being", 1), (be, "", 9)]
        if not passive:
            simple = "past" if self.is_past else "base" if plural else "s"
            ways = [(have, "participle", 2), (be, "ing", 1)]
            ways.append((do, "base", 8) if needed else ("", simple, 14 if self.is_past else 4))
        if not self.is_past:
            ways.append((self.choice(_MODALS), "be" if passive else "base", 5))
        first, second, _ = self.random.choices(ways, [way[2] for way in ways])[0]
        return (first, second, "participle") if passive else (first, "", second)

    def say_auxiliary(self, word: str) -> None:
        self.say(word, "ARGM-MOD", *[self.clause] * (word in _MODALS))

    def finite(self, subject: Phrase, without: Phrase | None = None, passive: bool = False) -> None:
        clause, negated = self.clause, self.chance(0.08)
        first, others, form = self.auxiliary(subject, passive, negated)
        self.say_auxiliary(first)
        if negated:
            fuses = first not in ("will", "can", "may", "am") and self.chance(0.5)
            self.say("n't" if fuses else "not", "ARGM-NEG", clause)
        self.say(others)
        if clause.subject.is_person and self.chance(0.04):
            self.say(self.choice(words.MANNER_WORDS), "ARGM-MNR", clause)
        elif not negated and self.chance(0.03):
            self.say(*self.choice([("never", "ARGM-NEG"), ("often", "ARGM-TMP")]), clause)
        self.draft.predicate(clause, form, without)

    def active(self) -> None:
        def core() -> None:
            subject = long = self.clause.subject
            if subject.is_person and subject.text not in words.PRONOUNS and self.chance(0.12):
                aside = f", {self.choice(words.APPOSITIVES)} ,"
                tail = aside if subject.text.istitle() else self.choice(words.RELATIVES)
                long = replace(subject, text=f"{subject.text} {tail}")
            self.draft.subject(long, self.clause)
            self.finite(subject)

        self.around(0.55, core)

    def add_agent(self) -> None:
        if self.chance(0.65):
            agent = replace(self.clause.subject, marker="by")
            self.clause.rest.insert(self.choice([1, len(self.clause.rest)]), agent)

    def passive(self) -> None:
        def core() -> None:
            self.add_agent()
            self.draft.subject(self.clause.rest[0], self.clause)
            self.finite(self.clause.rest[0], self.clause.rest[0], passive=True)

        self.around(0.4, core)

    def inverted(self, without: Phrase | None = None) -> None:
        subject, passive = self.clause.subject, False
        if self.clause.object and not without and self.chance(0.2):
            self.add_agent()
            subject = without = self.clause.object
            passive = True
        first, others, form = self.auxiliary(subject, passive, needed=True)
        self.say_auxiliary(first)
        self.draft.subject(subject, self.clause)
        self.say(others)
        self.around(0.2, lambda: self.draft.predicate(self.clause, form, without), False)

    def question(self) -> None:
        clause, way = self.clause, self.random.randrange(4)
        if way == 0:
            self.say("who" if clause.subject.is_person else "what", clause.subject.role, clause)
            self.around(0.3, lambda: self.finite(Phrase("", "it")), False)
        elif way == 1 and clause.object:
            asked = clause.object
            which = asked.text.replace("the ", "which ", 1)
            plain = "who" if asked.is_person else "what"
            self.say(
                which if which.startswith("which") and self.chance(0.4) else plain,
                asked.role,
                clause,
            )
            self.inverted(asked)
        else:
            if way == 2:
                asks = [("when", "TMP"), ("where", "LOC"), ("why", "CAU"), ("how", "MNR")]
                word, kind = self.choice(asks)
                self.say(word, f"ARGM-{kind}", clause)
            self.inverted()
        self.say("?")

    def relative_clause(self) -> Phrase:
        """Says a phrase with the rest of the clause as its relative clause."""
        clause = self.clause
        head = clause.object if clause.object and self.chance(0.5) else clause.subject
        if head.text.lower() in words.PRONOUNS:
            head.text = f"the {self.choice(words.PEOPLE if head.text != 'it' else words.THINGS)}"
        self.say(head.text, head.role, clause)
        if head is clause.subject or self.chance(0.75):
            pronoun = self.choice(["that", "who", "who"] if head.is_person else ["that", "which"])
            self.say(pronoun, f"R-{head.role}", clause)
            if head is not clause.subject and self.chance(0.2):
                self.add_agent()
                self.finite(head, head, passive=True)
                return head
        if head is not clause.subject:
            self.draft.subject(clause.subject, clause)
        self.finite(clause.subject, head)
        return head

    def relative(self) -> None:
        if self.chance(0.5):
            self.draft.subject(Phrase("", self.clauses.person()))
            self.say(self.choice(["saw", "found", "liked", "remembered", "described", "noticed"]))
            self.relative_clause()
        else:
            be = "were" if is_plural(self.relative_clause()) else "was"
            self.say(
                self.choice(
                    [f"{be} old", f"{be} here", "disappeared", "surprised us", f"{be} famous"]
                )
            )

    def cleft(self) -> None:
        self.say("it was")
        self.relative_clause()

    def control(self) -> None:
        if self.clause.subject.is_person and self.chance(0.35):
            self.draft.subject(Phrase("", self.clauses.person()))
            self.say(self.choice(words.URGING))
            self.draft.phrase(self.clause.subject, self.clause)
        else:
            self.draft.subject(self.clause.subject, self.clause)
            past = [it for it in words.WANTING if not it.endswith(("s", "going"))]
            self.say(self.choice(past if is_plural(self.clause.subject) else words.WANTING))
        self.say("to")
        self.draft.predicate(self.clause, "base")

    def gerund(self) -> None:
        self.draft.subject(self.clause.subject, self.clause)
        self.say(self.choice(words.BEFORE_GERUNDS))
        self.draft.predicate(self.clause, "ing")
        if self.chance(0.2):
            self.say(f", {self.choice(words.NAMES)} said")

    def reported(self) -> None:
        self.say(
            f"{self.choice(words.NAMES)} {self.choice(words.SAYING)} {self.choice(['that', ''])}"
        )
        self.draft.subject(self.clause.subject, self.clause)
        self.finite(self.clause.subject)

    def command(self) -> None:
        self.is_past = False
        if self.chance(0.3):
            self.say("please", "ARGM-DIS", self.clause)
        self.around(0.4, lambda: self.draft.predicate(self.clause, "base"), False)

    def coordinated(self) -> None:
        """The last verb has to find its subject past whatever the others bring along."""
        others = [self.clauses.action() for _ in range(self.choice([1, 1, 1, 2]))]
        subject, last = self.clause.subject, others[-1]
        self.draft.subject(subject, *others, self.clause)
        form = "past" if self.is_past else "base" if is_plural(subject) else "s"
        tail = self.random.randrange(4)
        if tail == 0:
            last.rest = [
                replace(
                    last.rest[0], text=f"{last.rest[0].text} {self.choice(words.THING_RELATIVES)}"
                )
            ]
        elif tail == 1:
            role = self.choice(["ARGM-CAU", "ARGM-PRP"])
            texts = words.CAUSES if role == "ARGM-CAU" else words.PURPOSES
            last.rest.append(Phrase(role, self.choice(texts), OTHER))
        elif tail == 2 and self.is_past:
            asked = f"{self.choice(words.URGING)} the {self.choice(words.PEOPLE)} {self.choice(words.INFINITIVES)}"
            self.say(self.choice([asked, f"said {self.choice(words.CLAUSES)}"]) + " ,")
        for other in others:
            self.draft.predicate(other, form)
            self.say(self.choice(["and", "and", ", and", "but"]) if other is last else ",")
        self.draft.predicate(self.clause, form)
