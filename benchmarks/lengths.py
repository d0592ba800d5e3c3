"""Time and memory against the length of a sentence."""

from __future__ import annotations

import math
from collections.abc import Sequence

from .bench import Bench
from .processes import Finished, run
from .report import Report, figure

LENGTHS = (5, 10, 20, 40, 60, 80, 128, 192, 256)
WORDS = 2000
WIDTH, HEIGHT, MARGIN = 400, 280, 50


def measure(bench: Bench, report: Report) -> None:
    def fastest(lines: list[str]) -> Finished:
        command = bench.label_command(bench.write(lines), form="tokens", threads=1)
        return min((run(command) for _ in range(bench.rounds)), key=lambda done: done.seconds)

    start = fastest(["Go"]).seconds
    times, peaks = [], []
    for length in LENGTHS:
        lines = bench.corpus.of_length(length, WORDS // length)
        done = fastest(lines)
        times.append(max(done.seconds - start, 0) * 1e3 / len(lines))
        peaks.append(done.peak_megabytes)
        report.add("lengths", str(length), figure(times[-1]), f"{peaks[-1]:.0f} MB")
    report.pictures["speed-lengths.svg"] = "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {2 * WIDTH} {HEIGHT}">',
            '<rect width="100%" height="100%" fill="white"/>',
            '<g font-family="sans-serif" font-size="12" text-anchor="middle">',
            *panel(0, "Milliseconds a sentence, one thread", times),
            *panel(WIDTH, "Peak memory of the process, MB", peaks),
            "</g></svg>\n",
        ]
    )


def panel(left: int, title: str, values: Sequence[float]) -> list[str]:
    largest = max(*values, 1e-3)
    power: float = 10 ** math.floor(math.log10(largest / 5))
    step = next(power * m for m in (1, 2, 5, 10) if 5 * power * m >= largest)
    ticks = math.ceil(largest / step)

    def x(words: float) -> float:
        return round(left + MARGIN + (WIDTH - 1.5 * MARGIN) * words / LENGTHS[-1], 1)

    def y(value: float) -> float:
        return round(HEIGHT - MARGIN - (HEIGHT - 2 * MARGIN) * value / (ticks * step), 1)

    middle = x(LENGTHS[-1] / 2)
    shapes = [
        f'<text x="{middle}" y="26" font-size="14">{title}</text>',
        f'<text x="{middle}" y="{HEIGHT - 12}">words</text>',
    ]
    for value in (tick * step for tick in range(ticks + 1)):
        shapes.append(f'<path d="M{x(0)} {y(value)}H{x(LENGTHS[-1])}" stroke="#ddd"/>')
        shapes.append(f'<text x="{x(0) - 6}" y="{y(value) + 4}" text-anchor="end">{value:g}</text>')
    for words in range(0, LENGTHS[-1] + 1, 32):
        shapes.append(f'<text x="{x(words)}" y="{y(0) + 16}">{words}</text>')
    points = [(x(words), y(value)) for words, value in zip(LENGTHS, values, strict=True)]
    line = " ".join(f"{across},{down}" for across, down in points)
    shapes.append(f'<polyline points="{line}" fill="none" stroke="#1a62a8" stroke-width="2"/>')
    return shapes + [f'<circle cx="{a}" cy="{d}" r="3" fill="#1a62a8"/>' for a, d in points]
