"""Sentences with their frames, in rolecall's `conll` format."""

import gzip
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

# A role, and the words from its start to before its end.
Span = tuple[str, int, int]


@dataclass
class Frame:
    predicate: int
    roleset: str
    arguments: list[Span] = field(default_factory=list)
    tag: str = "VB"
    particles: list[int] = field(default_factory=list)


@dataclass
class Sentence:
    document: str
    words: list[str]
    frames: list[Frame]

    def conll(self) -> str:
        rows = [[self.document, "0", str(at), word, *"----"] for at, word in enumerate(self.words)]
        for frame in sorted(self.frames, key=lambda frame: frame.predicate):
            lemma = frame.roleset.rpartition(".")[0]
            rows[frame.predicate][4:8] = [frame.tag, "-", lemma, frame.roleset]
            cells = ["*"] * len(rows)
            own = [("V", frame.predicate), *(("C-V", at) for at in frame.particles)]
            for role, start, end in frame.arguments + [(role, at, at + 1) for role, at in own]:
                cells[start] = f"({role}*"
                cells[end - 1] += ")"
            for row, cell in zip(rows, cells, strict=True):
                row.append(cell)
        return "".join(" ".join(row) + "\n" for row in rows) + "\n"


def _sentence(rows: list[list[str]]) -> Sentence:
    predicates = [at for at, row in enumerate(rows) if row[7] != "-"]
    frames = [Frame(at, rows[at][7], tag=rows[at][4]) for at in predicates]
    for column, frame in enumerate(frames, 8):
        opened = []
        for at, row in enumerate(rows):
            if row[column] == "*":
                continue
            before, _, after = row[column].partition("*")
            opened += [(role, at) for role in before.split("(")[1:]]
            for role, start in (opened.pop() for _ in after):
                if role in ("V", "C-V"):
                    frame.particles += [it for it in range(start, at + 1) if it != frame.predicate]
                else:
                    frame.arguments.append((role, start, at + 1))
    return Sentence(rows[0][0], [row[3] for row in rows], frames)


def read(path: Path) -> Iterator[Sentence]:
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as lines:
        rows: list[list[str]] = []
        for line in lines:
            if line.strip() and not line.startswith("#"):
                rows.append(line.split())
            elif rows:
                yield _sentence(rows)
                rows = []
        if rows:
            yield _sentence(rows)
