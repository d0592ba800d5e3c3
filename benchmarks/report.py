"""Collects results as Markdown tables, and puts them between the markers of docs/speed.md."""

from __future__ import annotations

import re
import statistics
from collections.abc import Sequence
from pathlib import Path

from .processes import BenchmarkError

HEADINGS = {
    "ratios": ("comparison", "median", "range"),
    "rates": ("program", "EWT test", "40 to 80 words"),
    "training": ("training", "rolecall, whole step", "PyTorch, encoder alone", "ratio", "range"),
    "products": ("kernels", "f32 peak", "int8 peak", "the encoder's products", "share", "range"),
    "memory": ("input", "peak memory"),
    "stages": ("stage", "EWT test", "40 to 80 words", "80 words"),
    "lengths": ("words", "ms a sentence", "peak memory"),
}


def figure(value: float) -> str:
    """About three significant digits."""
    if value >= 100:
        return f"{float(f'{value:.3g}'):,.0f}"
    return f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def rate(count: int, seconds: Sequence[float]) -> str:
    return figure(count / statistics.median(seconds))


def ratio(above: Sequence[float], below: Sequence[float]) -> tuple[str, str]:
    """The median and the range of the rounds' own ratios."""
    ratios = [a / b for a, b in zip(above, below, strict=True)]
    median = statistics.median(ratios)
    return f"{figure(median)}×", f"{figure(min(ratios))} to {figure(max(ratios))}"


def table(name: str, rows: dict[str, list[str]]) -> str:
    headings = HEADINGS[name]
    lines = [headings, ["---"] + ["--:"] * (len(headings) - 1)]
    lines += [[label, *cells] for label, cells in rows.items()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def parse_table(text: str) -> dict[str, list[str]]:
    rows = [line.strip("| ").split(" | ") for line in text.strip().splitlines()[2:]]
    return {row[0]: row[1:] for row in rows}


class Report:
    def __init__(self) -> None:
        self.tables: dict[str, dict[str, list[str]]] = {}
        self.notes: dict[str, str] = {}
        self.pictures: dict[str, str] = {}

    def add(self, name: str, label: str, *cells: str) -> None:
        """Adds cells to the right of the row with this label."""
        self.tables.setdefault(name, {}).setdefault(label, []).extend(cells)

    def markdown(self) -> str:
        tables = [table(name, rows) for name, rows in self.tables.items()]
        return "\n\n".join([*self.notes.values(), *tables])

    def write(self, page: Path) -> None:
        """Rows that this run did not measure stay as they are."""
        text = page.read_text(encoding="utf-8")
        for name in [*self.notes, *self.tables]:
            found = re.search(f"<!-- {name} -->\n(.*?)<!-- end -->", text, re.DOTALL)
            if not found:
                raise BenchmarkError(f"{page} has no <!-- {name} --> marker")
            new = self.notes.get(name) or table(name, parse_table(found[1]) | self.tables[name])
            text = f"{text[: found.start(1)]}\n{new}\n\n{text[found.end(1) :]}"
        page.write_text(text, encoding="utf-8")
        for name, picture in self.pictures.items():
            page.with_name(name).write_text(picture, encoding="utf-8")
