"""Times dungeons at every depth beside rot.js's Cellular with `connect`, in alternating batches.

Run `npm install`, then `python -m benchmarks.dungeon`.
"""

from itertools import count
from statistics import fmean, median
from time import perf_counter

import undercroft
from benchmarks.report import Report
from benchmarks.yardstick import yardstick
from tests.support.catalogue import FROZEN_STARTER

ROUNDS = 9
DEPTHS = range(1, 27)
RUNS_PER_ROUND = 5
CELLULAR_MAPS_PER_ROUND = 300


def main() -> None:
    library, seeds, report = undercroft.load(FROZEN_STARTER), count(), Report()

    def dungeons() -> float:
        started = perf_counter()
        for depth in list(DEPTHS) * RUNS_PER_ROUND:
            library.generate("dungeon", next(seeds), depth).to_dict()
        return (perf_counter() - started) * 1000 / (RUNS_PER_ROUND * len(DEPTHS))

    with yardstick("cellular") as cellular:
        cellular(CELLULAR_MAPS_PER_ROUND)
        dungeons()
        rounds = [(cellular(CELLULAR_MAPS_PER_ROUND), dungeons()) for _ in range(ROUNDS)]
    report.figure("Cellular, 79×29 (ms)", median(theirs for theirs, _ in rounds))
    report.figure("dungeon, 79×29 (ms)", median(ours for _, ours in rounds))
    report.figure("dungeon / Cellular", median(ours / theirs for theirs, ours in rounds))
    for depth in (1, 10, 26):
        levels = (library.generate("dungeon", seed, depth).to_dict() for seed in range(200))
        shares = (fmean(each["tiles"][glyph]["passable"] for glyph in "".join(each["rows"])) for each in levels)
        report.figure(f"open cells at depth {depth} (%)", 100 * fmean(shares))


if __name__ == "__main__":
    main()
