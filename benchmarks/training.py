"""A whole step of `rolecall train` against PyTorch's step on the encoder alone."""

from __future__ import annotations

import re
import statistics

from .bench import Bench, Peers, cpu_flags
from .processes import BenchmarkError, run
from .report import Report, figure, ratio


def on_cpu(bench: Bench, report: Report) -> None:
    # Without the instructions, PyTorch's bf16 is many times slower than its f32.
    precisions = ["bf16", "f32"] if "avx512_bf16" in cpu_flags() else ["f32"]
    with bench.peers() as peers:
        for precision in precisions:
            cells = compare(bench, peers, precision, batch_words=500, steps=10)
            report.add("training", precision, *cells)


def compare(bench: Bench, peers: Peers, precision: str, batch_words: int, steps: int) -> list[str]:
    """Both programs step on batches of one size, since that size is a choice of the recipe."""
    batch_words = bench.corpus.scaled(batch_words)
    sentences = bench.corpus.training(words=batch_words * (steps + 2))
    subwords = peers.call("count_subwords", texts=[sentence.text for sentence in sentences])
    budget = batch_words * subwords // sum(len(sentence.words) for sentence in sentences)
    theirs = peers.timer("training", sentences, precision=precision, budget=budget)

    encoder, model = bench.folder / "encoder", bench.folder / "trained.rolecall"
    peers.call("save_encoder", folder=str(encoder))
    recipe = bench.write(["[optimizer]", f"batch_words = {batch_words}"], ".toml")
    command = [bench.binary, "train", "--config", recipe, "--encoder", encoder, "-o", model]
    command += ["--train", bench.write((sentence.conll for sentence in sentences), ".conll")]
    command += ["--dev", bench.write((sentence.conll for sentence in sentences[:5]), ".conll")]
    command += ["--max-steps", steps, "--threads", bench.threads]

    def ours() -> float:
        """The speed in the last line of the log, which leaves out loading and the first step."""
        variables = {"ROLECALL_KERNELS": "f32"} if precision == "f32" else {}
        messages = run(command, variables).messages
        model.unlink()
        rates = re.findall(r"(\d+) subwords/s", messages)
        if not rates:
            raise BenchmarkError(f"`rolecall train` reported no speed:\n{messages}")
        return float(rates[-1])

    rates = bench.take_turns({"ours": ours, "theirs": lambda: subwords / theirs()})
    medians = [figure(statistics.median(values)) for values in rates.values()]
    return [*medians, *ratio(rates["ours"], rates["theirs"])]
