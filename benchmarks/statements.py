"""Times `statements` beside `label`, and `summary`: the figures of docs/statements.md."""

from __future__ import annotations

import argparse
import csv
import itertools
import statistics
import tempfile
from pathlib import Path

from .corpus import read
from .processes import run

MILLION = 1_000_000


def write_texts(corpus: Path, folder: Path) -> Path:
    path = folder / "texts.txt"
    path.write_text("".join(f"{sentence.text}\n" for sentence in read(corpus)), "utf-8")
    return path


def time_beside_label(binary: Path, texts: Path) -> None:
    seconds: dict[str, list[float]] = {"label": [], "statements": []}
    for _, (command, times) in itertools.product(range(3), seconds.items()):
        options = ["--from", "lines", "--to", "jsonl", "--no-cache"]
        times.append(run([binary, command, texts, *options]).seconds)
    label, statements = map(statistics.median, seconds.values())
    print(f"statements {statements:.2f} s, label {label:.2f} s: {statements / label - 1:+.1%}")


def measure_memory(binary: Path, texts: Path) -> None:
    """The records repeat 300 sentences, so that the cache does the labelling."""
    lines = texts.read_text("utf-8").splitlines(keepends=True)[:300]
    repeated = texts.with_name("repeated.txt")
    for count in (MILLION // 10, MILLION):
        with repeated.open("w", encoding="utf-8") as file:
            file.writelines(itertools.islice(itertools.cycle(lines), count))
        options = ["--from", "lines", "--to", "csv", "-o", "/dev/null"]
        peak = run([binary, "statements", repeated, *options]).peak_megabytes
        print(f"statements of {count:,} records: {peak:.0f} MB")


def time_summary(binary: Path, texts: Path) -> None:
    """Each copy of the rows has its own ids, patients and sentences, so few rows count together."""
    sample, table = texts.with_name("sample.csv"), texts.with_name("million.csv")
    run([binary, "statements", texts, "--from", "lines", "-o", sample])
    with sample.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    with table.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [*rows[0], "year"])
        writer.writeheader()
        copies = ((copy, row) for copy in itertools.count() for row in rows)
        for copy, row in itertools.islice(copies, MILLION):
            own = {name: f"{row[name]} {copy}" for name in ("id", "patient_key", "text")}
            writer.writerow({**row, **own, "year": 1960 + copy % 60})
    for name in ("report.html", "edges.csv", "graph.graphml"):
        done = run([binary, "summary", table, "--by", "year", "-o", texts.with_name(name)])
        print(f"summary to {name}: {done.seconds:.1f} s, {done.peak_megabytes:.0f} MB")


PARTS = {"time": time_beside_label, "memory": measure_memory, "summary": time_summary}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m benchmarks.statements", description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of rolecall")
    parser.add_argument("corpus", type=Path, help="such as data/ewt/test.conll")
    parser.add_argument("--only", choices=list(PARTS))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="rolecall-benchmark-") as folder:
        texts = write_texts(arguments.corpus, Path(folder))
        for name in [arguments.only] if arguments.only else PARTS:
            PARTS[name](arguments.binary.absolute(), texts)


if __name__ == "__main__":
    main()
