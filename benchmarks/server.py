"""Compares `rolecall serve` with `rolecall label`, floods it, and leaves its answers unread."""

from __future__ import annotations

import argparse
import json
import os
import resource
import selectors
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from .corpus import read
from .processes import BenchmarkError, build, run

CLIENTS, CROWD = 32, 500
LEAST_SHARE, MOST_MEGABYTES = 0.8, 1000
ROUNDS, ROUNDS_SECONDS = 3, 30
# The flood's requests get a 503 after this long, which bounds the run.
FLOOD_TIMEOUT = 8
SILENCE_SECONDS = 15
# So many clients for each of these paths post a large text, and never read the answer.
DEAF, DEAF_SECONDS = 12, 120
DEAF_PATHS = [
    *(f"/v1/label?to={to}" for to in ("html", "json", "csv", "parquet", "conllu", "page")),
    "/v1/statements",
]


@dataclass
class Server:
    port: int
    peak_megabytes: float = 0.0


@contextmanager
def serve(binary: Path, *arguments: object) -> Iterator[Server]:
    command = [str(word) for word in (binary, "serve", "--port", 0, *arguments)]
    environment = {**os.environ, "ROLECALL_TOKEN": ""}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        assert process.stderr
        try:
            line = next((line for line in process.stderr if line.startswith("listening")), None)
            if line is None:
                raise BenchmarkError("the server did not start")
            server = Server(int(line.rsplit(":", 1)[1]))
            yield server
        finally:
            os.kill(process.pid, 9)
            _, process.returncode, usage = os.wait4(process.pid, 0)
    server.peak_megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def request(item: object, path: str = "/v1/label") -> bytes:
    body = json.dumps(item).encode()
    return f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body


def prose(texts: list[str], length: int) -> str:
    once = " ".join(texts).encode("ascii", "ignore").decode() + " "
    return (once * (length // len(once) + 1))[:length]


def tally(statuses: Counter[str]) -> str:
    return ", ".join(f"{count} × {status}" for status, count in sorted(statuses.items()))


@dataclass
class Client:
    """One connection. It is written by hand, since it shares the cores with the server."""

    connection: socket.socket
    unsent: memoryview = field(default_factory=lambda: memoryview(b""))
    head: bytes = b""
    unread: int | None = None

    def write(self) -> None:
        self.unsent = self.unsent[self.connection.send(self.unsent) :]

    def read(self) -> str | None:
        """The response's status, once all of it is there."""
        data = self.connection.recv(1 << 18)
        if not data:
            raise ConnectionError
        if self.unread is None:
            self.head += data
            if b"\r\n\r\n" not in self.head:
                return None
            self.head, data = self.head.split(b"\r\n\r\n", 1)
            self.unread = int(self.head.split(b"content-length: ")[1].split(b"\r")[0])
        self.unread -= len(data)
        if self.unread:
            return None
        status, self.head, self.unread = self.head[9:12].decode(), b"", None
        return status


def drive(server: Server, clients: int, requests: Iterable[bytes]) -> tuple[float, Counter[str]]:
    """Each client sends the next request when it has its answer. Returns seconds and statuses."""
    waiting, statuses = iter(requests), Counter[str]()
    selector = selectors.DefaultSelector()

    def hang_up(client: Client) -> None:
        selector.unregister(client.connection)
        client.connection.close()

    def advance(client: Client, events: int) -> None:
        if events & selectors.EVENT_READ:
            if (status := client.read()) is None:
                return
            statuses[status] += 1
        if not client.unsent:
            client.unsent = memoryview(next(waiting, b""))
        if not client.unsent:
            return hang_up(client)
        client.write()
        wanted = selectors.EVENT_WRITE if client.unsent else selectors.EVENT_READ
        selector.modify(client.connection, wanted, client)

    for _ in range(clients):
        connection = socket.create_connection(("127.0.0.1", server.port), SILENCE_SECONDS)
        connection.setblocking(False)
        selector.register(connection, selectors.EVENT_WRITE, Client(connection))
    start = time.perf_counter()
    while selector.get_map():
        if not (ready := selector.select(SILENCE_SECONDS)):
            raise BenchmarkError(f"{len(selector.get_map())} clients got no answer")
        for key, events in ready:
            try:
                advance(key.data, events)
            except ConnectionError:
                statuses["lost"] += 1
                hang_up(key.data)
    return time.perf_counter() - start, statuses


def throughput(binary: Path, texts: list[str], folder: Path) -> bool:
    """Both label every sentence afresh, and neither's time includes loading the model."""
    items = [{"sentence": text} for text in texts]
    (folder / "all.jsonl").write_text("".join(json.dumps(item) + "\n" for item in items))
    (folder / "one.jsonl").write_text('{"sentence": ""}\n')
    requests = [request(item) for item in items]
    command: list[float] = []
    served: list[float] = []
    start = time.perf_counter()
    for done in range(1, ROUNDS + 1):
        whole, loading = (
            run([binary, "label", "--no-cache", folder / name]).seconds
            for name in ("all.jsonl", "one.jsonl")
        )
        command.append(len(texts) / (whole - loading))
        with serve(binary, "--no-cache", "--engine", "lexical") as server:
            seconds, statuses = drive(server, CLIENTS, requests)
        if statuses != {"200": len(texts)}:
            raise BenchmarkError(f"{CLIENTS} clients got {dict(statuses)}")
        served.append(len(texts) / seconds)
        if (time.perf_counter() - start) * (done + 1) / done > ROUNDS_SECONDS:
            break
    share = statistics.median(served) / statistics.median(command)
    print(f"{len(texts)} sentences, median of {len(served)} rounds, {os.cpu_count()} cores")
    print(f"serve, {CLIENTS} clients: {share:.0%} of the sentences a second of label")
    return share >= LEAST_SHARE


def flood(binary: Path, texts: list[str]) -> bool:
    """First sentences, and then a mix up to the largest body that the server takes."""
    sizes = [request({"text": prose(texts, length)}) for length in (900_000, 100_000, 7_000, 100)]
    loads = {
        "sentences": [request({"sentence": text}) for text in texts],
        "texts of up to 900 kB": sizes * (CROWD // len(sizes)),
    }
    passed = True
    for name, requests in loads.items():
        with serve(binary, "--no-cache", "--timeout", FLOOD_TIMEOUT) as server:
            _, statuses = drive(server, CROWD, requests)
        counts = tally(statuses)
        print(f"serve, {CROWD} clients, {name}: {counts}; peak {server.peak_megabytes:.0f} MB")
        passed &= statuses["200"] + statuses["503"] == len(requests) and statuses["200"] > 0
        passed &= server.peak_megabytes < MOST_MEGABYTES
    return passed


def never_read(binary: Path, texts: list[str]) -> bool:
    """The text repeats, so the cache labels it, and answers pile up as fast as they can."""
    item, statuses = {"text": prose(texts[:100], 900_000)}, Counter[str]()
    with serve(binary, "--timeout", DEAF_SECONDS) as server, ExitStack() as clients:
        for path in DEAF_PATHS:
            address = ("127.0.0.1", server.port)
            # Those of the path before hang up, or no later answer would find any room.
            clients.close()
            deaf = [socket.create_connection(address, DEAF_SECONDS) for _ in range(DEAF)]
            for connection in deaf:
                clients.enter_context(connection).sendall(request(item, path))
            statuses.update(one.recv(12, socket.MSG_PEEK)[9:].decode() or "lost" for one in deaf)
        _, others = drive(server, 1, [request({"text": prose(texts, 7_000)})])
    counts, peak = tally(statuses), server.peak_megabytes
    print(f"serve, {DEAF} clients a format who never read: {counts}; peak {peak:.0f} MB")
    return statuses.keys() <= {"200", "413", "503"} and "200" in others and peak < MOST_MEGABYTES


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m benchmarks.server", description=__doc__)
    parser.add_argument("corpus", type=Path, help="such as data/ewt/test.conll")
    parser.add_argument("--binary", type=Path, help="the rolecall program (default: build it)")
    parser.add_argument("--sentences", type=int, help="only so many, for a quick trial")
    names = ["speed", "flood", "never_read"]
    parser.add_argument("--loads", nargs="+", choices=names, default=names)
    arguments = parser.parse_args()
    loads = arguments.loads
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * CROWD), hard))
    try:
        texts = [sentence.text for sentence in read(arguments.corpus)][: arguments.sentences]
        if not texts:
            raise BenchmarkError(f"{arguments.corpus} has no sentences")
        binary = (arguments.binary or build("rolecall-cli", "--bin", "rolecall")).absolute()
        with tempfile.TemporaryDirectory(prefix="rolecall-benchmark-") as folder:
            passed = [throughput(binary, texts, Path(folder))] if "speed" in loads else []
        passed += [load(binary, texts) for load in (flood, never_read) if load.__name__ in loads]
    except BenchmarkError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    print("all targets are met" if all(passed) else "a target is missed")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
