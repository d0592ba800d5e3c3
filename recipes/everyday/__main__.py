"""`plan` writes the sentences, a teacher labels them, and `review` settles their labels."""

import argparse
import math
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

from . import corpus, rolesets
from .clauses import Clauses
from .constructions import Writer
from .inflection import Inflector
from .review import review
from .usage import GOLD_WEIGHT, Survey

ACTIONS, LIGHT_VERBS = 9000, 700
# Auxiliaries and their like, which natural text has plenty of.
SKIPPED = re.compile(r"(be|have|do|get)\.|go\.0[24]|(be|have)[_-]")


def sentences(survey: Survey, random: Random) -> Iterator[corpus.Sentence]:
    clauses, inflector = Clauses(survey, random), Inflector(survey.words, random)
    for roleset in survey.rolesets.values():
        if SKIPPED.match(roleset.name):
            continue
        frequency = math.log2(1 + survey.usages[roleset.name].count)
        is_compound = any("-" in alias[0] for alias in roleset.aliases)
        for _ in range(round(2 + len(roleset.roles) / 2 + frequency**2 / 4 + 6 * is_compound)):
            if clause := clauses.of(roleset):
                yield Writer(clauses, inflector, clause).write()
        # A verb that is also a noun makes the hardest headline.
        is_noun = survey.nouns[roleset.aliases[0][0]] > 0
        for _ in range(round(frequency * (0.7 if is_noun else 0.1) + is_noun)):
            if clause := clauses.news(roleset):
                yield Writer(clauses, inflector, clause).headline()
    for make in [clauses.action] * ACTIONS + [clauses.light_verb] * LIGHT_VERBS:
        yield Writer(clauses, inflector, make()).write()


def letters(text: str) -> str:
    """Articles are left out, since a headline will lose them."""
    return re.sub(r"\[\S+|\b(a|an|the)\b|[^a-z]", "", text.lower())


def plan(arguments: argparse.Namespace) -> Iterator[corpus.Sentence]:
    survey = Survey(rolesets.read(arguments.frames))
    for paths, weight in [(arguments.labelled, 1), (arguments.gold, GOLD_WEIGHT)]:
        for path in paths:
            for sentence in corpus.read(path):
                survey.add(sentence, weight)
    # A sentence is dropped if it is any part of a test's line.
    tests = "\n".join(
        letters(line) for path in arguments.exclude for line in path.read_text().splitlines()
    )
    made = sentences(survey, Random(arguments.seed))
    return (it for it in made if letters(" ".join(it.words)) not in tests)


def settle(arguments: argparse.Namespace) -> Iterator[corpus.Sentence]:
    known = rolesets.read(arguments.frames)
    pairs = zip(corpus.read(arguments.planned), corpus.read(arguments.taught), strict=True)
    return filter(None, (review(planned, taught, known) for planned, taught in pairs))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipes.everyday", description=__doc__)
    commands = parser.add_subparsers(required=True)
    planning, reviewing = commands.add_parser("plan"), commands.add_parser("review")
    for option in ("--gold", "--labelled", "--exclude"):
        planning.add_argument(option, type=Path, nargs="+", default=[], metavar="FILE")
    planning.add_argument("--seed", type=int, default=1)
    reviewing.add_argument("planned", type=Path)
    reviewing.add_argument("taught", type=Path)
    for command, run in [(planning, plan), (reviewing, settle)]:
        command.add_argument("--frames", type=Path, required=True, metavar="DIR")
        command.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
        command.set_defaults(run=run)
    arguments = parser.parse_args()
    with arguments.output.open("w") as output:
        output.writelines(sentence.conll() for sentence in arguments.run(arguments))


if __name__ == "__main__":
    main()
