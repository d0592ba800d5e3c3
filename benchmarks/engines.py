"""Times both engines on a corpus with trees: `python3 -m benchmarks.engines`."""

from __future__ import annotations

import argparse
import statistics
import sys
from pathlib import Path

from .corpus import read
from .processes import BenchmarkError, build, run

ENGINES = ("lexical", "constituent")


def measure(binary: Path, corpus: Path, threads: int, rounds: int) -> None:
    sentences = sum(1 for _ in read(corpus))
    command = [binary, "label", corpus, "--to", "jsonl", "--no-cache", "--threads", threads]
    turns = [[run([*command, "--engine", engine]) for engine in ENGINES] for _ in range(rounds)]
    print("| engine | sentences a second | peak memory, MB |\n|---|--:|--:|")
    for engine, runs in zip(ENGINES, zip(*turns, strict=True), strict=True):
        rate = sentences / statistics.median(done.seconds for done in runs)
        print(f"| {engine} | {rate:,.0f} | {max(done.peak_megabytes for done in runs):.0f} |")
    ratios = [lexical.seconds / constituent.seconds for lexical, constituent in turns]
    print(f"\n{statistics.median(ratios):.1f} times ({min(ratios):.1f} to {max(ratios):.1f})")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m benchmarks.engines", description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", default=Path("data/ewt/test.conll"))
    parser.add_argument("--binary", type=Path, help="the rolecall program (default: build it)")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be above zero")
    try:
        binary = arguments.binary or build("rolecall-cli", "--bin", "rolecall")
        measure(binary.absolute(), arguments.corpus.absolute(), arguments.threads, arguments.rounds)
    except BenchmarkError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
