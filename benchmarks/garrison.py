"""Times garrisons beside rot.js's Digger, in alternating batches so that both meet the same machine.

Run `npm install`, then `python -m benchmarks.garrison`. The exit status is 1 if a target is missed.
"""

import compileall
import os
import subprocess
import sys
from itertools import count
from pathlib import Path
from statistics import median
from time import perf_counter

import undercroft
from benchmarks.report import Report
from benchmarks.yardstick import yardstick
from tests.support.catalogue import FROZEN_STARTER

ROUNDS = 9
LEVELS_PER_ROUND = 300
DIGGER_MAPS_PER_ROUND = 60
COLD_RUNS = 7


def warm_times() -> list[tuple[float, float, float]]:
    """For each round, the mean milliseconds of Digger, of a garrison, and of a traced garrison."""
    library, seeds = undercroft.load(FROZEN_STARTER), count()

    def garrisons(levels: int, *, trace: bool) -> float:
        started = perf_counter()
        for _ in range(levels):
            seed = next(seeds)
            library.generate("garrison", seed, seed % 10 + 1, trace=trace).to_dict()
        return (perf_counter() - started) * 1000 / levels

    with yardstick("digger") as digger:
        garrisons(2000, trace=True)
        return [
            (
                digger(DIGGER_MAPS_PER_ROUND),
                garrisons(LEVELS_PER_ROUND, trace=False),
                garrisons(LEVELS_PER_ROUND, trace=True),
            )
            for _ in range(ROUNDS)
        ]


def cold_run() -> tuple[float, float]:
    """The seconds and peak megabytes of one `undercroft generate`."""
    started = perf_counter()
    command = [sys.executable, "-m", "undercroft", "generate", "garrison", "--seed", "1"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("undercroft generate failed")
    return perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    # As pip leaves an installed package, even where Python is told to write no bytecode.
    compileall.compile_dir(Path(undercroft.__file__).parent, quiet=1)
    # First, while this process is small: a child's peak memory starts from its parent's.
    cold = [cold_run() for _ in range(COLD_RUNS)]
    rounds = warm_times()
    report = Report()
    for name, times in zip(("Digger", "garrison", "traced garrison"), zip(*rounds, strict=True), strict=True):
        report.figure(f"{name}, 100×100 (ms)", median(times))
    report.figure("garrison / Digger", median(plain / digger for digger, plain, _ in rounds))
    report.target("traced / untraced", median(traced / plain for _, plain, traced in rounds), 3)
    report.target("cold command (s)", median(seconds for seconds, _ in cold), 1)
    report.target("cold command (MB)", max(megabytes for _, megabytes in cold), 150)
    report.finish()


if __name__ == "__main__":
    main()
