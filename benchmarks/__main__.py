"""Runs rolecall beside its peers, and prints the tables of docs/speed.md."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from pathlib import Path

from . import comparisons, lengths, stages, training
from .bench import Bench
from .corpus import Corpus
from .processes import ROOT, BenchmarkError, build, peer_python
from .report import Report

ROWS = {
    "label": comparisons.label,
    "avx2": comparisons.avx2,
    "products": comparisons.products,
    "train": training.on_cpu,
    "cold": comparisons.cold_start,
    "memory": comparisons.memory,
    "stages": stages.profile,
    "lengths": lengths.measure,
}


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, default=Path("data/ewt"), help="what `rolecall data ewt` wrote")
    add("--rows", nargs="+", choices=list(ROWS), help="what to measure (default: all)")
    add("--threads", type=int, default=cores(), help="for every program (default: all cores)")
    add("--rounds", type=int, default=3, help="turns that each program takes (default: 3)")
    add("--seconds", type=float, default=2.0, help="a peer's time in each turn (default: 2)")
    add("--scale", type=float, default=1.0, help="share of the sentences, for a quick trial")
    add("--python", type=Path, help="an interpreter that has the peers (default: install them)")
    add("--binary", type=Path, help="the rolecall program (default: build it)")
    add("--write", action="store_true", help="put the results in docs/speed.md")
    arguments = parser.parse_args()
    if min(arguments.threads, arguments.rounds, arguments.seconds, arguments.scale) <= 0:
        parser.error("--threads, --rounds, --seconds and --scale must be above zero")
    return arguments


def run(arguments: argparse.Namespace, folder: Path) -> int:
    corpus = Corpus(arguments.data, arguments.scale)
    bench = Bench(
        binary=(arguments.binary or build("rolecall-cli", "--bin", "rolecall")).absolute(),
        python=(arguments.python or peer_python()).absolute(),
        corpus=corpus,
        folder=folder,
        threads=arguments.threads,
        rounds=arguments.rounds,
        seconds=arguments.seconds,
    )
    report = Report()
    failures = 0
    for name in arguments.rows or ROWS:
        print(f"measuring {name}", file=sys.stderr)
        try:
            ROWS[name](bench, report)
        except BenchmarkError as error:
            # The other rows took minutes, and are still worth having.
            print(f"{name} failed: {error}", file=sys.stderr)
            failures += 1
    report.notes["cpu-machine"] = bench.describe()
    print(report.markdown())
    if arguments.write:
        report.write(ROOT / "docs" / "speed.md")
    return 1 if failures else 0


def main() -> int:
    arguments = parse_arguments()
    try:
        with tempfile.TemporaryDirectory(prefix="rolecall-benchmark-") as folder:
            return run(arguments, Path(folder))
    except BenchmarkError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
