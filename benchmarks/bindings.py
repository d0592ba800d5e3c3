"""Times Python's `pipe` beside the command, and Spark. Run it where PySpark is installed."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from .__main__ import cores
from .bench import Bench
from .corpus import Corpus
from .processes import BenchmarkError, build, run
from .report import figure, rate, ratio

# Like the command, it starts, loads the model, reads the file and visits every result.
PIPE = """
import sys, rolecall
labeler = rolecall.load(threads=int(sys.argv[2]), cache=False)
with open(sys.argv[1], encoding="utf-8") as file:
    records = labeler.pipe(line.rstrip("\\n") for line in file)
    print(sum(len(frame.arguments) for record in records for frame in record.frames))
"""
SPARK_WORDS = 130_000
LARGE_JOB = 50_000_000


def pipe(bench: Bench) -> None:
    sentences = bench.corpus.test
    path = bench.write(sentence.text for sentence in sentences)
    seconds = bench.take_turns(
        {
            "command": lambda: bench.label(path).seconds,
            "pipe": lambda: run([bench.python, "-c", PIPE, path, bench.threads]).seconds,
        }
    )
    for name, times in seconds.items():
        print(f"{name}: {rate(len(sentences), times)} sentences/s")
    print("pipe / command: {} ({})".format(*ratio(seconds["command"], seconds["pipe"])))


def spark(bench: Bench) -> None:
    """Parquet to Parquet, on an executor of one core for each thread."""
    from pyspark.sql import SparkSession

    import rolecall

    sample = bench.corpus.training(bench.corpus.scaled(SPARK_WORDS))
    # Without repeats, which the labeler's cache would answer.
    texts = list(dict.fromkeys(sentence.text for sentence in sample))
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    builder = SparkSession.builder.master(f"local-cluster[{bench.threads},1,1024]")
    builder = builder.config("spark.ui.enabled", "false").config("spark.log.level", "ERROR")
    builder = builder.config("spark.scheduler.minRegisteredResourcesRatio", "1")
    with builder.getOrCreate() as session:

        def timed(name: str, rows: list[str]) -> float:
            source = bench.folder / f"{name}-texts"
            write_texts(source, rows, bench.threads)
            start = time.perf_counter()
            table = session.read.schema("text string").parquet(str(source))
            rolecall.spark.label(table).write.parquet(str(bench.folder / name))
            return time.perf_counter() - start

        timed("warm", [f"Ada gave Bob {count} books." for count in range(200)])
        seconds = timed("labelled", texts)

    words = sum(len(text.split()) for text in texts) / len(texts)
    per_core = len(texts) / seconds / bench.threads
    print(f"Spark: {len(texts):,} sentences of {words:.1f} words in {seconds:.1f} s")
    print(f"Spark: {figure(per_core)} sentences/s a core")
    print(f"{LARGE_JOB:,} sentences: {figure(LARGE_JOB / per_core / 3600)} core-hours")
    for name, size in parquet_bytes(bench.folder / "labelled").items():
        each = size / len(texts)
        print(f"{name}: {figure(each)} bytes a sentence, {figure(each * LARGE_JOB / 1e9)} GB")


def write_texts(folder: Path, texts: list[str], files: int) -> None:
    import pyarrow.parquet

    folder.mkdir()
    for index in range(files):
        table = pyarrow.table({"text": texts[index::files]})
        pyarrow.parquet.write_table(table, folder / f"{index}.parquet")


def parquet_bytes(folder: Path) -> dict[str, int]:
    import pyarrow.parquet

    total = tokens = 0
    for path in folder.glob("*.parquet"):
        total += path.stat().st_size
        metadata = pyarrow.parquet.read_metadata(path)
        for group in map(metadata.row_group, range(metadata.num_row_groups)):
            for column in map(group.column, range(group.num_columns)):
                if column.path_in_schema.startswith("roles.sentences.list.element.tokens."):
                    tokens += column.total_compressed_size
    return {"Parquet": total, "Parquet with tokens=False": total - tokens}


def unpack(wheel: Path | None, folder: Path) -> None:
    """Puts the wheel ahead of any debug build, for this process and its children."""
    if wheel is None:
        print("building the wheel", file=sys.stderr)
        run([sys.executable, "-m", "pip", "wheel", "--wheel-dir", folder, "."])
        wheel = next(folder.glob("*.whl"))
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    run([sys.executable, "-m", "compileall", folder])
    sys.path.insert(0, str(folder))
    os.environ["PYTHONPATH"] = str(folder)


def main() -> int:
    rows = {"pipe": pipe, "spark": spark}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bindings", description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, default=Path("data/ewt"), help="what `rolecall data ewt` wrote")
    add("--rows", nargs="+", choices=list(rows), default=list(rows), help="what to measure")
    add("--threads", type=int, default=cores(), help="for every program (default: all cores)")
    add("--rounds", type=int, default=3, help="turns that each program takes (default: 3)")
    add("--scale", type=float, default=1.0, help="share of the sentences, for a quick trial")
    add("--binary", type=Path, help="the rolecall program (default: build it)")
    add("--wheel", type=Path, help="the Python package (default: build it)")
    arguments = parser.parse_args()
    if min(arguments.threads, arguments.rounds, arguments.scale) <= 0:
        parser.error("--threads, --rounds and --scale must be above zero")
    try:
        with tempfile.TemporaryDirectory(prefix="rolecall-benchmark-") as folder:
            bench = Bench(
                corpus=Corpus(arguments.data, arguments.scale),
                binary=(arguments.binary or build("rolecall-cli", "--bin", "rolecall")).absolute(),
                python=Path(sys.executable),
                folder=Path(folder),
                threads=arguments.threads,
                rounds=arguments.rounds,
                seconds=0,
            )
            unpack(arguments.wheel, bench.folder / "package")
            print(bench.describe())
            for name in arguments.rows:
                rows[name](bench)
    except (BenchmarkError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
