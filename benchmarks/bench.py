"""What every row needs: the two programs, their input, and a way to take turns."""

from __future__ import annotations

import contextlib
import json
import os
import platform
import re
import subprocess
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .corpus import Corpus, Sentence
from .processes import ROOT, BenchmarkError, Finished, run

Variables = Mapping[str, str]

QUIET = {"TRANSFORMERS_VERBOSITY": "error", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}


class Peers:
    """A Python process that keeps its models loaded between turns; see peers/worker.py."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process = process

    def call(self, method: str, **arguments: object) -> Any:
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(BrokenPipeError):
            print(json.dumps([method, arguments]), file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if not answer:
            raise BenchmarkError(f"the peers' process failed in `{method}`")
        return json.loads(answer)

    def timer(
        self, model: str, sentences: Sequence[Sentence], **more: object
    ) -> Callable[[], float]:
        """Gives a function that takes a turn, and returns the seconds for all the sentences."""
        texts, verbs = [s.text for s in sentences], [s.verbs for s in sentences]
        job = self.call("prepare", model=model, texts=texts, verbs=verbs, **more)
        return lambda: float(self.call("take_turn", job=job))


@dataclass
class Bench:
    binary: Path
    python: Path
    corpus: Corpus
    folder: Path
    threads: int
    rounds: int
    seconds: float
    versions: list[str] = field(default_factory=list)
    files: int = 0

    def write(self, lines: Iterable[str], suffix: str = ".txt") -> Path:
        self.files += 1
        path = self.folder / f"{self.files}{suffix}"
        with path.open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
        return path

    def label_command(
        self, path: Path, form: str = "lines", threads: int | None = None, cache: bool = False
    ) -> list[object]:
        command = [self.binary, "label", path, "--from", form, "--to", "jsonl"]
        command += ["--threads", threads or self.threads]
        return command if cache else [*command, "--no-cache"]

    def label(self, path: Path, kernels: str = "", threads: int | None = None) -> Finished:
        variables = {"ROLECALL_KERNELS": kernels} if kernels else {}
        return run(self.label_command(path, threads=threads), variables)

    def take_turns(self, timers: Mapping[str, Callable[[], float]]) -> dict[str, list[float]]:
        """Alternates, so that a slow spell of the machine falls on all the programs alike."""
        results: dict[str, list[float]] = {name: [] for name in timers}
        for turn in range(self.rounds):
            for name in list(timers)[:: -1 if turn % 2 else 1]:
                results[name].append(timers[name]())
        return results

    @contextlib.contextmanager
    def peers(self, variables: Variables | None = None) -> Iterator[Peers]:
        threads = {"OMP_NUM_THREADS": str(self.threads)}
        try:
            process = subprocess.Popen(
                [self.python, "-m", "benchmarks.peers.worker"],
                cwd=ROOT,
                env={**os.environ, **QUIET, **threads, **(variables or {})},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        except OSError as error:
            raise BenchmarkError(f"cannot start {self.python}: {error.strerror}") from error
        try:
            peers = Peers(process)
            settings = {"threads": self.threads, "seconds": self.seconds}
            self.versions = peers.call("start", **settings)
            yield peers
        finally:
            process.kill()
            process.wait()

    def describe(self) -> str:
        """The processor, the threads and the peers' versions."""
        flags = cpu_flags()
        has = [name for name in ("avx2", "avx512_vnni", "avx512_bf16") if name in flags]
        name = cpu_field("model name") or platform.processor() or platform.machine()
        if family := cpu_field("cpu family"):
            name += f", family {family}, model {cpu_field('model')}"
        parts = [f"{name} ({', '.join(has) or platform.machine()})", f"{self.threads} threads"]
        if self.corpus.scale != 1:
            parts.append(f"a trial on {self.corpus.scale:.0%} of the sentences")
        return f"Measured on: {'; '.join([*parts, *self.versions])}; {self.rounds} rounds."


def cpu_field(name: str) -> str:
    path = Path("/proc/cpuinfo")
    found = re.search(
        rf"^{name}\s*: (.*)$", path.read_text() if path.exists() else "", re.MULTILINE
    )
    return found[1] if found else ""


def cpu_flags() -> set[str]:
    return set(cpu_field("flags").split())
