"""`rolecall label` against its peers, against itself, and against the processor's limit."""

from __future__ import annotations

import json
import statistics
from collections.abc import Callable, Sequence

from .bench import Bench, cpu_flags
from .corpus import Sentence
from .processes import build, run
from .report import Report, figure, rate, ratio

ALLENNLP = "AllenNLP's design"
ONNX = "bare ONNX Runtime int8"
TORCH_ON_AVX2 = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
}


def sets(bench: Bench) -> dict[str, list[Sentence]]:
    return {"EWT test": bench.corpus.test, "40 to 80 words": bench.corpus.long}


def ours(
    bench: Bench, sentences: Sequence[Sentence], kernels: str = "", threads: int | None = None
) -> Callable[[], float]:
    path = bench.write(sentence.text for sentence in sentences)
    return lambda: bench.label(path, kernels, threads).seconds


def label(bench: Bench, report: Report) -> None:
    with bench.peers() as peers:
        for name, sentences in sets(bench).items():
            timers = {
                ALLENNLP: peers.timer("allennlp", sentences),
                "rolecall": ours(bench, sentences),
                ONNX: peers.timer("onnx", sentences),
            }
            # The comparisons with itself need only one set.
            if sentences is bench.corpus.test:
                timers["rolecall in f32"] = ours(bench, sentences, kernels="f32")
            if sentences is bench.corpus.test and bench.threads > 1:
                timers["one thread"] = ours(bench, sentences, threads=1)
            times = bench.take_turns(timers)
            for program in ("rolecall", ONNX, ALLENNLP):
                report.add("rates", program, rate(len(sentences), times[program]))
            own = times.pop("rolecall")
            for program, seconds in times.items():
                who = f"{bench.threads} threads " if program == "one thread" else ""
                report.add("ratios", f"{who}against {program}, {name}", *ratio(seconds, own))


def avx2(bench: Bench, report: Report) -> None:
    """Holds both programs to AVX2. Without VNNI, `label` has measured that already."""
    if "avx512_vnni" not in cpu_flags():
        return
    with bench.peers(TORCH_ON_AVX2) as peers:
        for name, sentences in sets(bench).items():
            timers = {
                "rolecall": ours(bench, sentences, kernels="avx2"),
                ALLENNLP: peers.timer("allennlp", sentences),
            }
            times = bench.take_turns(timers)
            for program, seconds in times.items():
                report.add("rates", f"{program}, held to AVX2", rate(len(sentences), seconds))
            row = f"against {ALLENNLP}, both held to AVX2, {name}"
            report.add("ratios", row, *ratio(times[ALLENNLP], times["rolecall"]))


def products(bench: Bench, report: Report) -> None:
    program = build("rolecall-nn", "--example", "limits")
    found = {}
    for kernels in ("avx512", "avx2"):
        variables = {"ROLECALL_KERNELS": kernels}
        runs = [json.loads(run([program], variables).output) for _ in range(bench.rounds)]
        found[runs[0]["kernels"]] = runs
    for kernels, runs in found.items():
        if runs[0]["int8_peak"] is None:
            continue
        keys = ("f32_peak", "int8_peak", "int8_products")
        rates = [figure(statistics.median(each[key] for each in runs)) for key in keys]
        shares = [each["int8_products"] / each["int8_peak"] for each in runs]
        spread = f"{min(shares):.0%} to {max(shares):.0%}"
        report.add("products", kernels, *rates, f"{statistics.median(shares):.0%}", spread)


def cold_start(bench: Bench, report: Report) -> None:
    command = [bench.binary, "label", "--text", "The chef prepared the meal quickly."]
    loader = [bench.python, "-m", "benchmarks.peers.load_bert"]
    # An untimed run downloads the weights, and brings both programs into the page cache.
    run(loader)
    run(command)
    times = bench.take_turns(
        {
            "ours": lambda: run(command).seconds,
            "theirs": lambda: run(loader, {"HF_HUB_OFFLINE": "1"}).seconds,
        }
    )
    row = "one sentence from a cold process, against importing PyTorch and loading bert-base"
    report.add("ratios", row, *ratio(times["theirs"], times["ours"]))
    own, other = (statistics.median(times[name]) for name in ("ours", "theirs"))
    report.notes["cold"] = f"From a cold process that is {own * 1e3:.0f} ms against {other:.1f} s."


def memory(bench: Bench, report: Report) -> None:
    inputs = {"EWT test": bench.write(sentence.text for sentence in bench.corpus.test)}
    for count in (10_000, 100_000):
        name = f"{bench.corpus.scaled(count):,} sentences"
        inputs[name] = bench.write(bench.corpus.distinct(count))
    for name, path in inputs.items():
        peak = run(bench.label_command(path, cache=True)).peak_megabytes
        report.add("memory", name, f"{peak:.0f} MB")
