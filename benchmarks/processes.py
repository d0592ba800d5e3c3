"""Builds, installs and times programs."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


class BenchmarkError(Exception):
    pass


@dataclass(frozen=True)
class Finished:
    seconds: float
    peak_megabytes: float
    output: bytes
    messages: str


def run(command: Sequence[object], variables: Mapping[str, str] | None = None) -> Finished:
    """Runs a command in the repository's root, from its start to its exit."""
    words = [str(word) for word in command]
    environment = {**os.environ, **(variables or {})}
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        try:
            process = subprocess.Popen(
                words,
                cwd=ROOT,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
            )
        except OSError as error:
            raise BenchmarkError(f"cannot start {words[0]}: {error.strerror}") from error
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        messages = errors.read().decode(errors="replace")
        if process.returncode != 0:
            raise BenchmarkError(f"{shlex.join(words)} failed:\n{messages[-2000:]}")
        # A child's peak memory starts from its parent's, so this process must stay small.
        output.seek(0)
        unit = 1 if sys.platform == "darwin" else 1024
        return Finished(seconds, usage.ru_maxrss * unit / 1e6, output.read(1 << 22), messages)


def build(package: str, *target: str) -> Path:
    print(f"building {target[-1]}", file=sys.stderr)
    cargo = ["cargo", "build", "--release", "--locked", "--message-format=json-render-diagnostics"]
    lines = run([*cargo, "--package", package, *target]).output.splitlines()
    programs = [json.loads(line).get("executable") for line in lines]
    return Path([program for program in programs if program][-1])


def peer_python() -> Path:
    """Installs the peers in benchmarks/.venv, unless they are there already."""
    requirements = ROOT / "benchmarks" / "requirements.txt"
    folder = ROOT / "benchmarks" / ".venv"
    python, installed = folder / "bin" / "python", folder / requirements.name
    if not installed.exists() or installed.read_text() != requirements.read_text():
        print(f"installing the peers in {folder}", file=sys.stderr)
        run([sys.executable, "-m", "venv", folder])
        run([python, "-m", "pip", "install", "--quiet", "--requirement", requirements])
        installed.write_text(requirements.read_text())
    return python
