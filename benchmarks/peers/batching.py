"""Length-sorted batches, and timing a fair sample of them."""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]
Step = Callable[[Ids], None]
"""Runs a model on `[sentences, subwords]`, in which 0 is padding."""


def sorted_batches(sequences: Sequence[Sequence[int]], budget: int) -> list[Ids]:
    """Each has at most `budget` subwords with its padding, or a single sequence."""
    remaining = sorted(sequences, key=len, reverse=True)
    batches, start = [], 0
    while start < len(remaining):
        width = len(remaining[start])
        group = remaining[start : start + max(1, budget // width)]
        batch = np.zeros((len(group), width), dtype=np.int64)
        for row, ids in zip(batch, group, strict=True):
            row[: len(ids)] = ids
        batches.append(batch)
        start += len(group)
    return batches


class Job:
    """One model's pass over some sentences."""

    def __init__(self, step: Step, batches: list[Ids]) -> None:
        self.step, self.count = step, len(batches)
        self.subwords = sum(batch.size for batch in batches)
        # Strides of the golden ratio spread any run of batches evenly over the lengths.
        stride = round(self.count * 0.618)
        while math.gcd(stride, self.count) != 1:
            stride += 1
        order = [(self.count // 2 + index * stride) % self.count for index in range(self.count)]
        self.batches = itertools.cycle([batches[index] for index in order])

    def estimate(self, seconds: float) -> float:
        """Seconds for the whole pass, from as much of it as fits in `seconds`."""
        start, done = time.perf_counter(), 0
        for batch in itertools.islice(self.batches, self.count):
            self.step(batch)
            done += batch.size
            if time.perf_counter() - start >= seconds:
                break
        return (time.perf_counter() - start) * self.subwords / done
