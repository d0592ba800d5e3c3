"""Prints the time and memory of single large records: `python3 limits.py PATH/TO/rolecall`."""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ADDRESS_SPACE = 1_000_000 * 1024
PROSE = (
    "The committee approved the budget after members argued about taxes. "
    "Ada gave Bob a book because he wanted to read it. "
    "Prices rose and workers left the city to find jobs. "
)
RUN_ON = "we packed boxes then "

# What it is, its piece of text, how often that is repeated, and the output's format.
CASES = [
    ("three sentences", PROSE, 1, "jsonl"),
    ("prose", PROSE, 4_000, "jsonl"),
    ("prose", PROSE, 40_000, "jsonl"),
    ("prose", PROSE, 40_000, "conllu"),
    ("a run-on of 12,000 words", RUN_ON, 3_000, "jsonl"),
    ("a run-on of 12,000 words", RUN_ON, 3_000, "conll"),
    ("one token", "x", 9_000_000, "jsonl"),
    ("a line over the limit, refused", "x" * 100, 1_000_000, "jsonl"),
]


def measure(binary: str, path: Path, to: str) -> str:
    command = [binary, "label", str(path), "--from", "lines", "--threads", "2", "--to", to]
    null = subprocess.DEVNULL
    process = subprocess.Popen(command, stdout=null, stderr=null)
    resource.prlimit(process.pid, resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 3):
        sys.exit(f"failed: {' '.join(command)}")
    return f"{usage.ru_utime + usage.ru_stime:.1f} s | {usage.ru_maxrss * 1024 / 1e6:.0f} MB"


def main(binary: str) -> None:
    print("| one record | size | to | CPU time | peak memory |\n|---|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "record.txt"
        for name, piece, count, to in CASES:
            # In pieces, because a child's peak memory starts at its parent's.
            with path.open("w") as file:
                file.writelines(piece for _ in range(count))
            size = f"{path.stat().st_size / 1000:,.1f} kB"
            print(f"| {name} | {size} | `{to}` | {measure(binary, path, to)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
