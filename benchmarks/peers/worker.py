"""Answers each line `[method, arguments]` of standard input with a line of JSON."""

from __future__ import annotations

import json
import sys
import time
from importlib.metadata import version
from pathlib import Path

import torch
from tokenizers import Tokenizer

from ..processes import ROOT
from . import torch_models
from .batching import Job, Step, sorted_batches

MODEL = ROOT / "models" / "embedded.rolecall"
BUDGETS = (256, 512, 1024, 2048)


def embedded_tokenizer() -> str:
    """From the model file (docs/model-format.md). bert-base-uncased has the same vocabulary."""
    with MODEL.open("rb") as file:
        file.seek(48)
        entries = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        start, end = entries["tokenizer"]["data_offsets"]
        file.seek(start, 1)
        return file.read(end - start).decode()


class Worker:
    def start(self, threads: int, seconds: float) -> list[str]:
        self.threads, self.seconds = threads, seconds
        self.steps: dict[tuple[str, str], Step] = {}
        self.jobs: list[Job] = []
        self.tokenizer = Tokenizer.from_str(embedded_tokenizer())
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(512)
        torch.set_num_threads(threads)
        torch.manual_seed(0)
        versions = [f"PyTorch {version('torch')}", f"transformers {version('transformers')}"]
        return [*versions, f"ONNX Runtime {version('onnxruntime')}"]

    def encode(self, texts: list[str]) -> list[list[int]]:
        known = {text: self.tokenizer.encode(text).ids for text in set(texts)}
        return [known[text] for text in texts]

    def count_subwords(self, texts: list[str]) -> int:
        return sum(map(len, self.encode(texts)))

    def load(self, model: str, precision: str) -> Step:
        if model == "onnx":
            from .onnx_encoder import onnx_step

            return onnx_step(self.threads)
        if model == "training":
            return torch_models.training_step(precision)
        network = torch_models.bert_base() if model == "allennlp" else torch_models.small_encoder()
        return torch_models.inference_step(network, precision)

    def prepare(
        self,
        model: str,
        texts: list[str],
        verbs: list[int],
        precision: str = "f32",
        budget: int | None = None,
    ) -> int:
        """Warms the model up, finds its best batch size unless given one, and names the job."""
        if (model, precision) not in self.steps:
            self.steps[model, precision] = self.load(model, precision)
        step, sequences = self.steps[model, precision], self.encode(texts)
        if model == "allennlp":
            passes = zip(sequences, verbs, strict=True)
            sequences = [ids for ids, count in passes for _ in range(count)]
        budgets = (budget,) if budget else BUDGETS
        jobs = [Job(step, sorted_batches(sequences, size)) for size in budgets]
        jobs[0].estimate(self.seconds / 4)
        self.jobs.append(min(jobs, key=lambda job: job.estimate(self.seconds / 3)))
        return len(self.jobs) - 1

    def take_turn(self, job: int) -> float:
        seconds = self.jobs[job].estimate(self.seconds)
        # Idle worker threads spin for a while, which would slow the next program.
        time.sleep(0.1)
        return seconds

    def save_encoder(self, folder: str) -> None:
        """A checkpoint of the embedded encoder's architecture, for `rolecall train`."""
        torch_models.small_encoder().save_pretrained(folder)
        (Path(folder) / "tokenizer.json").write_text(embedded_tokenizer(), encoding="utf-8")


def main() -> None:
    answers, sys.stdout = sys.stdout, sys.stderr
    worker = Worker()
    for line in sys.stdin:
        method, arguments = json.loads(line)
        print(json.dumps(getattr(worker, method)(**arguments)), file=answers, flush=True)


if __name__ == "__main__":
    main()
