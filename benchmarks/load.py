"""A real server on loopback, against the same work in this process. Run `python -m benchmarks.load`."""

import shutil
import socket
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from urllib.parse import urlsplit

import undercroft
from benchmarks.report import Report
from tests.support.server import AS_BUILD, GENERATE_TOKEN, TOKEN, serving
from undercroft.formats.format import json_bytes
from undercroft.store.disk.creation import create_library

WARM_UP, ROUNDS, SEEDS = 5, 41, 25
CLIENTS, REQUESTS_EACH = 50, 40
GROWN_FOLDERS = ("quadrants", "encounters", "rooms", "machines", "quests", "events", "tables")
_SETTLE_SECONDS = 2.5
"""A file younger than the clock's grain is read again with each request."""
_LOADING = """
import sys
from time import perf_counter
from undercroft import load

for seeds in (range(1), range(1, 31), range(1)):
    began = perf_counter()
    if 0 in seeds:
        library = load(sys.argv[1])
    for seed in seeds:
        library.generate(sys.argv[2], seed, strict=True).to_dict()
    print(perf_counter() - began)
"""


def milliseconds(work: Callable[[], object]) -> float:
    began = perf_counter()
    work()
    return 1000 * (perf_counter() - began)


class Client:
    """It keeps its connection, and costs little itself."""

    def __init__(self, url: str) -> None:
        self._connection = HTTPConnection(urlsplit(url).netloc, timeout=60)
        self._connection.connect()
        self._connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def level(self, seed: int) -> tuple[int, bytes]:
        self._connection.request("GET", f"/api/v1/generate?recipe=garrison&seed={seed}", headers=AS_BUILD)
        reply = self._connection.getresponse()
        return reply.status, reply.read()


def overhead(report: Report, url: str, library: undercroft.Library) -> None:
    client = Client(url)

    def both_ways(first: int) -> tuple[float, float]:
        seeds = range(first, first + SEEDS)
        here = milliseconds(lambda: all(library.generate("garrison", seed).to_dict() for seed in seeds))
        return here / SEEDS, milliseconds(lambda: all(map(client.level, seeds))) / SEEDS

    # The first rounds fill both processes' caches.
    pairs = [both_ways(number * SEEDS) for number in range(WARM_UP + ROUNDS)][WARM_UP:]
    report.figure("in this process (ms)", median(here for here, _ in pairs))
    report.figure("over REST / in this process", median(there / here for here, there in pairs))
    report.target("REST adds (ms)", median(there - here for here, there in pairs), 3)


def crowd(report: Report, url: str, library: undercroft.Library) -> None:
    wanted = [json_bytes(library.generate("garrison", seed).to_dict()) for seed in range(REQUESTS_EACH)]

    def ask(number: int) -> list[tuple[bool, float]]:
        client, answers = Client(url), []
        for turn in range(REQUESTS_EACH):
            seed, began = (number + turn) % REQUESTS_EACH, perf_counter()
            status, body = client.level(seed)
            answers.append(((status, body.strip()) == (200, wanted[seed]), 1000 * (perf_counter() - began)))
        return answers

    began = perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        answers = [answer for each in pool.map(ask, range(CLIENTS)) for answer in each]
    report.figure(f"{CLIENTS} clients: levels a second", len(answers) / (perf_counter() - began))
    report.figure(f"{CLIENTS} clients: p95 (ms)", quantiles([taken for _, taken in answers], n=20)[-1])
    report.target(f"errors or wrong levels in {len(answers)}", Counter(right for right, _ in answers)[False], 0)


def tenfold(folder: Path, target: Path) -> Path:
    """Each copy differs by a comment, so that nothing is shared between them."""
    shutil.copytree(folder, target, ignore=shutil.ignore_patterns(".undercroft"))
    for path in [path for name in GROWN_FOLDERS for path in (target / name).glob("*.toml")]:
        for copy in range(1, 10):
            path.with_stem(f"{path.stem}-x{copy}").write_bytes(path.read_bytes() + b"# copy %d\n" % copy)
    return target


def growth(report: Report, small: Path, large: Path) -> None:
    def timings(folder: Path, recipe: str) -> list[float]:
        done = subprocess.run([sys.executable, "-c", _LOADING, folder, recipe], capture_output=True, check=True)
        return [float(word) for word in done.stdout.split()]

    for recipe in ("garrison", "dungeon", "overworld"):
        pairs = [(timings(small, recipe), timings(large, recipe)) for _ in range(5)]
        first, more, again = (median(b[index] / a[index] for a, b in pairs) for index in range(3))
        report.target(f"{recipe}, tenfold: load and first level", first, 10)
        report.target(f"{recipe}, tenfold: 30 more levels", more, 10)
        report.figure(f"{recipe}, tenfold: a second load", again)


def main() -> None:
    report = Report()
    with TemporaryDirectory() as scratch:
        create_library(folder := Path(scratch, "starter"))
        library = undercroft.load(folder)
        sleep(_SETTLE_SECONDS)
        with serving(folder, token=TOKEN, generate_token=GENERATE_TOKEN, workers=2) as url:
            overhead(report, url, library)
            crowd(report, url, library)
        growth(report, folder, tenfold(folder, Path(scratch, "tenfold")))
    report.finish()


if __name__ == "__main__":
    main()
