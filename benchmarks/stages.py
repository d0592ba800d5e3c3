"""Where the time of `rolecall label` goes, from the samples of Linux's `perf`."""

from __future__ import annotations

import re
import shutil
import sys
from collections import Counter
from pathlib import Path

from .bench import Bench
from .processes import BenchmarkError, run
from .report import Report

# A function belongs to the first stage whose pattern matches its name.
STAGES = {
    "encoder and towers: int8 products": r"inference::kernels::.*::product",
    "encoder: attention": r"inference::kernels::.*::attend",
    "encoder: embeddings, LayerNorm, rounding": r"inference::(kernels|forward|embeddings|matrix)",
    "triaffines, and the heads' other products": r"lexical::skeleton|rolecall_nn::(product|kernels)",
    "chart": r"rolecall_chart",
    "roles, senses and decoding": r"rolecall::lexical",
    "splitting and tokenizing": r"tokenizers|regex|sentencex|rolecall::text|unicode|aho_corasick",
    "reading, records and JSON": r"rolecall::|rolecall_cli|serde",
    "loading, memory, system calls and the rest": r"",
}


def profile(bench: Bench, report: Report) -> None:
    if not shutil.which("perf"):
        print("stages: left out, since `perf` is not installed", file=sys.stderr)
        return
    corpus = bench.corpus
    inputs = [
        (bench.write(sentence.text for sentence in corpus.test), "lines"),
        (bench.write(sentence.text for sentence in corpus.long), "lines"),
        (bench.write(corpus.of_length(80, 150)), "tokens"),
    ]
    for samples in [sample(bench, path, form) for path, form in inputs]:
        for stage in STAGES:
            report.add("stages", stage, f"{samples[stage] / samples.total():.1%}")


def sample(bench: Bench, path: Path, form: str) -> Counter[str]:
    data = bench.folder / "perf.data"
    record = ["perf", "record", "--event=cpu-clock", "--freq=4000", "--no-buildid-cache"]
    run([*record, "--output", data, "--", *bench.label_command(path, form)])
    listing = run(["perf", "report", "--input", data, "--stdio", "--fields=sample,symbol"]).output
    samples: Counter[str] = Counter()
    for count, function in re.findall(r"^ *(\d+) +(.*)$", listing.decode(), re.MULTILINE):
        stage = next(name for name, pattern in STAGES.items() if re.search(pattern, function))
        samples[stage] += int(count)
    if not samples:
        raise BenchmarkError("perf took no samples")
    return samples
