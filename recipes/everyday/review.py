"""Sets the teacher's labels beside what each sentence was built to say."""

from dataclasses import replace

from .clauses import INSTRUMENT
from .corpus import Frame, Sentence
from .rolesets import Roleset


def _is_numbered(role: str) -> bool:
    return role[-1:].isdigit()


def _settle(plan: Frame, taught: Frame | None, rolesets: dict[str, Roleset]) -> Frame | None:
    """The teacher knows the sense, and whether a modifier is one of that sense's numbered roles.

    The plan knows the rest, unless it was made for another sense.
    """
    if taught and taught.roleset.endswith("LV"):
        return taught
    is_usable = taught and taught.roleset in rolesets and taught.tag == "VB"
    if not taught or not is_usable or (plan.particles and "_" not in taught.roleset):
        taught = Frame(plan.predicate, plan.roleset)
    roleset, agrees = rolesets[taught.roleset], taught.roleset == plan.roleset
    taught_roles = {(start, end): role for role, start, end in taught.arguments}
    planned = {role for role, _, _ in plan.arguments}
    arguments = []
    for role, start, end in plan.arguments:
        theirs = taught_roles.get((start, end), "")
        is_free = theirs in roleset.roles and theirs > "ARG1" and theirs not in planned
        if role == INSTRUMENT:
            role = roleset.instrument or (theirs if is_free else "ARGM-MNR")
        elif role in ("ARGM-LOC", "ARGM-MNR", "ARGM-COM", "ARGM-PRP"):
            role = theirs if is_free and theirs != roleset.instrument else role
        elif _is_numbered(role) and not agrees:
            role = theirs
        arguments.append((role, start, end))
    numbered = [role for role, _, _ in arguments if _is_numbered(role)]
    if not all(role for role, _, _ in arguments) or len(set(numbered)) < len(numbered):
        return None
    return replace(plan, roleset=taught.roleset, arguments=arguments)


def _as_headline(sentence: Sentence) -> Sentence:
    kept = [
        at for at, word in enumerate(sentence.words) if word.lower() not in ("a", "an", "the", ".")
    ]

    def place(at: int) -> int:
        return sum(word < at for word in kept)

    for frame in sentence.frames:
        frame.predicate, frame.particles = place(frame.predicate), [*map(place, frame.particles)]
        spans = [(role, place(start), place(end)) for role, start, end in frame.arguments]
        frame.arguments = [span for span in spans if span[1] < span[2]]
    first, *others = (sentence.words[at] for at in kept)
    return replace(sentence, words=[first.capitalize(), *others])


def review(plan: Sentence, taught: Sentence, rolesets: dict[str, Roleset]) -> Sentence | None:
    """The teacher's frames with the planned ones settled, or None where that cannot be done."""
    frames = {frame.predicate: frame for frame in taught.frames}
    for frame in plan.frames:
        at = frame.predicate
        if plan.words[at - 1] == "-":
            # The teacher may take the parts of a compound for predicates of their own.
            frames = {it: frames[it] for it in frames if not at - 2 <= it <= at}
        settled = _settle(frame, frames.get(at), rolesets)
        if not settled:
            return None
        frames[at] = settled
    sentence = replace(plan, frames=list(frames.values()))
    return _as_headline(sentence) if plan.document == "headline" else sentence
