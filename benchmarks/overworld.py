"""Times overworld chunks beside rot.js's Digger, in large regions, and far from the origin.

Run `npm install`, then `python -m benchmarks.overworld`. The exit status is 1 if a target is missed.
"""

from collections.abc import Iterable
from statistics import median
from time import perf_counter

import undercroft
from benchmarks.report import Report
from benchmarks.yardstick import yardstick
from tests.support.catalogue import FROZEN_STARTER

ROUNDS = 9
CHUNKS_PER_ROUND = 60
FAR = 10**6


def main() -> None:
    library, report = undercroft.load(FROZEN_STARTER), Report()

    def milliseconds(regions: Iterable[tuple[int, list[int]]], span: list[int]) -> float:
        """The mean for a region; each is a seed and an origin."""
        started = perf_counter()
        made = [
            library.generate("overworld", seed, 1, {"origin": at, "span": span}).to_dict()["digest"]
            for seed, at in regions
        ]
        return (perf_counter() - started) * 1000 / len(made)

    def singly(number: int, origin: list[int]) -> float:
        return milliseconds(((number * CHUNKS_PER_ROUND + n, origin) for n in range(CHUNKS_PER_ROUND)), [1, 1])

    def ten_and_hundred(seed: int) -> tuple[float, float]:
        """The same chunks as ten strips and as one region. Half the strips come after it, to even out drift."""
        before = milliseconds(((seed, [0, row]) for row in range(5)), [10, 1])
        hundred = milliseconds([(seed, [0, 0])], [10, 10])
        return (before + milliseconds(((seed, [0, row]) for row in range(5, 10)), [10, 1])) / 2, hundred

    with yardstick("digger") as digger:
        ten_and_hundred(-1)
        rounds = [
            (
                digger(CHUNKS_PER_ROUND),
                singly(n, [0, 0]),
                singly(n, [FAR, -FAR]),
                *ten_and_hundred(n),
            )
            for n in range(ROUNDS)
        ]
    report.figure("Digger, 100×100 (ms)", median(each[0] for each in rounds))
    report.figure("a chunk (ms)", median(each[1] for each in rounds))
    report.figure("chunk / Digger", median(max(home, far) / digger for digger, home, far, _, _ in rounds))
    report.target("100 chunks / 10", median(hundred / ten for *_, ten, hundred in rounds), 11)
    # "The same", to within the drift between two batches.
    report.target("a million chunks out / at the origin", median(far / home for _, home, far, _, _ in rounds), 1.1)
    report.finish()


if __name__ == "__main__":
    main()
