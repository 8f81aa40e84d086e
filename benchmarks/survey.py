"""Times `undercroft survey` on two cores beside rot.js's Digger, and weighs it at two sizes.

Run `npm install`, then `python -m benchmarks.survey`; `--speed` leaves out the memory, which takes minutes.
"""

import compileall
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

import psutil

import undercroft
from benchmarks.report import Report
from benchmarks.yardstick import yardstick

ROUNDS = 3
DIGGER_MAPS = 2000
COMMAND = [sys.executable, "-m", "undercroft", "survey", "garrison", "--jobs", "2"]


def seconds_for_10000() -> float:
    started = perf_counter()
    subprocess.run([*COMMAND, "--seeds", "1..1000"], stdout=subprocess.DEVNULL, check=True)
    return perf_counter() - started


def peak_megabytes(seeds: int) -> float:
    """Of the command and its workers together."""
    arguments = [*COMMAND, "--seeds", f"1..{seeds}", "--depth", "1"]
    command, peak = psutil.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
    while command.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in [command, *command.children(recursive=True)]))
        sleep(0.05)
    if command.returncode:
        sys.exit("undercroft survey failed")
    return peak / 1e6


def main() -> None:
    compileall.compile_dir(Path(undercroft.__file__).parent, quiet=1)
    report = Report()
    with yardstick("digger") as digger:
        rounds = [(digger(DIGGER_MAPS) * DIGGER_MAPS / 1000, seconds_for_10000()) for _ in range(ROUNDS)]
    report.figure("Digger, 2,000 maps (s)", median(theirs for theirs, _ in rounds))
    report.figure("survey, 10,000 garrisons (s)", median(ours for _, ours in rounds))
    report.target("survey / Digger", median(ours / theirs for theirs, ours in rounds), 1)
    if "--speed" not in sys.argv:
        small, large = peak_megabytes(10_000), peak_megabytes(100_000)
        report.figure("peak memory, 10,000 seeds (MB)", small)
        report.target("memory, 100,000 seeds / 10,000", large / small, 1.2)
    report.finish()


if __name__ == "__main__":
    main()
